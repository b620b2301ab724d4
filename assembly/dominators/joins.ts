// Dominators by Semi-NCA, on depth-first numbers. An object with one referrer is dominated by it, so the work
// is all at the shared ones. Those are the *joins* here, and have columns of their own, in depth-first order.
import { laneScratch } from '../job';
import { bitAt, rankAt } from '../link/rank-bitmap';
import { add, get, set } from '../memory';

/** In `parentByNumber`, until the parent becomes the dominator. */
export const JOIN: u32 = 0x80000000;

const BLOCK: u32 = 2048;

let joinsSoFar: u32 = 0;

/** Joins are numbered from 1. Returns how many the slice has. */
export function numberJoins(
  from: u32,
  to: u32,
  shared: usize,
  objectByNumber: usize,
  parentByNumber: usize,
  joinByShared: usize,
): u32 {
  const before = joinsSoFar;
  let join = before;
  for (let block = max(from, 1); block < to; block += BLOCK) {
    const list = laneScratch;
    let count: u32 = 0;
    for (let number = block, end = min(block + BLOCK, to); number < end; number++) {
      const object = get(objectByNumber, number),
        isShared = bitAt(shared, object);
      set(list, count, object);
      count += isShared;
      add(parentByNumber, number, isShared * JOIN);
    }
    for (let k: u32 = 0; k < count; k++) set(joinByShared, rankAt(shared, get(list, k)), ++join);
  }
  joinsSoFar = join;
  return join - before;
}

/** `crossEdges` is the search's arena, so its edges start at 1. */
export function targetJoins(from: u32, to: u32, crossEdges: usize, shared: usize, joinByShared: usize): void {
  const start = crossEdges + ((from + 1) << 3),
    end = crossEdges + ((to + 1) << 3);
  for (let edge = start; edge < end; edge += 8) store<u32>(edge, rankAt(shared, load<u32>(edge, 4)), 4);
  for (let edge = start; edge < end; edge += 8) store<u32>(edge, get(joinByShared, load<u32>(edge, 4)), 4);
}
