// Dominators by Semi-NCA, on depth-first numbers. An object with one referrer is dominated by it, so the work
// is all at the shared ones. Those are the *joins* here, and have columns of their own, in depth-first order.
import { dominatorByShared } from '../columns';
import { laneScratch } from '../job';
import { bitAt, rankAt } from '../link/rank-bitmap';
import { add, get, NONE, set } from '../memory';

/** In `parentByNumber`, until the parent becomes the dominator. */
const JOIN: u32 = 0x80000000;

const BLOCK: u32 = 2048;
const WARM_BLOCK: u32 = 256;
const WARM_HOPS = 3;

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

export function countPredecessors(from: u32, to: u32, crossEdges: usize, endByJoin: usize): void {
  for (let i = from + 1; i <= to; i++) add(endByJoin, load<u32>(crossEdges + (i << 3), 4), 1);
}

/** Turns each join's start into its end. */
export function placePredecessors(
  from: u32,
  to: u32,
  crossEdges: usize,
  endByJoin: usize,
  predecessors: usize,
): void {
  const start = crossEdges + ((from + 1) << 3),
    end = crossEdges + ((to + 1) << 3);
  for (let edge = start; edge < end; edge += 8) {
    const join = load<u32>(edge, 4),
      at = get(endByJoin, join);
    set(endByJoin, join, at + 1);
    store<u32>(edge, at, 4);
  }
  for (let edge = start; edge < end; edge += 8) set(predecessors, load<u32>(edge, 4), load<u32>(edge));
}

/** Loads the first links that each of these predecessors will follow, so that their cache misses overlap. */
function warmLinks(predecessors: usize, count: u32, links: usize, w: u32): void {
  const list = laneScratch;
  memory.copy(list, predecessors, count << 2);
  for (let hop = 0; hop < WARM_HOPS && count > 0; hop++) {
    let above: u32 = 0;
    for (let k: u32 = 0; k < count; k++) {
      const v = get(list, k);
      set(list, above, v);
      above += <u32>(v > w);
    }
    count = above;
    for (let k: u32 = 0; k < count; k++) set(list, k, load<u32>(links + (get(list, k) << 3)));
  }
}

/**
 * Works down from the last number, and leaves each join's semi-dominator where its list's end was.
 * A link is {ancestor, least semi-dominator on the way there}, shortened by path halving.
 */
export function findSemidominators(
  from: u32,
  to: u32,
  lastNumber: u32,
  joinCount: u32,
  parentByNumber: usize,
  endByJoin: usize,
  predecessors: usize,
  links: usize,
): void {
  let join = joinCount - joinsSoFar;
  let warmed = get(endByJoin, join);
  for (let w = lastNumber - from; w > lastNumber - to; w--) {
    const parent = get(parentByNumber, w) & ~JOIN;
    let semi = parent;
    if (get(parentByNumber, w) & JOIN) {
      const first = get(endByJoin, join - 1);
      for (let i = get(endByJoin, join); i > first && semi > 0;) {
        if (i <= warmed) {
          warmed = i - min(i, WARM_BLOCK);
          warmLinks(predecessors + (warmed << 2), i - warmed, links, w);
        }
        let v = get(predecessors, --i);
        semi = min(semi, v);
        while (v > w) {
          const link = links + (v << 3);
          let least = load<u32>(link, 4);
          v = load<u32>(link);
          if (v > w) {
            least = min(least, load<u32>(links + (v << 3), 4));
            v = load<u32>(links + (v << 3));
            store<u32>(link, v);
            store<u32>(link, least, 4);
          }
          semi = min(semi, least);
        }
      }
      set(endByJoin, join--, semi);
    }
    store<u64>(links + (w << 3), ((<u64>semi) << 32) | parent);
  }
  joinsSoFar = joinCount - join;
}

let climbed: u64 = 0;
let jumping = false;

/** Gives a node its {depth, jump}: skew-binary ancestors, by which any climb takes logarithmic time. */
@inline function addJump(jumps: usize, number: u32, dominator: u32): void {
  const depth = load<u32>(jumps + (dominator << 3)),
    jump = load<u32>(jumps + (dominator << 3), 4);
  const jumpDepth = load<u32>(jumps + (jump << 3)),
    second = load<u32>(jumps + (jump << 3), 4);
  const even = depth - jumpDepth == jumpDepth - load<u32>(jumps + (second << 3));
  store<u32>(jumps + (number << 3), depth + 1);
  store<u32>(jumps + (number << 3), even ? second : dominator, 4);
}

/**
 * Overwrites each parent with the immediate dominator: the parent's nearest dominator that is not below the
 * semi-dominator. Plain climbing is fastest on real heaps but quadratic on ladders, so it has a budget.
 */
export function findDominators(
  from: u32,
  to: u32,
  parentByNumber: usize,
  semiByJoin: usize,
  jumps: usize,
): void {
  let join = joinsSoFar;
  for (let w = max(from, 1); w < to; w++) {
    let dominator = get(parentByNumber, w);
    if (dominator & JOIN) {
      dominator &= ~JOIN;
      const semi = get(semiByJoin, ++join);
      if (!jumping && climbed > 4 * <u64>w + 1024) {
        jumping = true;
        store<u64>(jumps, 0);
        for (let v: u32 = 1; v < w; v++) addJump(jumps, v, get(parentByNumber, v));
      }
      if (semi == 0) dominator = 0;
      for (; dominator > semi; climbed++) {
        const jump = jumping ? load<u32>(jumps + (dominator << 3), 4) : 0;
        dominator = jump > semi ? jump : get(parentByNumber, dominator);
      }
      set(parentByNumber, w, dominator);
      set(semiByJoin, join, dominator);
    }
    if (jumping) addJump(jumps, w, dominator);
  }
  joinsSoFar = join;
}

/** Over the shared objects. `dominatorByShared` comes in holding each one's join, or 0 if it is unreachable. */
export function nameDominators(from: u32, to: u32, dominatorByJoin: usize, objectByNumber: usize): void {
  for (let place = from; place < to; place++) {
    const dominator = get(dominatorByJoin, get(dominatorByShared, place));
    set(dominatorByShared, place, dominator ? get(objectByNumber, dominator) : NONE);
  }
}
