import type { Columns } from './columns';
import type { Machine } from './machine/machine';
import type { Task } from './task';

const SLICE = 4096;

type TreeColumns =
  'shapeByObject' | 'objectByRank' | 'subtreeSizeByRank' | 'retainedByRank' | 'retainedHighByRank';

/** What the reachable objects of each group of shapes retain, with no byte counted twice in a group. */
export function retainedBytesByGroup(
  { machine, columns }: { machine: Machine; columns: Pick<Columns, TreeColumns> },
  groupByShape: Uint32Array,
  groupCount: number,
  task?: Task,
): Promise<Float64Array> {
  const { shapeByObject, objectByRank, subtreeSizeByRank, retainedByRank, retainedHighByRank } = columns;
  return machine.withScratch(async (scratch) => {
    const bytesByGroup = scratch.allocate(Float64Array, groupCount);
    await machine.inOrder('sumRetainedByGroup', {
      over: objectByRank.length,
      slice: SLICE,
      globals: { shapeByObject, objectByRank, subtreeSizeByRank, retainedByRank, retainedHighByRank },
      args: [
        await scratch.copyIn(Uint32Array, groupByShape),
        scratch.allocate(Uint32Array, SLICE),
        scratch.allocate(Uint32Array, groupCount),
        bytesByGroup,
        retainedHighByRank.length > 0,
      ],
      task,
    });
    return machine.copyOut(bytesByGroup);
  });
}
