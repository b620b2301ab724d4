import type { Column } from '../machine/column';
import { STRENGTHS } from '../model';
import type { Task } from '../task';
import { fillBytes, type Graph } from './graph';

export interface Marking {
  /** An upper bound on the edges that are weaker than strong. */
  weakEdges: number;
  /**
   * For asking what would be freed without some objects. It is given pairs of words, one pair for each 32
   * objects, and sets in the first word the bits of the objects that the marking must not enter.
   */
  block?: (groups: Column<Uint32Array>) => Promise<unknown>;
}

/** Writes every object's strength to `flagsByObject`, and returns how many are reachable. */
export function markStrengths(
  { machine, columns, roots }: Graph,
  flagsByObject: Column<Uint8Array>,
  { weakEdges, block }: Marking,
  task: Task,
): Promise<number> {
  return machine.withScratch(async (scratch) => {
    const objectCount = flagsByObject.length;
    const groupCount = Math.ceil(objectCount / 32);
    const groups = scratch.allocate(Uint32Array, 2 * groupCount);
    const queue = scratch.allocate(Uint32Array, 2 ** Math.ceil(Math.log2(groupCount + 2)), 'anything');
    const seeds = scratch.allocate(Uint32Array, roots.length + weakEdges, 'anything');
    await machine.hold([seeds], () => seeds.values.set(roots));
    await block?.(groups);
    await fillBytes(machine, flagsByObject, STRENGTHS.indexOf('unreachable'));
    return machine.untilFinished('markStrengths', {
      expected: objectCount,
      globals: { ...columns, flagsByObject },
      args: [groups, queue, queue.length - 1, seeds, roots.length],
      task,
    });
  });
}
