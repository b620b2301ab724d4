import type { Columns } from '../columns';
import type { Column } from '../machine/column';
import type { Machine } from '../machine/machine';
import type { Task } from '../task';
import { copyBytes, type Graph } from './graph';
import type { SharedObjects } from './referrers';

/** By depth-first number, from 1; 0 is the virtual root. */
export interface SpanningTree {
  objectByNumber: Column<Uint32Array>;
  parentByNumber: Column<Uint32Array>;
  /** A count, then the edges outside the tree. */
  crossEdges: Column<Uint32Array>;
}

/** `classEdges` is an upper bound on the implied edges that lead to classes that are not roots. */
export function searchDepthFirst(
  { machine, columns, roots }: Graph,
  flagsByObject: Column<Uint8Array>,
  { reachable, classEdges }: { reachable: number; classEdges: number },
  task: Task,
): Promise<SpanningTree> {
  return machine.withScratch(async (scratch) => {
    const objectByNumber = machine.allocate(Uint32Array, reachable + 1, 'anything');
    const parentByNumber = machine.allocate(Uint32Array, reachable + 1, 'anything');
    const states = scratch.allocate(Uint8Array, flagsByObject.length, 'anything');
    const rootColumn = await scratch.copyIn(Uint32Array, roots);
    const allEdges = columns.edges.length + classEdges + 8;
    // Each object's tree edge leaves the arena again, so only a huge fan-out needs room for all of them.
    for (const arenaEdges of [
      Math.min(allEdges, allEdges - Math.floor(0.9 * reachable) + roots.length + 2 ** 23),
      allEdges,
    ]) {
      const crossEdges = machine.allocate(Uint32Array, 2 * arenaEdges, 'anything');
      await copyBytes(machine, flagsByObject, states);
      const numbered = await machine.untilFinished('searchDepthFirst', {
        expected: reachable,
        globals: columns,
        args: [rootColumn, roots.length, states, objectByNumber, parentByNumber, crossEdges, arenaEdges],
        task,
      });
      if (numbered === reachable) {
        machine.memory.shorten(crossEdges, 2 * (crossEdges.get(0) + 1));
        return { objectByNumber, parentByNumber, crossEdges };
      }
      machine.free(crossEdges);
    }
    throw new Error('The depth-first search and the marking disagree about what is reachable.');
  });
}

/** Turns the tree's parents into dominators, and frees its cross edges. */
export function findDominators(
  machine: Machine,
  { objectByNumber, parentByNumber, crossEdges }: SpanningTree,
  shared: SharedObjects,
  task: Task,
): Promise<Columns['dominatorByShared']> {
  return machine.withScratch(async (scratch) => {
    const numbers = objectByNumber.length;
    const edges = crossEdges.length / 2 - 1;
    // It holds each shared object's join until the dominators are known.
    const dominatorByShared = machine.allocate(Uint32Array, shared.count);
    const joins = await machine.inOrder('numberJoins', {
      over: numbers,
      args: [shared.bitmap, objectByNumber, parentByNumber, dominatorByShared],
      task,
    });

    // The ends of the lists of predecessors, then the semi-dominators, then the dominators.
    const byJoin = scratch.allocate(Uint32Array, joins + 1);
    const predecessors = scratch.allocate(Uint32Array, edges, 'anything');
    await machine.inParallel('targetJoins', {
      over: edges,
      args: [crossEdges, shared.bitmap, dominatorByShared],
      task,
    });
    await machine.inOrder('countPredecessors', { over: edges, args: [crossEdges, byJoin], task });
    await machine.inOrder('sumCountsBefore', { over: joins + 1, args: [byJoin], task });
    await machine.inOrder('placePredecessors', {
      over: edges,
      args: [crossEdges, byJoin, predecessors],
      task,
    });
    machine.free(crossEdges);

    const links = scratch.allocate(Uint32Array, 2 * numbers, 'anything');
    await machine.inOrder('findSemidominators', {
      over: numbers - 1,
      args: [numbers - 1, joins, parentByNumber, byJoin, predecessors, links],
      task,
    });
    await machine.inOrder('findDominators', { over: numbers, args: [parentByNumber, byJoin, links], task });
    machine.free(links, predecessors);
    await machine.inParallel('nameDominators', {
      over: shared.count,
      globals: { dominatorByShared },
      args: [byJoin, objectByNumber],
      task,
    });
    return dominatorByShared;
  });
}
