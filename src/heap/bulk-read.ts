import { readRuns } from '../bytes/bulk-reader';
import { Slot } from '../index/columns';
import { SHAPE_KINDS, type ShapeId } from '../index/model';
import { checkpoint, type Task } from '../index/task';
import type { ObjectReader } from './object-reader';

/** An offset within a window and a place among the objects fit in one double together, which sorts natively. */
const WINDOW = 2 ** 22;
const PLACES = 2 ** 28;
/** A record's tag, trace and length. */
const RECORD_START = 9;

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
  const { index, classes } = reader;
  const bytesByShape = index.shapes.length.map((length, shape) => {
    const { elementType } = classes.all[index.shapes.classId[shape]];
    return length * (elementType ? classes.widthOf(elementType) : 1);
  });
  const { offsets, shapes } = await locate(reader, objects, task);
  const order = await byOffset(offsets, file.size, task);
  await readRuns(
    file,
    {
      count: order.length,
      offsetOf: (run) => offsets[order[run]],
      lengthOf: (run) => bytesByShape[shapes[order[run]]],
    },
    (bytes, run) => visit(bytes, order[run], shapes[order[run]]),
    (fraction) => checkpoint(task, fraction),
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

/** The offset is 0 for an object that has no values in the file. */
function locate({ index }: ObjectReader, objects: Uint32Array, task: Task) {
  const { machine, summary, columns } = index;
  const headers = {
    instance: 2 * summary.idSize,
    'object array': 2 * summary.idSize,
    'primitive array': summary.idSize + 1,
  };
  const headerByShape = index.shapes.kind.map((place) => {
    const kind = SHAPE_KINDS[place];
    return kind in headers ? RECORD_START + headers[kind as keyof typeof headers] : 0;
  });
  return machine.withScratch(async (scratch) => {
    const column = await scratch.copyIn(Uint32Array, objects);
    const offsets = scratch.allocate(Float64Array, objects.length, 'anything');
    await machine.inParallel('locateValues', {
      over: objects.length,
      globals: index.pick('shapeByObject', 'offsetByObject', 'offsetHighByObject'),
      args: [
        column,
        await scratch.copyIn(Uint8Array, headerByShape),
        offsets,
        column,
        columns.offsetHighByObject.length > 0,
      ],
      task,
    });
    return { offsets: await machine.copyOut(offsets), shapes: await machine.copyOut(column) };
  });
}

/** A counting sort by window, then a sort of each window that needs one. Most dumps are in address order already. */
async function byOffset(offsets: Float64Array, fileSize: number, task: Task): Promise<Uint32Array> {
  const nextByWindow = new Uint32Array(Math.floor(fileSize / WINDOW) + 2);
  for (let place = 0; place < offsets.length; place++) {
    if (offsets[place] > 0) nextByWindow[Math.floor(offsets[place] / WINDOW) + 1]++;
  }
  for (let window = 1; window < nextByWindow.length; window++)
    nextByWindow[window] += nextByWindow[window - 1];
  const order = new Uint32Array(nextByWindow.at(-1)!);
  for (let place = 0; place < offsets.length; place++) {
    if (offsets[place] > 0) order[nextByWindow[Math.floor(offsets[place] / WINDOW)]++] = place;
  }
  let start = 0;
  for (const end of nextByWindow) {
    const places = order.subarray(start, end);
    if (places.some((place, i) => i > 0 && offsets[place] < offsets[places[i - 1]])) {
      const keys = new Float64Array(places).map((place) => (offsets[place] % WINDOW) * PLACES + place);
      places.set(keys.sort().map((key) => key % PLACES));
    }
    start = end;
    await checkpoint(task);
  }
  return order;
}
