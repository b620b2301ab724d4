import { SIZE_UNIT, type Columns } from '../columns';
import type { Column } from '../machine/column';
import type { Machine } from '../machine/machine';
import type { Task } from '../task';
import { fillBytes } from './graph';

type TreeColumns = Pick<
  Columns,
  'objectByRank' | 'subtreeSizeByRank' | 'retainedByRank' | 'retainedHighByRank'
>;

/** Sums retained sizes and lays the tree out in preorder. Frees the two columns that are by number. */
export function buildDominatorTree(
  machine: Machine,
  objectByNumber: Column<Uint32Array>,
  dominatorByNumber: Column<Uint32Array>,
  sizes: { shapeByObject: Column; bytesByShape: Float64Array; totalBytes: number },
  task: Task,
): Promise<TreeColumns> {
  return machine.withScratch(async (scratch) => {
    const over = objectByNumber.length;
    const hasHigh = sizes.totalBytes >= 2 ** 32 * SIZE_UNIT;
    const [retained, subtreeSizes, ranks] = [0, 1, 2].map(() =>
      scratch.allocate(Uint32Array, over, 'anything'),
    );
    const retainedHigh = scratch.allocate(Uint8Array, hasHigh ? over : 0);
    const unitsByShape = await scratch.copyIn(
      Uint32Array,
      sizes.bytesByShape.map((bytes) => bytes / SIZE_UNIT),
    );
    await machine.inParallel('startSums', {
      over,
      globals: { shapeByObject: sizes.shapeByObject },
      args: [objectByNumber, unitsByShape, retained, subtreeSizes],
      task,
    });
    await machine.inOrder('sumSubtrees', {
      over: over - 1,
      args: [over - 1, dominatorByNumber, retained, hasHigh ? retainedHigh : 0, subtreeSizes, ranks],
      task,
    });
    await machine.inOrder('assignRanks', { over, args: [dominatorByNumber, ranks], task });
    machine.free(dominatorByNumber);

    // One at a time, so that each takes the space that the one before has left.
    const byRank = async <C extends Column>(byNumber: C): Promise<C> => {
      const ranked = machine.allocate(byNumber.type, byNumber.length, 'anything');
      const kernel = byNumber.type === Uint8Array ? 'scatterBytes' : 'scatter';
      await machine.inParallel(kernel, { over: byNumber.length, args: [byNumber, ranks, ranked], task });
      machine.free(byNumber);
      return ranked as C;
    };
    return {
      objectByRank: await byRank(objectByNumber),
      subtreeSizeByRank: await byRank(subtreeSizes),
      retainedByRank: await byRank(retained),
      retainedHighByRank: await byRank(retainedHigh),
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
