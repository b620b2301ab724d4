import type { HeapIndex } from '../../index/heap-index';
import { firstWhere } from '../../index/machine/column';
import type { ObjectId } from '../../index/model';
import type { Task } from '../../index/task';

/** The first two pages of a table. Each costs 12 bytes a class in the cache's manifest, which every reopening reads. */
export const LARGEST_PER_CLASS = 200;

/** As `assembly/queries/largest-by-group.ts` lays them out: two groups a class, its reachable objects and its garbage. */
interface LargestByClass {
  firstByGroup: Uint32Array;
  objects: Uint32Array;
  sizes: Float64Array;
}

/** The largest objects of every class. Cached with the index, so that any list of classes starts without a pass over the heap. */
export function largestByClass(index: HeapIndex, task: Task): Promise<LargestByClass> {
  const { machine, shapes } = index;
  return index.remember('largest by class', () =>
    machine.withScratch(async (scratch) => {
      const counts = new Uint32Array(2 * index.classes.length);
      shapes.classId.forEach((classId, shape) => {
        counts[2 * classId] += shapes.reachableObjects[shape];
        counts[2 * classId + 1] += shapes.objects[shape] - shapes.reachableObjects[shape];
      });
      const firstByGroup = new Uint32Array(counts.length + 1);
      counts.forEach((count, group) => {
        firstByGroup[group + 1] = firstByGroup[group] + Math.min(count, LARGEST_PER_CLASS);
      });
      const room = firstByGroup[counts.length];
      const objects = scratch.allocate(Uint32Array, room);
      const sizes = await scratch.copyIn(Float64Array, new Float64Array(room).fill(-1));
      await machine.inOrder('keepLargestByGroup', {
        over: index.summary.objectCount,
        globals: {
          ...index.pick('shapeByObject', 'rankByObject', 'bytesByShape'),
          ...index.pick('retainedByRank', 'retainedHighByRank'),
        },
        args: [
          await scratch.copyIn(Uint32Array, shapes.classId),
          await scratch.copyIn(Uint32Array, firstByGroup),
          objects,
          sizes,
          index.hasHighRetained,
        ],
        task,
      });
      return { firstByGroup, objects: await machine.copyOut(objects), sizes: await machine.copyOut(sizes) };
    }),
  );
}

/** The first `count` of some groups' objects, largest first and then by address. At most `LARGEST_PER_CLASS`. */
export function largestAmong(
  { firstByGroup, objects, sizes }: LargestByClass,
  groups: Iterable<number>,
  count: number,
): ObjectId[] {
  const precedes = (a: number, b: number) => (sizes[b] - sizes[a] || objects[a] - objects[b]) < 0;
  const best: number[] = [];
  for (const group of count > 0 ? groups : []) {
    for (let place = firstByGroup[group]; place < firstByGroup[group + 1]; place++) {
      if (best.length === count && !precedes(place, best[count - 1])) continue;
      const before = firstWhere(best.length, (other) => precedes(place, best[other]));
      best.splice(before, 0, place);
      if (best.length > count) best.pop();
    }
  }
  return best.map((place) => objects[place]);
}
