import { get, set } from '../memory';
import { parentByNumber } from './depth-first';

let nextLate: u32 = 0;
let unmovedEnd: u32 = 0;

/**
 * The second search's objects belong right after the source of the weak edge that led to them. Moved there,
 * the two searches are one, since nothing that the second reaches has a retaining edge back.
 */
export function spliceNumbers(
  from: u32,
  to: u32,
  lastStrong: u32,
  lastNumber: u32,
  newByNumber: usize,
): void {
  let late = max(nextLate, lastStrong + 1);
  let source = late <= lastNumber ? get(parentByNumber, late) : u32.MAX_VALUE;
  for (let number = from; number < to; number++) {
    set(newByNumber, number, number + late - lastStrong - 1);
    while (source == number) {
      set(newByNumber, late, number + late - lastStrong);
      if (++late > lastNumber) source = u32.MAX_VALUE;
      else if (get(parentByNumber, late) <= lastStrong) source = get(parentByNumber, late);
    }
  }
  nextLate = late;
}

/** Moves one column's values to their new numbers, in place. `lateValues` has room for the second search's. */
export function spliceColumn(
  from: u32,
  to: u32,
  column: usize,
  lastStrong: u32,
  lastNumber: u32,
  newByNumber: usize,
  lateValues: usize,
): void {
  if (from == 0) {
    memory.copy(lateValues, column + ((lastStrong + 1) << 2), (lastNumber - lastStrong) << 2);
    unmovedEnd = lastStrong + 1;
  }
  for (let late = lastNumber - from; late > lastNumber - to; late--) {
    const shift = late - lastStrong,
      moved = get(newByNumber, late),
      start = moved - shift + 1;
    if (start < unmovedEnd)
      memory.copy(column + ((start + shift) << 2), column + (start << 2), (unmovedEnd - start) << 2);
    unmovedEnd = start;
    set(column, moved, get(lateValues, shift - 1));
  }
}
