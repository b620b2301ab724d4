// The distance from an object to the next is its size, unless there is a hole between them. So the least such
// gap for each shape says how the runtime laid objects out.
import { shapeByObject } from '../columns';
import { add, get, set } from '../memory';
import { addressWords, pageBits } from './address-map';

let lastPosition: u64 = 0;
let lastShape: u32 = 0;

/** Over the bitmap's words. Gaps are in its bits, inverted, so that a zeroed column starts at the greatest. */
export function measureShapes(
  from: u32,
  to: u32,
  pages: usize,
  objectsByShape: usize,
  gapByShape: usize,
): void {
  let previous = lastPosition,
    previousShape = lastShape;
  for (let word = from; word < to; word++) {
    const page = load<u64>(pages + ((word >> (pageBits - 5)) << 3));
    const start = (page << pageBits) | ((word << 5) & ((1 << pageBits) - 1));
    let object = load<u32>(addressWords + (word << 3), 4);
    for (let bits = load<u32>(addressWords + (word << 3)); bits; bits &= bits - 1) {
      const position = start + ctz(bits),
        gap = ~(<u32>min<u64>(position - previous, u32.MAX_VALUE));
      if (gap > get(gapByShape, previousShape)) set(gapByShape, previousShape, gap);
      previous = position;
      previousShape = get(shapeByObject, object++);
      add(objectsByShape, previousShape, 1);
    }
  }
  lastPosition = previous;
  lastShape = previousShape;
}
