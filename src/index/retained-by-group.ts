import type { Columns } from './columns';
import type { HeapIndex } from './heap-index';
import type { Column } from './machine/column';
import { copyBytes } from './machine/column-operations';
import type { Machine } from './machine/machine';
import type { Task } from './task';

/** What the reachable objects of each group of shapes retain, with no byte counted twice in a group. */
export function retainedBytesByGroup(
  { machine, columns }: HeapIndex,
  groupByShape: Uint32Array,
  groupCount: number,
  task?: Task,
): Promise<Float64Array> {
  return machine.withScratch(async (scratch) => {
    const over = columns.objectByRank.length;
    const shapeByRank = scratch.allocate(Uint32Array, over, 'anything');
    await copyBytes(machine, columns.objectByRank, shapeByRank, task);
    await machine.inParallel('translate', { over, args: [shapeByRank, 1, columns.shapeByObject], task });
    return sumRetainedByGroup(machine, { ...columns, shapeByRank }, groupByShape, groupCount, task);
  });
}

export function sumRetainedByGroup(
  machine: Machine,
  tree: Pick<Columns, 'subtreeSizeByRank' | 'retainedByRank' | 'retainedHighByRank'> & {
    shapeByRank: Column;
  },
  groupByShape: Uint32Array,
  groupCount: number,
  task?: Task,
): Promise<Float64Array> {
  const { shapeByRank, subtreeSizeByRank, retainedByRank, retainedHighByRank } = tree;
  return machine.withScratch(async (scratch) => {
    const bytesByGroup = scratch.allocate(Float64Array, groupCount);
    await machine.inOrder('sumRetainedByGroup', {
      over: shapeByRank.length,
      globals: { subtreeSizeByRank, retainedByRank, retainedHighByRank },
      args: [
        shapeByRank,
        await scratch.copyIn(Uint32Array, groupByShape),
        scratch.allocate(Uint32Array, groupCount),
        bytesByGroup,
        retainedHighByRank.length > 0,
      ],
      task,
    });
    return machine.copyOut(bytesByGroup);
  });
}
