import type { Columns } from '../columns';
import type { Column } from '../machine/column';
import type { Machine } from '../machine/machine';
import type { Task } from '../task';
import type { SharedObjects } from './referrers';
import type { SpanningTree } from './spanning-tree';

/** The reachable shared objects, numbered from 1 in depth-first order, and the edges into them. */
export interface Joins {
  joinByShared: Column<Uint32Array>;
  /** The starts of the lists of predecessors, then the semi-dominators, then the dominators. */
  byJoin: Column<Uint32Array>;
  predecessors: Column<Uint32Array>;
}

/** Sorts the edges outside the tree by target, and frees them. */
export async function groupPredecessors(
  machine: Machine,
  { objectByNumber, parentByNumber, crossEdges }: SpanningTree,
  { bitmap, count }: SharedObjects,
  task: Task,
): Promise<Joins> {
  const over = crossEdges.length / 2 - 1;
  const joinByShared = machine.allocate(Uint32Array, count);
  const joins = await machine.inOrder('numberJoins', {
    over: objectByNumber.length,
    args: [bitmap, objectByNumber, parentByNumber, joinByShared],
    task,
  });
  const byJoin = machine.allocate(Uint32Array, joins + 1);
  const predecessors = machine.allocate(Uint32Array, over, 'anything');
  await machine.inParallel('targetJoins', { over, args: [crossEdges, bitmap, joinByShared], task });
  await machine.inOrder('countPredecessors', { over, args: [crossEdges, byJoin], task });
  await machine.inOrder('sumCountsBefore', { over: joins + 1, args: [byJoin], task });
  await machine.inOrder('placePredecessors', { over, args: [crossEdges, byJoin, predecessors], task });
  machine.free(crossEdges);
  return { joinByShared, byJoin, predecessors };
}

/** Turns the tree's parents into dominators. The joins' columns are freed, or become the result. */
export async function findDominators(
  machine: Machine,
  { objectByNumber, parentByNumber }: SpanningTree,
  { joinByShared: dominatorByShared, byJoin, predecessors }: Joins,
  task: Task,
): Promise<Columns['dominatorByShared']> {
  const last = objectByNumber.length - 1;
  const links = machine.allocate(Uint32Array, 2 * (last + 1), 'anything');
  await machine.inOrder('findSemidominators', {
    over: last,
    args: [last, byJoin.length - 1, predecessors.length, parentByNumber, byJoin, predecessors, links],
    task,
  });
  await machine.inOrder('findDominators', { over: last + 1, args: [parentByNumber, byJoin, links], task });
  machine.free(links, predecessors);
  await machine.inParallel('nameDominators', {
    over: dominatorByShared.length,
    globals: { dominatorByShared },
    args: [byJoin, objectByNumber],
    task,
  });
  machine.free(byJoin);
  return dominatorByShared;
}
