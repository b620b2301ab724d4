import { labelOfEdge } from '../../heap/edge-labels';
import type { Heap } from '../../heap/heap';
import type { Obj } from '../../heap/obj';
import { Refusal } from '../../heap/refusal';
import { frameHolding } from '../../heap/threads';
import { Trail } from '../../heap/trail';
import { searchChainsAgain } from '../../index/graph/chains';
import type { HeapIndex } from '../../index/heap-index';
import { firstWhere } from '../../index/machine/column';
import type { ObjectId } from '../../index/model';
import type { Task } from '../../index/task';
import { dominates } from '../chains/best-trail';
import { isLastingClass, rootsOf } from '../chains/climb';
import { isApplications, nameOf } from '../chains/diagnosis';
import { referenceOf } from '../chains/links';
import { READ_AT_EACH_END, Spread } from '../chains/spread';
import { Judge } from '../verdicts/judge';
import type { WithVerdicts } from '../model';
import { instancesGoal, objectGoal, type Goal } from './goal';
import { minimumCut, MOST_CUTS } from './minimum-cut';

export interface PlanFixArgs extends WithVerdicts {
  /** One of these. */
  object?: string;
  className?: string;
}

export interface FixPlan {
  summary: string;
  /** False when no clearing of fields would do it. The summary says why. */
  possible: boolean;
  /** Everything that the collector could take once all the cuts are made. */
  freedBytes: number;
  /** The application's first. */
  cuts: { reference: string; from: Obj; to: Obj; declaredBy?: string; platform?: true }[];
}

const MOST_REFERRERS_READ = 16;

/** The fewest fields to clear. What is EXPECTED has to stay, so the plan never frees the goal by freeing that. */
export async function planFix(heap: Heap, args: PlanFixArgs, task: Task): Promise<FixPlan> {
  if ((args.object === undefined) === (args.className === undefined))
    throw new Refusal('Give either an object or a className, and not both.');
  const goal =
    args.object === undefined
      ? await instancesGoal(heap, args.className!, task)
      : objectGoal(heap, args.object);
  const without = (summary: string, possible = false) => ({ summary, possible, freedBytes: 0, cuts: [] });
  if (goal.objects.length === 0)
    return without(`No field needs clearing to free ${goal.name}: no strong reference is in the way.`, true);

  const judge = await Judge.of(heap, args.verdicts, task);
  const stops = new Set([
    ...(await rootsOf(heap)),
    ...(await keptObjects(judge, goal, task)),
    ...ceilingOver(heap, goal),
  ]);
  const lasts = (object: ObjectId) =>
    isLastingClass(judge, object) && !goal.includes(heap.classes.representedBy(object)!.loader);
  const rooted = [...stops].find(
    (object) => goal.includes(object) && heap.index.strengthOf(object) === 'strong',
  );
  const cut =
    rooted === undefined
      ? await minimumCut(
          heap,
          goal.objects,
          { stops, has: (object) => stops.has(object) || lasts(object) },
          task,
        )
      : { pinnedBy: [rooted] };
  if ('pinnedBy' in cut)
    return without(
      `It is impossible to free ${goal.name} by clearing fields: ${whyPinned(heap, cut.pinnedBy)}.`,
    );
  if ('tooMany' in cut)
    return without(
      `Freeing ${goal.name} takes more than ${MOST_CUTS.toLocaleString('en')} fields. Plan for one object, or a narrower class.`,
    );

  const freedBytes = await bytesFreedWith(heap, [...new Set(cut.edges.map(({ edge }) => edge.target))], task);
  const cuts = cut.edges.map(({ source, edge }) => {
    const reference = referenceOf(heap, source, edge);
    return {
      reference: labelOfEdge(heap.reader, source, edge),
      from: heap.obj(source),
      to: heap.obj(edge.target),
      ...(reference.kind !== 'entry' && { declaredBy: reference.owner }),
      ...(!isApplications(reference) && { platform: true as const }),
    };
  });
  cuts.sort((a, b) => Number(!!a.platform) - Number(!!b.platform) || b.to.retainedBytes - a.to.retainedBytes);
  const fields = cuts.length === 1 ? 'this field' : `these ${cuts.length.toLocaleString('en')} fields`;
  const summary = `Clearing ${fields} frees ${goal.name}, and ${freedBytes.toLocaleString('en')} bytes in all. If that takes away something that must stay, record EXPECTED on it and plan again.`;
  return { summary, possible: true, freedBytes, cuts };
}

