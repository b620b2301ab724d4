import { SIZE_UNIT } from '../columns';
import type { NamedClasses } from '../link/classes';
import type { Column } from '../machine/column';
import { fillBytes, rearrange } from '../machine/column-operations';
import type { Machine } from '../machine/machine';
import type { Phases } from '../phases';
import { sumRetainedByGroup } from '../retained-by-group';
import type { ShallowSizes } from '../sizes/shallow-sizes';
import type { Task } from '../task';
import type { SpanningTree } from './spanning-tree';

type Preorder = Record<'objectByRank' | 'subtreeSizeByRank' | 'shapeByRank', Column<Uint32Array>>;

/** From dominators by number to the tree's columns. Frees the columns that are by number. */
export async function buildDominatorTree(
  machine: Machine,
  numbered: SpanningTree,
  { classes, shapes }: NamedClasses,
  sizes: ShallowSizes,
  objectCount: number,
  phases: Phases,
) {
  const preorder = await findPreorder(machine, numbered, phases.enter('sizes', 0, 0.5));
  const findRetained = async (task: Task) => {
    const retained = await sumRetained(machine, preorder, sizes, task);
    const byClass = await sumRetainedByGroup(
      machine,
      { ...preorder, ...retained },
      shapes.classId,
      classes.length,
      task,
    );
    return { retained, byClass };
  };
  const [{ retained, byClass }, rankByObject] = await Promise.all([
    findRetained(phases.enter('sizes', 0.5, 1)),
    rankObjects(machine, preorder.objectByRank, objectCount, phases.aside),
  ]);
  const { shapeByRank, ...tree } = preorder;
  machine.free(shapeByRank);
  return { columns: { ...tree, ...retained, rankByObject }, retainedBytesByClass: byClass };
}

function findPreorder(
  machine: Machine,
  { objectByNumber, parentByNumber: dominators, shapeByNumber }: SpanningTree,
  task: Task,
): Promise<Preorder> {
  return machine.withScratch(async (scratch) => {
    const over = objectByNumber.length;
    const [subtreeSizes, ranks] = [0, 1].map(() => scratch.allocate(Uint32Array, over, 'anything'));
    await fillBytes(machine, subtreeSizes, 0, task);
    await machine.inOrder('sizeSubtrees', { over, args: [over - 1, dominators, subtreeSizes, ranks], task });
    await machine.inOrder('assignRanks', { over, args: [dominators, ranks], task });
    machine.free(dominators);
    return {
      subtreeSizeByRank: await rearrange(machine, subtreeSizes, ranks, task),
      shapeByRank: await rearrange(machine, shapeByNumber, ranks, task),
      objectByRank: await rearrange(machine, objectByNumber, ranks, task),
    };
  });
}

function sumRetained(
  machine: Machine,
  { shapeByRank, subtreeSizeByRank }: Preorder,
  { objectsByShape, bytesByShape }: ShallowSizes,
  task: Task,
) {
  return machine.withScratch(async (scratch) => {
    const over = shapeByRank.length;
    const totalBytes = objectsByShape.reduce((sum, objects, shape) => sum + objects * bytesByShape[shape], 0);
    const hasHigh = totalBytes >= 2 ** 32 * SIZE_UNIT;
    const retained = {
      retainedByRank: machine.allocate(Uint32Array, over, 'anything'),
      retainedHighByRank: machine.allocate(Uint8Array, hasHigh ? over : 0, 'anything'),
    };
    const unitsByShape = await scratch.copyIn(
      Uint32Array,
      bytesByShape.map((bytes) => bytes / SIZE_UNIT),
    );
    await machine.inOrder('sumShallowSizes', {
      over,
      globals: retained,
      args: [shapeByRank, unitsByShape, hasHigh],
      task,
    });
    await machine.inOrder('subtractSums', {
      over,
      globals: { ...retained, subtreeSizeByRank },
      args: [hasHigh],
      task,
    });
    return retained;
  });
}

async function rankObjects(machine: Machine, objectByRank: Column, objectCount: number, task: Task) {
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
