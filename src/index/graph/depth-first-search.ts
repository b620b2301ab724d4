import { STRENGTH_MASK, STRENGTH_SHIFT } from '../columns';
import type { Column } from '../machine/column';
import type { Machine, Scratch } from '../machine/machine';
import type { Task } from '../task';
import type { Graph } from './graph';

/** These three are as in the kernel. */
const OBJECTS_PER_SIGNPOST = 64;
const OBJECTS_PER_STATE_WORD = 16;
const Progress = { lastNumber: 0, nextSeed: 1, length: 3 };
/** Beyond this share of the memory, the columns by number are written out through windows. */
const MOST_OF_MEMORY = 0.9;
const WINDOWS = 32;

/** By depth-first number, from 1; 0 is the virtual root. */
export type Numbered = Record<'objectByNumber' | 'parentByNumber' | 'shapeByNumber', Column<Uint32Array>>;

export interface Searched {
  numbered: Numbered;
  /** A count, then the edges outside the tree as pairs of a source's number and a target. */
  crossEdges: Column<Uint32Array>;
  /** The strongly held objects come first. */
  lastStrong: number;
  last: number;
}

export function isStrong(edge: number): boolean {
  return ((edge >>> STRENGTH_SHIFT) & STRENGTH_MASK) === 0;
}

/** Runs both searches of `assembly/dominators/depth-first.ts`. Undefined if the arena was too small. */
export function searchDepthFirst(
  graph: Graph,
  strengths: Promise<Column>,
  arenaEdges: number,
  task: Task,
): Promise<Searched | undefined> {
  const { machine, columns, roots } = graph;
  const objectCount = columns.shapeByObject.length;
  const strongRoots = roots.filter(isStrong);

  return machine.withScratch(async (scratch) => {
    const states = scratch.allocate(Uint32Array, Math.ceil(objectCount / OBJECTS_PER_STATE_WORD));
    const progress = scratch.allocate(Uint32Array, Progress.length);
    const signposts = await placeSignposts(graph, scratch);
    const crossEdges = machine.allocate(Uint32Array, 2 * arenaEdges, 'anything');
    // One more than can be filled, because a full window ends a job.
    const numbered = allocateNumbered(machine, objectCount + 2);
    const bytes = [columns, numbered, { states, crossEdges }]
      .flatMap(Object.values)
      .reduce((sum, column) => sum + column.byteLength, 0);
    const window =
      bytes < MOST_OF_MEMORY * machine.memory.limit
        ? numbered
        : allocateNumbered(scratch, 2 + Math.floor(objectCount / WINDOWS));

    const searchFrom = async (seeds: Column, known: Column | 0, weakEdges: Column | 0) => {
      await machine.hold([progress], () => (progress.values[Progress.nextSeed] = 0));
      for (;;) {
        const start = window === numbered ? 0 : progress.get(Progress.lastNumber) + 1;
        const end = start + window.objectByNumber.length;
        const last = await machine.untilFinished('searchDepthFirst', {
          expected: objectCount,
          globals: { ...columns, ...window, signposts },
          args: [seeds, states, known, progress, start, end, weakEdges, crossEdges, arenaEdges],
          task,
        });
        if (window !== numbered && last >= start) writeOut(machine, window, numbered, start, last + 1);
        if (last + 1 < end) return last;
      }
    };

    const strongSeeds = await seedList(machine, scratch, strongRoots, 0);
    await machine.inOrder('markRoots', { over: strongRoots.length, args: [strongSeeds, states] });
    await machine.hold([crossEdges], () => (crossEdges.values[0] = 0));
    const weakEdges = await seedList(
      machine,
      scratch,
      roots.filter((edge) => !isStrong(edge)),
      graph.weakEdges,
    );
    const lastStrong = await searchFrom(strongSeeds, 0, weakEdges);
    const last = lastStrong < 0 ? -1 : await searchFrom(weakEdges, await strengths, 0);
    if (last >= 0) return { numbered, crossEdges, lastStrong, last };
    machine.free(crossEdges, ...Object.values(numbered));
    return undefined;
  });
}

function allocateNumbered(owner: Scratch, length: number): Numbered {
  const column = () => owner.allocate(Uint32Array, length, 'anything');
  return { objectByNumber: column(), parentByNumber: column(), shapeByNumber: column() };
}

function writeOut(machine: Machine, window: Numbered, whole: Numbered, start: number, end: number): void {
  for (const name of Object.keys(whole) as (keyof Numbered)[]) {
    machine.memory.writeParked(whole[name], 4 * start, window[name].read(0, 4 * (end - start)));
  }
}

async function placeSignposts(
  { machine, columns: { firstEdgeByObject } }: Graph,
  scratch: Scratch,
): Promise<Column> {
  const objectCount = firstEdgeByObject.length - 1;
  const signposts = scratch.allocate(
    Uint32Array,
    Math.ceil(objectCount / OBJECTS_PER_SIGNPOST) + 2,
    'anything',
  );
  await machine.inOrder('placeSignposts', {
    over: signposts.length,
    globals: { signposts, firstEdgeByObject },
    args: [objectCount],
  });
  return signposts;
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
