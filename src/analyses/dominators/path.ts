import type { Heap } from '../../heap/heap';
import type { ObjectId, Rank } from '../../index/model';
import type { Task } from '../../index/task';
import { fieldsByTarget, labelFrom, labelIdsOf, type Label } from './labels';
import { crowdKey, GARBAGE, WHOLE_HEAP, type NodeKey } from './node';
import { DominatorView, locate } from './view';

export interface Crumb extends Label {
  kind: 'heap' | 'garbage' | 'object' | 'crowd';
  key: NodeKey;
  /** Set when it stands for a run of one class, each dominating the next. It names the first. */
  run?: number;
  /** Set when dominators were left out before it. */
  afterGap?: boolean;
}

export interface DominatorPath {
  /** From the whole heap down to the node. */
  crumbs: Crumb[];
  /** One step up. */
  parent?: NodeKey;
}

interface Run {
  first: ObjectId;
  length: number;
  afterGap?: boolean;
}

/** Walking up needs no whole column, and nearly every object is far nearer the top than this. */
const MOST_STEPS_UP = 100;
const RUNS_KEPT_AT_EACH_END = 16;

export async function dominatorPath(
  heap: Heap,
  { node }: { node?: NodeKey },
  task: Task,
): Promise<DominatorPath> {
  const { index } = heap;
  const view = await DominatorView.of(index);
  const at = locate(heap, node);
  const crumbOf = (object: ObjectId): Crumb => {
    const label = labelFrom(
      heap,
      labelIdsOf(index, object, fieldsByTarget(index, index.dominatorOf(object)).get(object)),
    );
    return { ...label, kind: 'object', key: label.address! };
  };

  const crumbs: Crumb[] = [{ kind: 'heap', key: WHOLE_HEAP }];
  if (at.in === 'garbage') crumbs.push({ kind: 'garbage', key: GARBAGE });
  else if (at.object !== undefined) {
    const runs = runsByWalkingUp(view, at.object) ?? (await runsFromTheTop(view, at.spot.owner, task));
    crumbs.push(
      ...runs.map(({ first, length, afterGap }) => ({
        ...crumbOf(first),
        run: length > 1 ? length : undefined,
        afterGap,
      })),
    );
  }
  if (at.object !== undefined) crumbs.push(crumbOf(at.object));
  for (const group of at.in === 'tree' ? at.spot.path : []) {
    const className = heap.classes.all[group].name;
    crumbs.push({ kind: 'crowd', key: crowdKey(crumbs.at(-1)!.key, className), className });
  }
  const above = crumbs.at(-2);
  return { crumbs, parent: above?.run ? crumbOf(index.dominatorOf(at.object!)!).key : above?.key };
}

function runsByWalkingUp(view: DominatorView, object: ObjectId): Run[] | undefined {
  const runs: Run[] = [];
  for (
    let above = view.index.dominatorOf(object), steps = 0;
    above !== undefined;
    above = view.index.dominatorOf(above)
  ) {
    if (++steps > MOST_STEPS_UP) return undefined;
    const continues = runs.length > 0 && view.groupOf(runs[0].first) === view.groupOf(above);
    runs.unshift({ first: above, length: 1 + (continues ? runs.shift()!.length : 0) });
  }
  return runs;
}

function runsFromTheTop(view: DominatorView, target: Rank, task: Task): Promise<Run[]> {
  const { machine } = view.index;
  const half = RUNS_KEPT_AT_EACH_END;
  return machine.withScratch(async (scratch) => {
    const pairs = scratch.allocate(Uint32Array, 4 * half);
    const groupByShape = await scratch.copyIn(Uint32Array, view.groupByShape);
    const job = { over: target, globals: view.columns, task };
    const count = await machine.inOrder('listDominatorRuns', {
      ...job,
      args: [target, groupByShape, pairs, half],
    });
    const words = await machine.copyOut(pairs);
    const skipped = Math.max(0, count - 2 * half);
    return Array.from({ length: count - skipped }, (_, i) => {
      const place = i < half ? i : half + ((i + skipped) % half);
      return {
        first: view.objectAt(words[2 * place]),
        length: words[2 * place + 1],
        afterGap: skipped > 0 && i === half,
      };
    });
  });
}
