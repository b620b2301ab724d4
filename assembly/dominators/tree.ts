// From dominators by depth-first number to the tree's preorder and retained sizes.
// A dominator's number is lower than its object's, so one pass down and one pass up give the ranks.
import {
  objectByRank,
  rankByObject,
  retainedByRank,
  retainedHighByRank,
  subtreeSizeByRank,
} from '../columns';
import { add, get, getByte, set, setByte } from '../memory';

/** `subtreeSizes` starts as zeros. Leaves in `ranks` how far after its dominator each object comes. */
export function sizeSubtrees(
  from: u32,
  to: u32,
  lastNumber: u32,
  dominators: usize,
  subtreeSizes: usize,
  ranks: usize,
): void {
  for (let number = lastNumber - from, end = lastNumber - to; number != end; number--) {
    const size = get(subtreeSizes, number) + 1;
    set(subtreeSizes, number, size);
    if (number == 0) break;
    const dominator = get(dominators, number),
      before = get(subtreeSizes, dominator);
    set(ranks, number, before + 1);
    set(subtreeSizes, dominator, before + size);
  }
}

export function assignRanks(from: u32, to: u32, dominators: usize, ranks: usize): void {
  if (from == 0) set(ranks, 0, 0);
  for (let number = max(from, 1); number < to; number++)
    add(ranks, number, get(ranks, get(dominators, number)));
}

let unitsSoFar: u64 = 0;


@inline function unitsAt(low: usize, high: usize, rank: u32): u64 {
  return (high ? (<u64>getByte(high, rank)) << 32 : 0) | get(low, rank);
}


@inline function setUnitsAt(low: usize, high: usize, rank: u32, units: u64): void {
  set(low, rank, <u32>units);
  if (high) setByte(high, rank, <u32>(units >> 32));
}

/** First, each rank gets the shallow sizes up to and including its own. */
export function sumShallowSizes(
  from: u32,
  to: u32,
  shapeByRank: usize,
  unitsByShape: usize,
  hasHigh: bool,
): void {
  const low = retainedByRank,
    high = hasHigh ? retainedHighByRank : 0;
  let units = unitsSoFar;
  for (let rank = from; rank < to; rank++) {
    if (rank) units += get(unitsByShape, get(shapeByRank, rank));
    setUnitsAt(low, high, rank, units);
  }
  unitsSoFar = units;
}

/** What an object retains is a range of ranks, and so the difference of two of those sums. */
export function subtractSums(from: u32, to: u32, hasHigh: bool): void {
  const low = retainedByRank,
    high = hasHigh ? retainedHighByRank : 0,
    sizes = subtreeSizeByRank;
  let before = unitsSoFar;
  for (let rank = from; rank < to; rank++) {
    const own = unitsAt(low, high, rank);
    setUnitsAt(low, high, rank, unitsAt(low, high, rank + get(sizes, rank) - 1) - before);
    before = own;
  }
  unitsSoFar = before;
}

export function invertRanks(from: u32, to: u32): void {
  for (let rank = max(from, 1); rank < to; rank++) set(rankByObject, get(objectByRank, rank), rank);
}
