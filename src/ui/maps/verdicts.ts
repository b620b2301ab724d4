import { signal, type Signal } from '@preact/signals';
import type { Verdict } from '../../investigation/verdicts';

export type Verdicts = ReadonlyMap<string, Verdict>;

const verdictsByDump = new WeakMap<object, Signal<Verdicts>>();

/** The verdicts that a dump's maps are coloured by, by address. The maps offer that colouring while there are any. */
export function mapVerdictsOf(dump: object): Signal<Verdicts> {
  if (!verdictsByDump.has(dump)) verdictsByDump.set(dump, signal(new Map()));
  return verdictsByDump.get(dump)!;
}
