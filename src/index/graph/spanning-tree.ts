import { OBJECT_MASK } from '../columns';
import { firstWhere, type Column } from '../machine/column';
import type { Machine } from '../machine/machine';
import type { Task } from '../task';
import { isStrong, searchDepthFirst, type Numbered, type Searched } from './depth-first-search';
import type { Graph } from './graph';

/** The kernel wants room for a whole batch of edges before it looks at them. */
const ARENA_SLACK = 1024;
const LIKELY_STACK = 2 ** 20;

export interface SpanningTree extends Numbered {
  /** After one unused pair, the edges outside the tree as pairs of a source's number and a target. */
  crossEdges: Column<Uint32Array>;
}

/** A depth-first tree of the edges that retain. It needs strengths only for its last, small part. */
export async function findSpanningTree(
  graph: Graph,
  objectsByShape: Uint32Array,
  strengths: Promise<Column>,
  task: Task,
): Promise<SpanningTree> {
  const { machine, columns, roots } = graph;
  // An edge that joins the tree leaves the arena again, so room for all of them is seldom needed.
  const allEdges = columns.edges.length + countClassEdges(graph, objectsByShape) + roots.length + ARENA_SLACK;
  const likelyEdges = Math.min(
    allEdges,
    Math.max(0, allEdges - Math.floor(0.9 * columns.shapeByObject.length)) + LIKELY_STACK,
  );
  const searched =
    (await searchDepthFirst(graph, strengths, likelyEdges, task)) ??
    (await searchDepthFirst(graph, strengths, allEdges, task))!;

  const { numbered, crossEdges, lastStrong, last } = searched;
  for (const column of [crossEdges, ...Object.values(numbered)]) {
    machine.memory.shorten(column, column === crossEdges ? 2 * (column.get(0) + 1) : last + 1);
    await machine.hold([column], () => (column.values[0] = 0));
  }
  if (last > lastStrong) await splice(machine, searched, task);
  return { ...numbered, crossEdges };
}

/** The implied edges to classes that are not roots. */
function countClassEdges({ columns, roots }: Graph, objectsByShape: Uint32Array): number {
  const sorted = roots.filter(isStrong).map((edge) => edge & OBJECT_MASK);
  const isRoot = (object: number) => sorted[firstWhere(sorted.length, (i) => sorted[i] >= object)] === object;
  return objectsByShape.reduce(
    (sum, objects, shape) => sum + (isRoot(columns.classObjectByShape.get(shape)) ? 0 : objects),
    0,
  );
}

/** Renumbers, as `assembly/dominators/splice.ts` explains, so that the two searches become one. */
function splice(
  machine: Machine,
  { numbered, crossEdges, lastStrong, last }: Searched,
  task: Task,
): Promise<void> {
  return machine.withScratch(async (scratch) => {
    const { parentByNumber } = numbered;
    const newByNumber = scratch.allocate(Uint32Array, last + 1, 'anything');
    await machine.inOrder('spliceNumbers', {
      over: lastStrong + 1,
      globals: { parentByNumber },
      args: [lastStrong, last, newByNumber],
      task,
    });
    await machine.inParallel('translate', { over: last + 1, args: [parentByNumber, 1, newByNumber], task });
    await machine.inParallel('translate', {
      over: crossEdges.length / 2,
      args: [crossEdges, 2, newByNumber],
      task,
    });
    const over = last - lastStrong;
    await Promise.all(
      Object.values(numbered).map((column) =>
        machine.inOrder('spliceColumn', {
          over,
          args: [column, lastStrong, last, newByNumber, scratch.allocate(Uint32Array, over, 'anything')],
          task,
        }),
      ),
    );
  });
}
