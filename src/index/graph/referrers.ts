import type { Columns } from '../columns';
import type { Column } from '../machine/column';
import type { ObjectId } from '../model';
import type { Task } from '../task';
import type { Graph } from './graph';

type Edges = Pick<Graph, 'machine' | 'columns'>;

/** A rank bitmap of the objects that get a list of referrers. */
export interface SharedObjects {
  bitmap: Column<Uint32Array>;
  count: number;
}

/** The first half of `findSharedObjects`, which also tells which objects nothing refers to. */
export async function scanTargets({ machine, columns }: Edges, task: Task): Promise<Column<Uint32Array>> {
  const { edges, shapeByObject } = columns;
  const bitmap = machine.allocate(Uint32Array, 2 * Math.ceil(shapeByObject.length / 32));
  await machine.inOrder('findShared', { over: edges.length, globals: { edges }, args: [bitmap], task });
  return bitmap;
}

export function listUnreferenced(
  { machine, columns }: Edges,
  scanned: Column,
  task: Task,
): Promise<Uint32Array> {
  return machine.withScratch(async (scratch) => {
    const objects = scratch.allocate(Uint32Array, columns.shapeByObject.length, 'anything');
    const count = await machine.inOrder('listUnreferenced', {
      over: objects.length,
      args: [scanned, objects],
      task,
    });
    return machine.hold([objects], () => objects.values.slice(0, count));
  });
}

/** `alsoShared` are the objects that can be held without an edge: roots and classes. */
export async function findSharedObjects(
  { machine }: Edges,
  bitmap: Column<Uint32Array>,
  alsoShared: readonly Iterable<ObjectId>[],
  task: Task,
): Promise<SharedObjects> {
  await machine.hold([bitmap], () => {
    const words = bitmap.values;
    for (const objects of alsoShared)
      for (const object of objects) words[2 * (object >>> 5)] |= 1 << (object & 31);
  });
  return {
    bitmap,
    count: await machine.inOrder('countBits', { over: bitmap.length / 2, args: [bitmap, 0], task }),
  };
}

/** Its large columns wait for `spaceFreed`, since reusing memory is quicker than touching more. */
export async function buildReferrers(
  { machine, columns }: Edges,
  { bitmap, count }: SharedObjects,
  spaceFreed: Promise<unknown>,
  task: Task,
): Promise<Pick<Columns, 'referrerByObject' | 'firstReferrerByShared' | 'referrers'>> {
  const { edges, firstEdgeByObject, shapeByObject } = columns;
  const over = shapeByObject.length;
  const referrerByObject = machine.allocate(Uint32Array, over, 'anything');
  const firstReferrerByShared = machine.allocate(Uint32Array, count + 1);
  await machine.inOrder('countReferrers', {
    over: edges.length,
    globals: { edges, firstReferrerByShared },
    args: [bitmap],
    task,
  });
  const total = await machine.inOrder('sumCountsBefore', {
    over: count + 1,
    args: [firstReferrerByShared],
    task,
  });
  await spaceFreed;
  await machine.inOrder('numberShared', { over, globals: { referrerByObject }, args: [bitmap], task });
  const built = {
    referrerByObject,
    firstReferrerByShared,
    referrers: machine.allocate(Uint32Array, total, 'anything'),
  };
  await machine.inOrder('placeReferrers', {
    over: edges.length,
    globals: { ...built, edges, firstEdgeByObject },
    args: [bitmap],
    task,
  });
  return built;
}
