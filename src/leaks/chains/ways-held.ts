import type { Heap } from '../../heap/heap';
import { Trail } from '../../heap/trail';
import type { ObjectId } from '../../index/model';
import type { Task } from '../../index/task';
import { Judge } from '../verdicts/judge';
import type { JudgedChain, WithVerdicts } from '../model';
import { bestTrail } from './best-trail';
import { Climb, isLastingClass, rootsOf } from './climb';
import { Diagnosis } from './diagnosis';
import { chainOf } from './judged-chain';

export interface WaysHeldArgs extends WithVerdicts {
  object: string;
  /** Default: from the GC roots. */
  from?: string;
}

export interface WaysHeld {
  paths: JudgedChain[];
  /** The search stopped at its limit. */
  hasMore: boolean;
  note: string;
}

const MOST_PATHS = 6;

export async function waysHeld(heap: Heap, args: WaysHeldArgs, task: Task): Promise<WaysHeld> {
  const judge = await Judge.of(heap, args.verdicts, task);
  const target = heap.resolve(args.object);
  const from = args.from === undefined ? undefined : heap.resolve(args.from);
  if (from === undefined && heap.index.strengthOf(target) === 'unreachable')
    return { paths: [], hasMore: false, note: 'No GC root reaches this object.' };

  const trails = await separateTrails(judge, target, { from }, task);
  const paths: JudgedChain[] = [];
  for (const trail of trails) {
    // What to read next is said once, by the object's own chain.
    const { unsolved, ...path } = await chainOf(judge, new Diagnosis(judge, trail), task);
    if (from !== undefined) path.steps[0].reference = 'Start';
    paths.push(path);
  }
  const note =
    paths.length === 0
      ? `${args.from} does not reach it by references that keep it alive.`
      : 'Routes that share an object are listed once, so one path does not prove one holder. A fix plan is exact.';
  return { paths, hasMore: paths.length === MOST_PATHS, note };
}

interface Limits {
  from?: ObjectId;
  /** A reference to do without. */
  cleared?: { source: ObjectId; target: ObjectId };
}

/**
 * The shortest path, then the shortest that shares nothing with it, and so on. All must pass the object's
 * dominator, so they are separate only below it.
 */
export async function separateTrails(
  judge: Judge,
  target: ObjectId,
  { from, cleared }: Limits,
  task: Task,
): Promise<Trail[]> {
  const { heap } = judge;
  const tops = from === undefined ? await rootsOf(heap) : new Set([from]);
  const dominator = from === undefined && !cleared ? heap.index.dominatorOf(target) : undefined;

  /** What lies above the object, if a path can start there. */
  async function above(object: ObjectId): Promise<ObjectId[] | undefined> {
    if (tops.has(object)) return [];
    if (from !== undefined || object === target || !(object === dominator || isLastingClass(judge, object)))
      return undefined;
    const { objects } = await bestTrail(judge, object, task);
    return objects.includes(cleared?.target ?? target) ? undefined : [...objects.subarray(0, -1)];
  }

  return Climb.from(heap, [target], task, async (climb) => {
    for (const object of [...tops, target, dominator ?? target, cleared?.target ?? target])
      climb.stopAt(object);
    const trails = tops.has(target) ? [await Trail.along(heap.index, [target], task)] : [];
    const lastHolders: ObjectId[] = [];
    for (let place; trails.length < MOST_PATHS && (place = await climb.next()) !== undefined;) {
      const object = climb.objectAt(place);
      const start = object === target ? undefined : await above(object);
      if (!start) {
        // By its class and that class's loader, everything reaches every static field.
        const loader = heap.classes.representedBy(object)?.loader;
        if (from !== undefined && object !== target && loader !== from && isLastingClass(judge, object))
          continue;
        const except = [
          ...(object === target ? lastHolders : []),
          ...(object === cleared?.target ? [cleared.source] : []),
        ];
        await climb.goPast(place, except);
        continue;
      }
      const path = climb.pathFrom(place);
      trails.push(await Trail.along(heap.index, start.concat(path), task));
      climb.restart();
      lastHolders.push(path.at(-2)!);
      for (const inner of path.slice(1, -1)) climb.block(inner);
    }
    return trails;
  });
}
