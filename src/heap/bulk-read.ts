import { readRuns } from '../bytes/bulk-reader';
import { checkpoint, type Task } from '../index/task';
import type { ObjectReader } from './object-reader';

/** An offset within a window and a place among the objects fit in one double together, which sorts natively. */
const WINDOW = 2 ** 22;
const PLACES = 2 ** 28;
const BATCH = 1 << 14;

/**
 * Visits the values of each of `objects`, in the order that they lie in the file, since a random read costs as
 * much as half a megabyte in order. The bytes are valid only during the visit. Objects with none are left out.
 */
export async function readInFileOrder(
  reader: ObjectReader,
  objects: Uint32Array,
  visit: (bytes: Uint8Array, place: number) => void,
  task: Task,
): Promise<void> {
  const file = reader.requireFile();
  const { offsets, lengths } = await locate(reader, objects, task);
  const order = await byOffset(offsets, file.size, task);
  await readRuns(
    file,
    { count: order.length, offsetOf: (run) => offsets[order[run]], lengthOf: (run) => lengths[order[run]] },
    (bytes, run) => visit(bytes, order[run]),
    (fraction) => checkpoint(task, fraction),
  );
}

/** The offset is 0 for an object that has no values in the file. */
async function locate({ index, classes }: ObjectReader, objects: Uint32Array, task: Task) {
  const bytesByShape = index.shapes.length.map((length, shape) => {
    const { elementType } = classes.all[index.shapes.classId[shape]];
    return length * (elementType ? classes.widthOf(elementType) : 1);
  });
  const offsets = new Float64Array(objects.length);
  const lengths = new Uint32Array(objects.length);
  await index.machine.hold(
    Object.values(index.pick('shapeByObject', 'offsetByObject', 'offsetHighByObject')),
    async () => {
      for (let place = 0; place < objects.length; place++) {
        if (place % BATCH === 0) await checkpoint(task);
        offsets[place] = index.valuesOffsetOf(objects[place]) ?? 0;
        lengths[place] = bytesByShape[index.shapeOf(objects[place])];
      }
    },
  );
  return { offsets, lengths };
}

/** A counting sort by window, then a sort of each window that needs one. Most dumps are in address order already. */
async function byOffset(offsets: Float64Array, fileSize: number, task: Task): Promise<Uint32Array> {
  const nextByWindow = new Uint32Array(Math.floor(fileSize / WINDOW) + 2);
  for (const offset of offsets) if (offset > 0) nextByWindow[Math.floor(offset / WINDOW) + 1]++;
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
