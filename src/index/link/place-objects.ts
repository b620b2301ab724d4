import type { Columns } from '../columns';
import type { Machine } from '../machine/machine';
import { BOOT_LOADER } from '../model';
import type { ParsedDump } from '../read/read-dump';
import type { Task } from '../task';
import type { AddressMap } from './address-map';

/** `firstEdgeByObject` holds counts of staged edges until `placeEdges` has run. */
export type PlacedObjects = Pick<
  Columns,
  'shapeByObject' | 'firstEdgeByObject' | 'offsetByObject' | 'offsetHighByObject'
>;

/** Puts the staged objects in address order. */
export function placeObjects(
  machine: Machine,
  dump: ParsedDump,
  addresses: AddressMap,
  task: Task,
): Promise<PlacedObjects> {
  const { objectCount, repeatedObjects } = addresses;
  const hasHighOffsets = dump.fileBytes >= 2 ** 32;
  const placed = {
    shapeByObject: machine.allocate(Uint32Array, objectCount, 'anything'),
    firstEdgeByObject: machine.allocate(Uint32Array, objectCount + 1, 'anything'),
    offsetByObject: machine.allocate(Uint32Array, objectCount, 'anything'),
    offsetHighByObject: machine.allocate(Uint8Array, hasHighOffsets ? objectCount : 0, 'anything'),
  };
  return machine.withScratch(async (scratch) => {
    await machine.hold(Object.values(placed), () => {
      for (const column of Object.values(placed)) column.values[BOOT_LOADER] = 0;
      placed.firstEdgeByObject.values[objectCount] = 0;
    });
    const placedBits = repeatedObjects ? scratch.allocate(Uint32Array, Math.ceil(objectCount / 32)) : 0;
    for (const { column, batches } of dump.heap.staging.segments) {
      await machine[repeatedObjects ? 'inOrder' : 'inParallel']('placeObjects', {
        over: batches,
        slice: 1,
        globals: { ...addresses.globals, ...placed },
        args: [column, hasHighOffsets, placedBits],
        task,
      });
    }
    return placed;
  });
}
