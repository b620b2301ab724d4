import { OBJECT_MASK, ROOT_FLAG, STRENGTH_MASK, STRENGTH_SHIFT } from '../columns';
import { firstWhere, type Column } from '../machine/column';
import { copyBytes, fillBytes } from '../machine/column-operations';
import type { Machine, Scratch } from '../machine/machine';
import type { Task } from '../task';
import type { Graph } from './graph';

const ARENA_SLACK = 1024;
const OBJECTS_PER_SIGNPOST = 64;

/** By depth-first number, from 1; 0 is the virtual root. */
interface Numbered {
  objectByNumber: Column<Uint32Array>;
  parentByNumber: Column<Uint32Array>;
  shapeByNumber: Column<Uint32Array>;
}

export interface SpanningTree extends Numbered {
  /** After one unused pair, the edges outside the tree as pairs of a source's number and a target. */
  crossEdges: Column<Uint32Array>;
}

/** A depth-first search over the edges that retain. It needs strengths only for its last, small part. */
export function findSpanningTree(
  graph: Graph,
  objectsByShape: Uint32Array,
  strengths: Promise<Column<Uint8Array>>,
  task: Task,
): Promise<SpanningTree> {
  const { machine, columns, roots } = graph;
  const objectCount = columns.shapeByObject.length;
  const strongRoots = roots.filter(isStrong);

  return machine.withScratch(async (scratch) => {
    const [objectByNumber, parentByNumber, shapeByNumber] = [0, 1, 2].map(() =>
      machine.allocate(Uint32Array, objectCount + 1, 'anything'),
    );
    const numbered = { objectByNumber, parentByNumber, shapeByNumber };
    const signposts = scratch.allocate(
      Uint32Array,
      Math.ceil(objectCount / OBJECTS_PER_SIGNPOST) + 2,
      'anything',
    );
    const globals = { ...columns, ...numbered, signposts };
    const states = scratch.allocate(Uint8Array, objectCount, 'anything');
    await machine.inOrder('placeSignposts', {
      over: signposts.length,
      globals: { signposts, firstEdgeByObject: columns.firstEdgeByObject },
      args: [objectCount],
    });

    const search = async (arenaEdges: number) => {
      const crossEdges = machine.allocate(Uint32Array, 2 * arenaEdges, 'anything');
      const weakEdges = await seedList(
        machine,
        scratch,
        roots.filter((edge) => !isStrong(edge)),
        graph.weakEdges,
      );
      const searchFrom = (seeds: Column, before: number, postponeTo: Column | 0) =>
        machine.untilFinished('searchDepthFirst', {
          expected: objectCount,
          globals,
          args: [seeds, states, before, postponeTo, crossEdges, arenaEdges],
          task,
        });
      await fillBytes(machine, states, 0, task);
      await machine.hold([states, crossEdges], () => {
        for (const edge of strongRoots) states.values[edge & OBJECT_MASK] = ROOT_FLAG;
        crossEdges.values[0] = 0;
      });
      const lastStrong = await searchFrom(await seedList(machine, scratch, strongRoots, 0), 0, weakEdges);
      await copyBytes(machine, await strengths, states, task);
      const last = lastStrong < 0 ? -1 : await searchFrom(weakEdges, lastStrong, 0);
      if (last >= 0) return { lastStrong, last, crossEdges };
      machine.free(crossEdges);
      return undefined;
    };

    // An edge that joins the tree leaves the arena again, so room for all of them is seldom needed.
    const allEdges =
      columns.edges.length + countClassEdges(graph, strongRoots, objectsByShape) + roots.length + ARENA_SLACK;
    const likelyEdges = Math.min(allEdges, Math.max(0, allEdges - Math.floor(0.9 * objectCount)) + 2 ** 20);
    const { lastStrong, last, crossEdges } = (await search(likelyEdges)) ?? (await search(allEdges))!;

    machine.free(states);
    machine.memory.shorten(crossEdges, 2 * (crossEdges.get(0) + 1));
    await machine.hold([...Object.values(numbered), crossEdges], () => {
      crossEdges.values[0] = 0;
      for (const column of Object.values(numbered)) {
        machine.memory.shorten(column, last + 1);
        column.values[0] = 0;
      }
    });
    if (last > lastStrong) await splice(machine, numbered, crossEdges, lastStrong, task);
    return { ...numbered, crossEdges };
  });
}

function isStrong(edge: number): boolean {
  return ((edge >>> STRENGTH_SHIFT) & STRENGTH_MASK) === 0;
}

/** The implied edges to classes that are not roots. */
function countClassEdges({ columns }: Graph, strongRoots: Uint32Array, objectsByShape: Uint32Array): number {
  const isRoot = (object: number) => {
    const place = firstWhere(strongRoots.length, (i) => (strongRoots[i] & OBJECT_MASK) >= object);
    return (strongRoots[place] & OBJECT_MASK) === object;
  };
  return objectsByShape.reduce(
    (sum, objects, shape) => sum + (isRoot(columns.classObjectByShape.get(shape)) ? 0 : objects),
    0,
  );
}

/** A length, then pairs of a source's number and an edge: these from the virtual root, and room for more. */
async function seedList(
  machine: Machine,
  scratch: Scratch,
  roots: Uint32Array,
  room: number,
): Promise<Column> {
  const list = scratch.allocate(Uint32Array, 2 * (1 + roots.length + room), 'anything');
  await machine.hold([list], () => {
    list.values.fill(0, 0, 2 * (1 + roots.length))[0] = roots.length;
    roots.forEach((edge, i) => (list.values[2 * i + 3] = edge));
  });
  return list;
}

function splice(
  machine: Machine,
  numbered: Numbered,
  crossEdges: Column,
  lastStrong: number,
  task: Task,
): Promise<void> {
  return machine.withScratch(async (scratch) => {
    const { objectByNumber, parentByNumber, shapeByNumber } = numbered;
    const over = parentByNumber.length;
    const newByNumber = scratch.allocate(Uint32Array, over, 'anything');
    await machine.inOrder('spliceNumbers', {
      over: lastStrong + 1,
      globals: { parentByNumber },
      args: [lastStrong, over - 1, newByNumber],
      task,
    });
    await machine.inParallel('translate', { over, args: [parentByNumber, 1, newByNumber], task });
    await machine.inParallel('translate', {
      over: crossEdges.length / 2,
      args: [crossEdges, 2, newByNumber],
      task,
    });
    const late = over - 1 - lastStrong;
    await Promise.all(
      [objectByNumber, parentByNumber, shapeByNumber].map((column) =>
        machine.inOrder('spliceColumn', {
          over: late,
          args: [column, lastStrong, over - 1, newByNumber, scratch.allocate(Uint32Array, late, 'anything')],
          task,
        }),
      ),
    );
  });
}
