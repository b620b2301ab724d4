import { MemorySource } from '../../bytes/sources/memory-source';
import { perDump } from '../../heap/memo';
import { Trail } from '../../heap/trail';
import { searchChainsAgain, Tier } from '../../index/graph/chains';
import type { HeapIndex } from '../../index/heap-index';
import { Column } from '../../index/machine/column';
import type { EdgeId, ObjectId } from '../../index/model';
import type { Task } from '../../index/task';
import { candidatesOf } from '../finding/candidates';
import type { Judge } from '../verdicts/judge';
import { lastResortsOf } from './last-resorts';
import { endsOf, Spread } from './spread';

/**
 * The chain that best explains a reachable object: plain if there is one, else through a leak candidate, else by a
 * last resort. Demoting edges can only make other chains worse, so the index's own stands unless it takes one.
 */
export async function bestTrail(judge: Judge, target: ObjectId, task: Task): Promise<Trail> {
  const { index } = judge.heap;
  const [stored, lastResorts] = [await Trail.to(index, target, task), await lastResortsOf(judge.heap, task)];
  const mayHaveBetter = [...endsOf(stored)].slice(1).some((position) => {
    const source = stored.objects[position - 1];
    // There is no way round a dominator.
    if (judge.isCandidate(source) && !dominates(index, source, target)) return true;
    return lastResorts.size > 0 && lastResorts.has(stored.edgeInto(position)?.id ?? -1);
  });
  if (!mayHaveBetter) return stored;

  const holders = await holdersUnder(judge, lastResorts, task);
  const path: ObjectId[] = [];
  for (
    let object: ObjectId | undefined = target;
    object !== undefined;
    object = index.stepUp(holders, object)
  )
    path.push(object);
  return Trail.along(index, path.reverse(), task);
}

/** What a leak is weighed by. A stuck loader retains little when one of its instances is what holds its classes. */
export function highestStuckOver(judge: Judge, object: ObjectId, trail: Trail | undefined): ObjectId {
  const stuck = trail?.objects.subarray(new Spread(judge, trail).firstStuck);
  return stuck?.find((above) => dominates(judge.heap.index, above, object)) ?? object;
}

/** An object dominates itself. */
export function dominates(index: HeapIndex, above: ObjectId, below: ObjectId): boolean {
  const [top, rank] = [index.rankOf(above), index.rankOf(below)];
  return (
    top !== undefined &&
    rank !== undefined &&
    top <= rank &&
    rank < top + index.columns.subtreeSizeByRank.get(top)
  );
}

/** A search of the whole heap, so the last is kept. Most new verdicts change no candidate, and leave it valid. */
const lastSearch = perDump((): { policy?: string; holders?: Column } => ({}));

async function holdersUnder(judge: Judge, lastResorts: Set<EdgeId>, task: Task): Promise<Column> {
  const { index } = judge.heap;
  const { machine, columns, summary } = index;
  const changed = [...judge.recorded.keys()].filter(
    (object) => judge.isCandidate(object) !== judge.isFound(object),
  );
  const policy = changed.sort().join();
  const last = lastSearch(judge.heap);
  if (last.policy === policy) return last.holders!;

  const candidates = await candidatesOf(judge, task);
  const values = await machine.withScratch(async (scratch) => {
    const tierByEdge = scratch.allocate(Uint8Array, columns.edges.length);
    await machine.hold([tierByEdge, columns.firstEdgeByObject], () => {
      for (const { first, end } of candidates.map((object) => index.edgeRangeOf(object)))
        tierByEdge.values.fill(Tier.doubtful, first, end);
      for (const edge of lastResorts) tierByEdge.values[edge] = Tier.lastResort;
    });
    const holderByShared = scratch.allocate(Uint32Array, columns.holderByShared.length, 'anything');
    const flagsByObject = scratch.allocate(Uint8Array, summary.objectCount, 'anything');
    await searchChainsAgain(index, { tierByEdge }, { holderByShared, flagsByObject }, task);
    return machine.copyOut(holderByShared);
  });
  const holders = new Column(
    Uint32Array,
    values.length,
    'anything',
    new MemorySource(new Uint8Array(values.buffer)),
  );
  Object.assign(last, { policy, holders });
  return holders;
}
