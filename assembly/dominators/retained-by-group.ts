import { retainedAt, subtreeSizeByRank } from '../columns';
import { addDouble, get, set } from '../memory';

/**
 * Adds up what each group's members retain. A member that another dominates is inside that one's range of
 * ranks, so remembering where the range ends is enough to count no byte twice.
 */
export function sumRetainedByGroup(
  from: u32,
  to: u32,
  shapeByRank: usize,
  groupByShape: usize,
  coveredUntilByGroup: usize,
  bytesByGroup: usize,
  hasHigh: bool,
): void {
  for (let rank = max(from, 1); rank < to; rank++) {
    const group = get(groupByShape, get(shapeByRank, rank));
    if (rank < get(coveredUntilByGroup, group)) continue;
    set(coveredUntilByGroup, group, rank + get(subtreeSizeByRank, rank));
    addDouble(bytesByGroup, group, retainedAt(rank, hasHigh));
  }
}
