// The second half of Semi-NCA: from semi-dominators to dominators.
import { dominatorByShared } from '../columns';
import { get, NONE, set } from '../memory';
import { JOIN } from './joins';

let joinsSoFar: u32 = 0;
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
