import type { Heap } from '../../heap/heap';
import type { Task } from '../../index/task';
import type { DominatorTree } from './tree';
import { findObjects } from '../objects/find-objects';

/** The unreachable objects of a class, `start` up to `end`. Each retains only itself. */
export async function garbageOfClass(
  heap: Heap,
  className: string,
  start: number,
  end: number,
  task: Task,
): Promise<DominatorTree> {
  const search = { className, exactMatch: true, unreachable: true, offset: start, limit: end - start };
  const { total, objects } = await findObjects(heap, search, task);
  const tree: DominatorTree = {
    retainedBytes: bytesAfter(heap, className, 0),
    children: objects.map((obj) => ({ ...obj, retainedObjects: 0 })),
  };
  if (total > end)
    tree.remainder = { children: total - end, retainedBytes: bytesAfter(heap, className, end) };
  return tree;
}

/** From the shape table, so that a page far down costs no more than the first. */
function bytesAfter(heap: Heap, className: string, largestSkipped: number): number {
  const { classId, objects, reachableObjects, shallowBytes } = heap.index.shapes;
  const shapes = [...classId.keys()].filter((shape) => heap.classes.all[classId[shape]].name === className);
  let [bytes, toSkip] = [0, largestSkipped];
  for (const shape of shapes.sort((a, b) => shallowBytes[b] - shallowBytes[a])) {
    const count = objects[shape] - reachableObjects[shape];
    bytes += Math.max(0, count - toSkip) * shallowBytes[shape];
    toSkip = Math.max(0, toSkip - count);
  }
  return bytes;
}
