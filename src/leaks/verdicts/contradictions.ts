import type { Heap } from '../../heap/heap';
import { quoted } from '../../heap/wording';
import type { ObjectId } from '../../index/model';
import type { Task } from '../../index/task';
import type { RecordedVerdict, Verdict } from '../../investigation/verdicts';
import { Climb } from '../chains/climb';
import { nameOf } from '../chains/diagnosis';
import type { WithVerdicts } from '../model';

export interface ContradictionsArgs extends WithVerdicts {
  object: string;
  verdict: Verdict;
}

export interface Contradictions {
  /** The recorded verdicts that the new one disagrees with. */
  addresses: string[];
  /** A line for each. */
  prose: string[];
}

/** Nothing that is held by something STUCK can be other than stuck, and nothing that holds something EXPECTED other than expected. */
export async function contradictions(
  heap: Heap,
  args: ContradictionsArgs,
  task: Task,
): Promise<Contradictions> {
  const object = heap.resolve(args.object);
  const others = (args.verdicts ?? []).flatMap((record) => {
    const other = heap.find(record.address);
    const differs = record.verdict !== args.verdict && record.verdict !== 'UNKNOWN';
    return differs && other !== undefined && other !== object ? { ...record, other } : [];
  });
  const holders = await holdersAmong(
    heap,
    object,
    others.map(({ other }) => other),
    task,
  );
  const found: (RecordedVerdict & { other: ObjectId })[] = [];
  for (const record of others) {
    // Two objects that hold each other are neither above nor below, so both directions count.
    const isAbove = record.verdict === 'STUCK';
    if (holders.has(record.other) !== isAbove) continue;
    if ((await holdersAmong(heap, record.other, [object], task)).has(object) !== isAbove) found.push(record);
  }
  const prose = found.map(({ other, verdict, reason }) => {
    const side = verdict === 'STUCK' ? 'above it: it holds this object' : 'below it: this object holds it';
    return `${nameOf(heap, other)} is ${side}, and is recorded ${verdict} because ${quoted(reason)}. It would become ${args.verdict}.`;
  });
  return { addresses: found.map(({ address }) => address), prose };
}

/** A path may start at a class and not pass through one: by its class and its loader, everything holds everything. */
async function holdersAmong(
  heap: Heap,
  object: ObjectId,
  among: ObjectId[],
  task: Task,
): Promise<Set<ObjectId>> {
  const [wanted, found] = [new Set(among), new Set<ObjectId>()];
  if (wanted.size === 0) return found;
  await Climb.from(heap, [object], task, async (climb) => {
    for (const each of wanted) climb.stopAt(each);
    for (let place; found.size < wanted.size && (place = await climb.next()) !== undefined;) {
      const holder = climb.objectAt(place);
      if (wanted.has(holder)) found.add(holder);
      if (heap.index.kindOf(holder) !== 'class') await climb.goPast(place);
    }
  });
  return found;
}
