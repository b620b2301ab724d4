import { HprofBuilder } from './hprof-builder';

/** A heap with one `app.Holder`, whose `text` is the given string. */
export function dumpHolding(text: string, arrayBytes = 16, options = {}) {
  const dump = new HprofBuilder(options);
  const holder = dump.instance('app.Holder', { text, buffer: dump.primitives('byte', arrayBytes) });
  dump.class('app.Main', { statics: { holder } });
  return { bytes: dump.bytes(), holder: holder.hex };
}
