import { perDump } from '../../heap/memo';
import type { Trail } from '../../heap/trail';
import type { ObjectId } from '../../index/model';
import { checkpoint, type Task } from '../../index/task';
import { bestTrail } from '../chains/best-trail';
import { endsOf } from '../chains/spread';
import type { Judge } from '../verdicts/judge';
import { candidatesOf } from './candidates';
import { leakCanaryTrails } from './leakcanary-search';

const MOST_EXAMINED = 500;
/** Candidates deep in one long list each have a chain of millions of steps. */
const MOST_STEPS = 20_000_000;

export interface StuckObjects {
  /** Largest first. Garbage has no chain. */
  trails: Map<ObjectId, Trail | undefined>;
  /** Smaller candidates that were not looked at. */
  unexamined: number;
}

/** The candidates that are leaks in their own right, and not merely held by another. */
export async function stuckObjects(judge: Judge, task: Task): Promise<StuckObjects> {
  const { index } = judge.heap;
  const candidates = (await candidatesOf(judge, task)).filter((object) => !isOrdinaryGarbage(judge, object));
  const routine = new Set<ObjectId>();
  for (const object of candidates) {
    await checkpoint(task);
    if (judge.isRoutine(object)) routine.add(object);
  }
  const sized = outermost(judge, candidates, routine).map((object) => ({
    object,
    bytes: index.retainedBytesOf(object),
  }));
  sized.sort((a, b) => b.bytes - a.bytes || a.object - b.object);

  const all = new Set(candidates);
  const trails = new Map<ObjectId, Trail | undefined>();
  const outranked = new Set<ObjectId>();
  let [examined, steps] = [0, 0];
  for (; examined < Math.min(sized.length, MOST_EXAMINED) && steps < MOST_STEPS; examined++) {
    await checkpoint(task);
    const { object } = sized[examined];
    const trail =
      index.strengthOf(object) === 'unreachable' ? undefined : await bestTrail(judge, object, task);
    steps += trail?.length ?? 0;
    const above = trail
      ? [...endsOf(trail)]
          .slice(0, -1)
          .map((at) => trail.objects[at])
          .filter((each) => all.has(each))
      : [];
    if (above.some((other) => routine.has(object) || !routine.has(other))) continue;
    // A method that has just ended a thread or a pool still has it in hand.
    if (
      routine.has(object) &&
      trail &&
      trail.length > 1 &&
      trail.edgeInto(trail.length - 1)?.via.kind === 'local'
    )
      continue;
    for (const other of above) outranked.add(other);
    trails.set(object, trail);
  }
  for (const object of outranked) trails.delete(object);
  return { trails, unexamined: sized.length - examined };
}

/** On a server every thread and session ends up so, and that is no news unless someone asked about it. */
function isOrdinaryGarbage({ heap, recorded, watchers }: Judge, object: ObjectId): boolean {
  if (heap.index.summary.android || recorded.has(object) || watchers.has(object)) return false;
  return ['finalizer', 'phantom', 'unreachable'].includes(heap.index.strengthOf(object));
}

/** Leaves out what another candidate dominates, which needs no chain to tell. */
function outermost({ heap: { index } }: Judge, candidates: ObjectId[], routine: Set<ObjectId>): ObjectId[] {
  const ranked = candidates
    .map((object) => ({ object, rank: index.rankOf(object) ?? -1 }))
    .sort((a, b) => a.rank - b.rank);
  let coveredUntil = 0;
  return ranked.flatMap(({ object, rank }) => {
    if (rank < 0) return object;
    if (rank < coveredUntil) return [];
    if (!routine.has(object)) coveredUntil = rank + index.columns.subtreeSizeByRank.get(rank);
    return object;
  });
}

const lastSearch = perDump((): { targets?: string; trails?: Map<ObjectId, Trail> } => ({}));

/** The chains that fingerprints and traces go by: LeakCanary's own on Android, where it finds one. */
export async function tracedTrails(
  judge: Judge,
  trails: StuckObjects['trails'],
  task: Task,
): Promise<StuckObjects['trails']> {
  const { heap } = judge;
  if (!heap.index.summary.android) return trails;
  const targets = [...trails.keys()].filter((object) =>
    ['strong', 'weak'].includes(heap.index.strengthOf(object)),
  );
  const last = lastSearch(heap);
  if (last.targets !== targets.join())
    Object.assign(last, { trails: await leakCanaryTrails(heap, targets, task), targets: targets.join() });
  return new Map([...trails, ...last.trails!]);
}
