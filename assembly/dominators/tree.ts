// From dominators by depth-first number to retained sizes and the tree's preorder.
// A dominator's number is lower than its object's, so one pass down and one pass up do it.
import { objectByRank, rankByObject } from '../columns';
import { add, get, getByte, set, setByte } from '../memory';

export function startSums(
  from: u32,
  to: u32,
  shapes: usize,
  unitsByShape: usize,
  retained: usize,
  subtreeSizes: usize,
): void {
  for (let number = from; number < to; number++) {
    set(retained, number, number ? get(unitsByShape, get(shapes, number)) : 0);
    set(subtreeSizes, number, 1);
  }
}

/** Leaves in `ranks` how far after its dominator each object comes. `retainedHigh` is 0 below 32 GiB. */
export function sumSubtrees(
  from: u32,
  to: u32,
  lastNumber: u32,
  dominators: usize,
  retained: usize,
  retainedHigh: usize,
  subtreeSizes: usize,
  ranks: usize,
): void {
  for (let number = lastNumber - from; number > lastNumber - to; number--) {
    const dominator = get(dominators, number),
      before = get(subtreeSizes, dominator);
    set(ranks, number, before);
    set(subtreeSizes, dominator, before + get(subtreeSizes, number));
    const own = get(retained, number),
      sum = get(retained, dominator) + own;
    set(retained, dominator, sum);
    if (retainedHigh) {
      const carried = getByte(retainedHigh, number) + <u32>(sum < own);
      setByte(retainedHigh, dominator, getByte(retainedHigh, dominator) + carried);
    }
  }
}

export function assignRanks(from: u32, to: u32, dominators: usize, ranks: usize): void {
  if (from == 0) set(ranks, 0, 0);
  for (let number = max(from, 1); number < to; number++)
    add(ranks, number, get(ranks, get(dominators, number)));
}

export function invertRanks(from: u32, to: u32): void {
  for (let rank = max(from, 1); rank < to; rank++) set(rankByObject, get(objectByRank, rank), rank);
}
