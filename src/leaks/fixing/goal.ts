import { Reach, shapesWhere } from '../../analyses/listing/selection';
import type { Heap } from '../../heap/heap';
import { simpleName } from '../../heap/obj';
import { Refusal } from '../../heap/refusal';
import type { ObjectId } from '../../index/model';
import type { Task } from '../../index/task';
import { nameOf } from '../chains/diagnosis';

/** What is to be freed. */
export interface Goal {
  name: string;
  /** The strongly held ones in the order of their ranks, less any that another dominates. */
  objects: ArrayLike<ObjectId>;
  includes(object: ObjectId): boolean;
}

export function objectGoal(heap: Heap, address: string): Goal {
  const target = heap.resolve(address);
  const objects = heap.index.strengthOf(target) === 'strong' ? [target] : [];
  return { name: nameOf(heap, target), objects, includes: (object) => object === target };
}

export async function instancesGoal(heap: Heap, className: string, task: Task): Promise<Goal> {
  const { index, classes } = heap;
  const bySimpleName = new Set(
    classes.all.map(({ name }) => name).filter((name) => simpleName(name) === className),
  );
  const [name, ...others] = classes.named(className).length > 0 ? [className] : bySimpleName;
  if (name === undefined)
    throw new Refusal(
      `This dump has no class ${JSON.stringify(className.slice(0, 200))}. Take the name from the histogram.`,
    );
  if (others.length > 0)
    throw new Refusal(`Several classes have that name. Give one of: ${[name, ...others].join(', ')}.`);

  const wanted = shapesWhere(heap, (record) => record.name === name, Reach.reachable);
  const most = index.shapes.reachableObjects.reduce(
    (sum, count, shape) => sum + (wanted[shape] ? count : 0),
    0,
  );
  const objects = await index.machine.withScratch(async (scratch) => {
    const list = scratch.allocate(Uint32Array, most, 'anything');
    const count = await index.machine.inOrder('listOutermost', {
      over: index.columns.objectByRank.length,
      globals: index.pick('objectByRank', 'subtreeSizeByRank', 'shapeByObject', 'flagsByObject'),
      args: [await scratch.copyIn(Uint8Array, wanted), list],
      task,
    });
    return (await index.machine.copyOut(list)).subarray(0, count);
  });
  return {
    name: `every ${simpleName(name)}`,
    objects,
    includes: (object) => wanted[index.shapeOf(object)] !== 0,
  };
}
