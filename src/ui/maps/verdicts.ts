import { computed, type ReadonlySignal } from '@preact/signals';
import type { Verdict } from '../../investigation/verdicts';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { recordedFor } from '../investigation/recorded';

export type Verdicts = ReadonlyMap<string, Verdict>;

const verdictsByDump = new WeakMap<OpenDump, ReadonlySignal<Verdicts>>();

/** The recorded verdicts that a dump's maps are coloured by, by address. The maps offer that colouring while there are any. */
export function mapVerdictsOf(dump: OpenDump): ReadonlySignal<Verdicts> {
  const read = () =>
    new Map(recordedFor(dump).verdicts.all.value.map(({ address, verdict }) => [address, verdict]));
  if (!verdictsByDump.has(dump)) verdictsByDump.set(dump, computed(read));
  return verdictsByDump.get(dump)!;
}