/** What is recorded EXPECTED, and the lowest EXPECTED object above the goal. Whatever goes with the goal cannot stay. */
async function keptObjects(judge: Judge, { objects }: Goal, task: Task): Promise<ObjectId[]> {
  const { index } = judge.heap;
  const trail = await Trail.to(index, objects[0], task);
  const lowest = trail.objects[new Spread(judge, trail).lastExpected];
  const recorded = [...judge.recorded].flatMap(([object, { verdict }]) =>
    verdict === 'EXPECTED' ? object : [],
  );
  const goesWithGoal = (object: ObjectId) => {
    const after = firstWhere(
      objects.length,
      (place) => index.rankOf(objects[place])! > (index.rankOf(object) ?? -1),
    );
    return after > 0 && dominates(index, objects[after - 1], object);
  };
  return [...recorded, ...(lowest === undefined ? [] : [lowest])].filter((object) => !goesWithGoal(object));
}

/** The holder of a lone application field that every path takes. No cut above it can be better, so the search ends there. */
function ceilingOver(heap: Heap, { objects }: Goal): ObjectId[] {
  const { index } = heap;
  let object = objects.length === 1 ? objects[0] : undefined;
  for (let steps = 0; object !== undefined && steps < READ_AT_EACH_END; steps++) {
    const holder = index.dominatorOf(object);
    if (holder !== undefined && isEnteredOnce(index, object)) {
      const [edge] = index.edgesBetween(holder, object);
      if (isApplications(referenceOf(heap, holder, edge))) return [holder];
    }
    object = holder;
  }
  return [];
}

/** Whether all of its referrers but one are objects that it holds itself, as the next node of a list points back. */
function isEnteredOnce(index: HeapIndex, object: ObjectId): boolean {
  const { count, at } = index.referrersOf(object);
  if (index.kindOf(object) === 'class' || count > MOST_REFERRERS_READ) return false;
  const referrers = Array.from({ length: count }, (_, place) => at(place));
  return referrers.filter((referrer) => !dominates(index, object, referrer)).length === 1;
}

function whyPinned(heap: Heap, [top, next]: ObjectId[]): string {
  const root = heap.index.rootKindsOf(top)[0];
  if (next === undefined)
    return root
      ? `${nameOf(heap, top)} is itself a GC root (${root})`
      : `${nameOf(heap, top)} stays as long as its loader`;
  if ([...heap.index.edgesBetween(top, next)].some(({ via }) => via.kind === 'local')) {
    const frame = frameHolding(heap, top, next);
    return `a GC root holds ${nameOf(heap, next)}, as a local variable of ${nameOf(heap, top)}${frame ? ` in ${frame}` : ''}`;
  }
  return `the JVM itself holds it for ${nameOf(heap, top)}, which is ${root ? `a GC root (${root})` : 'EXPECTED'}`;
}

/** A cut frees all that its references lead to, and so everything that is held only through those objects. */
async function bytesFreedWith({ index }: Heap, objects: ObjectId[], task: Task): Promise<number> {
  if (objects.length === 1) return index.retainedBytesOf(objects[0]);
  const { machine, summary, columns } = index;
  const bits = new Uint32Array(Math.ceil(summary.objectCount / 32));
  for (const object of objects) bits[object >>> 5] |= 1 << (object & 31);
  return machine.withScratch(async (scratch) => {
    const flagsByObject = scratch.allocate(Uint8Array, summary.objectCount, 'anything');
    const holderByShared = scratch.allocate(Uint32Array, columns.holderByShared.length, 'anything');
    const blockedBits = await scratch.copyIn(Uint32Array, bits);
    await searchChainsAgain(index, { blockedBits }, { holderByShared, flagsByObject }, task);
    const globals = index.pick('flagsByObject', 'shapeByObject', 'bytesByShape');
    return machine.inParallel('sumWeakened', {
      over: summary.objectCount,
      globals,
      args: [flagsByObject],
      task,
    });
  });
}
