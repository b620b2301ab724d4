import type { Heap } from '../../heap/heap';
import { searchChainsAgain } from '../../index/graph/chains';
import type { HeapIndex } from '../../index/heap-index';
import type { ObjectId } from '../../index/model';
import type { Task } from '../../index/task';
import { sumOf } from '../listing/sum';
import { choose, type Choice } from './chosen-objects';
import { pageOf, type Paging } from '../listing/paging';
import { stagesOf } from '../../index/stages';

export interface RetainedSetArgs extends Choice, Paging {}

export interface RetainedRow {
  className: string;
  objects: number;
  shallowBytes: number;
}

export interface RetainedSet {
  /** All that would be freed, the chosen objects included. */
  objects: number;
  retainedBytes: number;
  /** How many classes the name matched. */
  matchedClasses?: number;
  total: number;
  /** Largest first. */
  rows: RetainedRow[];
}

/** What would be freed with an object, or with all the instances of a class at once. */
export async function retainedSet(heap: Heap, args: RetainedSetArgs, task: Task): Promise<RetainedSet> {
  const { index, classes } = heap;
  const chosen = choose(heap, args);
  const countByShape = await heap.cached(`retained set ${args.object} ${args.className}`, () =>
    'object' in chosen
      ? countUnder(index, chosen.object, task)
      : countFreed(index, chosen.wantedByShape, task),
  );
  const rowsByName = new Map<string, RetainedRow>();
  countByShape.forEach((objects, shape) => {
    if (objects === 0) return;
    const className = classes.all[index.shapes.classId[shape]].name;
    const row = rowsByName.get(className) ?? { className, objects: 0, shallowBytes: 0 };
    row.objects += objects;
    row.shallowBytes += objects * index.shapes.shallowBytes[shape];
    rowsByName.set(className, row);
  });
  const rows = [...rowsByName.values()].sort((a, b) => b.shallowBytes - a.shallowBytes);
  return {
    objects: sumOf(rows, (row) => row.objects),
    retainedBytes: sumOf(rows, (row) => row.shallowBytes),
    ...('classNames' in chosen && { matchedClasses: chosen.classNames.length }),
    total: rows.length,
    rows: pageOf(rows, args),
  };
}

function countUnder(index: HeapIndex, object: ObjectId, task: Task): Promise<Uint32Array> {
  const { machine, columns, shapes } = index;
  const rank = index.rankOf(object)!;
  return machine.withScratch(async (scratch) => {
    const counts = scratch.allocate(Uint32Array, shapes.classId.length);
    await machine.inOrder('countRanksByShape', {
      over: columns.subtreeSizeByRank.get(rank),
      globals: index.pick('objectByRank', 'shapeByObject'),
      args: [rank, counts],
      task,
    });
    return machine.copyOut(counts);
  });
}

/** Objects can hold together what none of them dominates, so this marks the heap again without them. */
function countFreed(index: HeapIndex, wantedByShape: Uint8Array, task: Task): Promise<Uint32Array> {
  const { machine, columns, shapes } = index;
  const over = index.summary.objectCount;
  const [marking, searching, counting] = stagesOf(task, 1, 18, 1);
  return machine.withScratch(async (scratch) => {
    const blockedBits = scratch.allocate(Uint32Array, Math.ceil(over / 32));
    await machine.inParallel('markShapes', {
      over,
      globals: index.pick('shapeByObject'),
      args: [await scratch.copyIn(Uint8Array, wantedByShape), blockedBits],
      task: marking,
    });
    const after = {
      flagsByObject: scratch.allocate(Uint8Array, over, 'anything'),
      holderByShared: scratch.allocate(Uint32Array, columns.holderByShared.length, 'anything'),
    };
    await searchChainsAgain(index, { blockedBits }, after, searching);
    const counts = scratch.allocate(Uint32Array, shapes.classId.length);
    await machine.inOrder('countWeakenedByShape', {
      over,
      globals: index.pick('shapeByObject', 'flagsByObject'),
      args: [after.flagsByObject, counts],
      task: counting,
    });
    return machine.copyOut(counts);
  });
}
