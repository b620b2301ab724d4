import type { Columns } from '../columns';
import type { Machine } from '../machine/machine';
import type { Task } from '../task';
import type { SharedObjects } from './referrers';
import type { SpanningTree } from './spanning-tree';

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

    // The bounds of the lists of predecessors, then the semi-dominators, then the dominators.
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
      args: [numbers - 1, joins, edges, parentByNumber, byJoin, predecessors, links],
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
