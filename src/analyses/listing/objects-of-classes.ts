import type { Heap } from '../../heap/heap';
import type { ClassRecord, ObjectId } from '../../index/model';
import type { Task } from '../../index/task';
import { LARGEST_PER_CLASS, largestAmong, largestByClass } from './largest-by-class';
import { LargestFirst, Reach, shapesWhere } from './selection';

export interface ClassChoice {
  /** Names the choice, so that a later page finds the sorted list. */
  key: string;
  /** Without it, every class. */
  isWanted?: (record: ClassRecord) => boolean;
  reach: (typeof Reach)[keyof typeof Reach];
}

/** Places `start` up to `end` of some classes' objects, largest first. Only a page past the first few sorts them all. */
export async function objectsOfClasses(
  heap: Heap,
  { key, isWanted, reach }: ClassChoice,
  { start, end }: { start: number; end: number },
  task: Task,
): Promise<{ total: number; objects: ObjectId[] }> {
  const { index } = heap;
  const { classId, objects, reachableObjects } = index.shapes;
  const wantedByShape = shapesWhere(heap, isWanted ?? (() => true), reach);
  const groups = new Set<number>();
  let total = 0;
  wantedByShape.forEach((wanted, shape) => {
    if (wanted & Reach.reachable) {
      groups.add(2 * classId[shape]);
      total += reachableObjects[shape];
    }
    if (wanted & Reach.garbage) {
      groups.add(2 * classId[shape] + 1);
      total += objects[shape] - reachableObjects[shape];
    }
  });
  const stop = Math.min(end, total);
  if (stop <= start) return { total, objects: [] };
  if (stop <= LARGEST_PER_CLASS)
    return { total, objects: largestAmong(await largestByClass(index, task), groups, stop).slice(start) };
  const isEverything = !isWanted && reach === Reach.reachable;
  const sorted = await heap.cached(key, () =>
    LargestFirst.of(index, isEverything ? {} : { wantedByShape }, task),
  );
  return { total, objects: await sorted.slice(start, stop, task) };
}
