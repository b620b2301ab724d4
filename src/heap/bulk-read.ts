import { readRuns } from '../bytes/bulk-reader';
import { Slot } from '../index/columns';
import type { ShapeId } from '../index/model';
import { checkpoint, type Task } from '../index/task';
import { fileOrderOf } from './file-order';
import type { ObjectReader } from './object-reader';

/** Reading a page of a cached column for each of these is quicker than loading it. */
const FEW_OBJECTS = 64;

/**
 * Visits the values of each of `objects`, in the order that they lie in the file, since a random read costs as
 * much as half a megabyte in order. The bytes are valid only during the visit. Objects with none are left out.
 */
export async function readInFileOrder(
  reader: ObjectReader,
  objects: Uint32Array,
  visit: (bytes: Uint8Array, place: number, shape: ShapeId) => void,
  task: Task,
): Promise<void> {
  const file = reader.requireFile();
  const { index, valueBytesByShape } = reader;
  // Columns that another worker lent are in place already, and holding them would copy them.
  const columns = Object.values(index.pick('shapeByObject', 'offsetByObject', 'offsetHighByObject'));
  await index.machine.hold(
    columns.filter(({ placed }) => !placed && objects.length > FEW_OBJECTS),
    async () => {
      const { offsets, places } = await fileOrderOf(index, objects, file.size, task);
      const shapeOf = (run: number) => index.shapeOf(objects[places[run]]);
      await readRuns(
        file,
        {
          count: places.length,
          offsetOf: (run) => offsets[run],
          lengthOf: (run) => valueBytesByShape[shapeOf(run)],
        },
        (bytes, run) => visit(bytes, places[run], shapeOf(run)),
        (fraction) => checkpoint(task, fraction),
      );
    },
  );
}

/** What a reference field holds in each of many instances that have it. Object 0, which has no values, stands for null. */
export function followInAll(
  { index }: ObjectReader,
  objects: Uint32Array,
  slot: number,
  task: Task,
): Promise<Uint32Array> {
  const { machine } = index;
  if (slot >= Slot.manyFields)
    return Promise.resolve(objects.map((object) => index.targetOf(object, slot) ?? 0));
  return machine.withScratch(async (scratch) => {
    const column = await scratch.copyIn(Uint32Array, objects);
    const globals = index.pick('firstEdgeByObject', 'edges', 'slotByEdge');
    await machine.inParallel('followSlot', {
      over: objects.length,
      globals,
      args: [column, slot, column],
      task,
    });
    return machine.copyOut(column);
  });
}
