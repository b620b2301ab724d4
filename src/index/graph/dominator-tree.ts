import { SIZE_UNIT, type Columns } from '../columns';
import type { Column } from '../machine/column';
import { fillBytes, rearrange } from '../machine/column-operations';
import type { Machine } from '../machine/machine';
import type { ShallowSizes } from '../sizes/shallow-sizes';
import type { Task } from '../task';
import type { SpanningTree } from './spanning-tree';

type TreeColumns = Pick<
  Columns,
  'objectByRank' | 'subtreeSizeByRank' | 'retainedByRank' | 'retainedHighByRank'
>;

/** Sums retained sizes and lays the tree out in preorder. Frees the columns that are by number. */
export function buildDominatorTree(
  machine: Machine,
  { objectByNumber, parentByNumber: dominators, shapeByNumber }: SpanningTree,
  { objectsByShape, bytesByShape }: ShallowSizes,
  task: Task,
): Promise<TreeColumns & { shapeByRank: Column<Uint32Array> }> {
  return machine.withScratch(async (scratch) => {
    const over = objectByNumber.length;
    const totalBytes = objectsByShape.reduce((sum, objects, shape) => sum + objects * bytesByShape[shape], 0);
    const hasHigh = totalBytes >= 2 ** 32 * SIZE_UNIT;
    const [retained, subtreeSizes, ranks] = [0, 1, 2].map(() =>
      scratch.allocate(Uint32Array, over, 'anything'),
    );
    const retainedHigh = scratch.allocate(Uint8Array, hasHigh ? over : 0);
    const unitsByShape = await scratch.copyIn(
      Uint32Array,
      bytesByShape.map((bytes) => bytes / SIZE_UNIT),
    );
    await machine.inParallel('startSums', {
      over,
      args: [shapeByNumber, unitsByShape, retained, subtreeSizes],
      task,
    });
    await machine.inOrder('sumSubtrees', {
      over: over - 1,
      args: [over - 1, dominators, retained, hasHigh ? retainedHigh : 0, subtreeSizes, ranks],
      task,
    });
    await machine.inOrder('assignRanks', { over, args: [dominators, ranks], task });
    machine.free(dominators);
    return {
      subtreeSizeByRank: await rearrange(machine, subtreeSizes, ranks, task),
      retainedByRank: await rearrange(machine, retained, ranks, task),
      retainedHighByRank: await rearrange(machine, retainedHigh, ranks, task),
      shapeByRank: await rearrange(machine, shapeByNumber, ranks, task),
      objectByRank: await rearrange(machine, objectByNumber, ranks, task),
    };
  });
}

export async function rankObjects(machine: Machine, objectByRank: Column, objectCount: number, task: Task) {
  const rankByObject = machine.allocate(Uint32Array, objectCount, 'anything');
  await fillBytes(machine, rankByObject, 0xff, task);
  await machine.inParallel('invertRanks', {
    over: objectByRank.length,
    globals: { objectByRank, rankByObject },
    args: [],
    task,
  });
  return rankByObject;
}
