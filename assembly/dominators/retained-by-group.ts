import { objectByRank, retainedAt, shapeByObject, subtreeSizeByRank } from '../columns';
import { addDouble, get, set } from '../memory';

/**
 * Adds up what each group's members retain. A member that another dominates is inside that one's range of
 * ranks, so remembering where the range ends is enough to count no byte twice. `groups` is scratch for a slice.
 */
export function sumRetainedByGroup(
  from: u32,
  to: u32,
  groupByShape: usize,
  groups: usize,
  coveredUntilByGroup: usize,
  bytesByGroup: usize,
  hasHigh: bool,
): void {
  const first = max(from, 1);
  // On its own, this loop's cache misses overlap.
  for (let rank = first; rank < to; rank++)
    set(groups, rank - from, get(shapeByObject, get(objectByRank, rank)));
  for (let rank = first; rank < to; rank++) {
    const group = get(groupByShape, get(groups, rank - from));
    if (rank < get(coveredUntilByGroup, group)) continue;
    set(coveredUntilByGroup, group, rank + get(subtreeSizeByRank, rank));
    addDouble(bytesByGroup, group, retainedAt(rank, hasHigh));
  }
}
