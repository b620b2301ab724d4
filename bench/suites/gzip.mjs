// A gzipped dump, beside inflating it alone plus opening the plain file.
import { createReadStream, createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { jvmDump, kept } from '../dumps/jvm-dumps.mjs';
import {
  bestOf,
  inGigabytes,
  inSeconds,
  measureOpen,
  measureReading,
  ratio,
  secondsFor,
  table,
} from '../harness.mjs';

export default async function gzip({ rounds, seed }) {
  const members = await jvmDump('service', 24, { seed, gzip: true });
  const convert = (from, stream) => (to) => pipeline(createReadStream(from), stream, createWriteStream(to));
  const plain = await kept(`inflated-${seed}.hprof`, convert(members, createGunzip()));
  const single = await kept(`one-member-${seed}.hprof.gz`, convert(plain, createGzip({ level: 1 })));

  const inflating = await bestOf(rounds, () => measureReading(single, { inflate: true }));
  const baseline = await bestOf(rounds, () => measureOpen(plain, { after: readValues }));
  const report = table(
    `Gzip: inflating alone takes ${inSeconds(inflating.seconds)}, the plain open ${inSeconds(baseline.seconds)}`,
  );
  for (const [writer, path] of [
    ['jcmd -gz=1', members],
    ['gzip -1', single],
  ]) {
    const { seconds, peakBytes, reads } = await bestOf(rounds, () =>
      measureOpen(path, { after: readValues }),
    );
    report({
      Writer: writer,
      Open: inSeconds(seconds),
      'Over inflating plus the plain open': ratio(seconds, inflating.seconds + baseline.seconds),
      Peak: `${inGigabytes(peakBytes)}, ${ratio(peakBytes, baseline.peakBytes)} the plain file's`,
      'Later reads': `${ratio(reads, baseline.reads)} the plain file's`,
    });
  }
}

/** Strings from all over the file. */
async function readValues(app) {
  const page = (offset) =>
    app.call('find_objects', { className: 'java.lang.String', exactMatch: true, offset, limit: 500 });
  await page(0);
  return {
    reads: await secondsFor(async () => {
      for (const offset of [1e4, 1e5, 5e5]) await page(offset);
    }),
  };
}
