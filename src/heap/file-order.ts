import type { HeapIndex } from '../index/heap-index';
import { inBatches } from '../index/stages';
import { checkpoint, type Task } from '../index/task';

/** Offsets are dealt into windows of two digits, each of which is then sorted within the processor's cache. */
const DIGIT_BITS = 11;
const DIGITS = 1 << DIGIT_BITS;
const WINDOW = DIGITS * DIGITS;

/** Where some objects' values start in the file, ascending, and each one's place in the list that was given. */
export interface FileOrder {
  offsets: Float64Array;
  places: Uint32Array;
}

/** A radix sort, so any order of records takes linear time. Objects with no values in the file are left out. */
export async function fileOrderOf(
  index: HeapIndex,
  objects: Uint32Array,
  fileSize: number,
  task: Task,
): Promise<FileOrder> {
  const withOffsets = (use: (offset: number, place: number) => void) =>
    inBatches(objects.length, { signal: task.signal }, (from, to) => {
      for (let place = from; place < to; place++) {
        const offset = index.valuesOffsetOf(objects[place]);
        if (offset !== undefined) use(offset, place);
      }
    });
  const nextByWindow = new Uint32Array(Math.floor(fileSize / WINDOW) + 1);
  await withOffsets((offset) => nextByWindow[Math.floor(offset / WINDOW)]++);
  const fullest = nextByWindow.reduce((most, count) => Math.max(most, count));
  const order = orderOfLength(countsToStarts(nextByWindow));
  await withOffsets((offset, place) => {
    const at = nextByWindow[Math.floor(offset / WINDOW)]++;
    order.offsets[at] = offset;
    order.places[at] = place;
  });

  const spare = orderOfLength(fullest);
  let start = 0;
  for (const end of nextByWindow) {
    const window = { offsets: order.offsets.subarray(start, end), places: order.places.subarray(start, end) };
    if (!ascends(window.offsets)) {
      deal(window, spare, end - start, 0);
      deal(spare, window, end - start, DIGIT_BITS);
    }
    start = end;
    await checkpoint({ signal: task.signal });
  }
  return order;
}

const orderOfLength = (length: number): FileOrder => ({
  offsets: new Float64Array(length),
  places: new Uint32Array(length),
});

/** Returns their sum. */
function countsToStarts(counts: Uint32Array): number {
  let sum = 0;
  for (let i = 0; i < counts.length; i++) [counts[i], sum] = [sum, sum + counts[i]];
  return sum;
}

function ascends(offsets: Float64Array): boolean {
  for (let i = 1; i < offsets.length; i++) if (offsets[i] < offsets[i - 1]) return false;
  return true;
}

/** A stable sort by the digit above `shift` bits. */
function deal({ offsets, places }: FileOrder, into: FileOrder, count: number, shift: number): void {
  const nextByDigit = new Uint32Array(DIGITS);
  for (let i = 0; i < count; i++) nextByDigit[(offsets[i] >>> shift) & (DIGITS - 1)]++;
  countsToStarts(nextByDigit);
  for (let i = 0; i < count; i++) {
    const at = nextByDigit[(offsets[i] >>> shift) & (DIGITS - 1)]++;
    into.offsets[at] = offsets[i];
    into.places[at] = places[i];
  }
}
