// Passes over the dominator tree's preorder: sorting ranks by size, finding ancestors, and weighing part of a heap.
import {
  bytesByShape,
  objectByRank,
  retainedAt,
  shapeByObject,
  SIZE_UNIT,
  subtreeSizeByRank,
} from '../columns';
import { add, get, getDouble, set } from '../memory';

/** Complemented, so that ascending digits put the largest first. */
@inline function sizeDigit(rank: u32, shift: u32, mask: u32, hasHigh: bool): u32 {
  return ~(<u32>((<i64>(retainedAt(rank, hasHigh) / SIZE_UNIT)) >> shift)) & mask;
}

export function countSizeDigits(
  from: u32,
  to: u32,
  ranks: usize,
  counts: usize,
  shift: u32,
  mask: u32,
  hasHigh: bool,
): void {
  for (let i = from; i < to; i++) add(counts, sizeDigit(get(ranks, i), shift, mask, hasHigh), 1);
}

/** One pass of a stable radix sort. The first slice turns `counts` into each digit's first place. */
export function placeBySizeDigit(
  from: u32,
  to: u32,
  ranks: usize,
  counts: usize,
  shift: u32,
  mask: u32,
  hasHigh: bool,
  sorted: usize,
): void {
  for (let digit: u32 = 0, start: u32 = 0; from == 0 && digit <= mask; digit++) {
    const count = get(counts, digit);
    set(counts, digit, start);
    start += count;
  }
  for (let i = from; i < to; i++) {
    const digit = sizeDigit(get(ranks, i), shift, mask, hasHigh);
    set(sorted, get(counts, digit), get(ranks, i));
    add(counts, digit, 1);
  }
}

let cursor: u32 = 1;
let runCount: u32 = 0;
let runGroup: u32 = 0;
let runPlace: u32 = 0;

/**
 * Writes the dominators of `target`, from the top, as runs of one group: pairs of a first rank and a length.
 * The first `half` runs stay, and later ones go round the second half. Returns how many runs the call began.
 */
export function listDominatorRuns(
  from: u32,
  to: u32,
  target: u32,
  groupByShape: usize,
  runs: usize,
  half: u32,
): u32 {
  const runsBefore = runCount;
  while (cursor < to) {
    const size = get(subtreeSizeByRank, cursor);
    if (cursor + size <= target) {
      cursor += size;
      continue;
    }
    const group = get(groupByShape, get(shapeByObject, get(objectByRank, cursor)));
    if (runCount == 0 || group != runGroup) {
      runPlace = 2 * (runCount < half ? runCount : half + (runCount % half));
      runCount++;
      runGroup = group;
      set(runs, runPlace, cursor);
      set(runs, runPlace + 1, 0);
    }
    add(runs, runPlace + 1, 1);
    cursor++;
  }
  return runCount - runsBefore;
}

/** Leaves in `sums[rank + 1]` the size of every object up to that rank. */
export function sumSizesByRank(from: u32, to: u32, sums: usize): void {
  for (let rank = from; rank < to; rank++) {
    const bytes = rank == 0 ? 0 : getDouble(bytesByShape, get(shapeByObject, get(objectByRank, rank)));
    set(sums, rank + 1, get(sums, rank) + <u32>(bytes / SIZE_UNIT));
  }
}

/** Turns those sums into each subtree's size. In order, since a rank reads the sums after it. */
export function sumsToSubtreeSizes(from: u32, to: u32, sums: usize): void {
  for (let rank = from; rank < to; rank++)
    set(sums, rank, get(sums, rank + get(subtreeSizeByRank, rank)) - get(sums, rank));
}
