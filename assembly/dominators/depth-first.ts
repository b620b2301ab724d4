// Numbers the reachable objects depth first, from 1; 0 is the virtual root. It follows only the edges that
// retain, and none into a root, since those cannot change a dominator.
//
// Which weak edges retain depends on strengths, and waiting for those would leave a core idle. So a first
// search takes the strong edges and lists the weak ones, and a second takes those up once strengths are known.
import {
  classObjectByShape,
  edges,
  firstEdgeByObject,
  MISSING,
  OBJECT,
  ROOT,
  shapeByObject,
  STRENGTH,
  STRENGTH_SHIFT,
  strengthOfEdge,
} from '../columns';
import { finish, keep } from '../job';
import { get, getByte, set, setByte } from '../memory';

/** In the search's own column of flags. */
const VISITED: u32 = 0x80;
const STEPS_PER_CALL: u32 = 65_536;
const SIGNPOST_BITS: u32 = 6;

export let objectByNumber: usize = 0;
export let parentByNumber: usize = 0;
export let shapeByNumber: usize = 0;
/** Every 64th entry of `firstEdgeByObject`, which is small enough to stay in the cache. */
export let signposts: usize = 0;

/** Lists of pairs start with their length. */
@inline function pairAt(list: usize, i: u32): usize {
  return list + 8 + (i << 3);
}

export function placeSignposts(from: u32, to: u32, objectCount: u32): void {
  for (let i = from; i < to; i++)
    set(signposts, i, get(firstEdgeByObject, min(i << SIGNPOST_BITS, objectCount)));
}

/** About where the object's edges are. Loading there saves waiting for one cache miss to start the next. */
@inline function guessFirstEdge(object: u32): u32 {
  const before = get(signposts, object >> SIGNPOST_BITS),
    after = get(signposts, (object >> SIGNPOST_BITS) + 1);
  return before + (((after - before) * (object & ((1 << SIGNPOST_BITS) - 1))) >> SIGNPOST_BITS);
}

let numbered: u32 = 0;
let nextSeed: u32 = 0;
let stackBytes: u32 = 0;

/**
 * Starts from each {source's number, edge} of `seeds`. Edges weaker than their source go to `weakEdges`, unless
 * that is 0. `arena` is a list of the edges outside the spanning tree, as {source's number, target}, and the
 * stack of edges yet to try grows down from its end. Returns the last number, or -1 if the two meet.
 */
export function searchDepthFirst(
  seeds: usize,
  states: usize,
  numberedBefore: u32,
  weakEdges: usize,
  arena: usize,
  arenaEdges: u32,
): i32 {
  const stackEnd = arena + (arenaEdges << 3);
  let cross = pairAt(arena, load<u32>(arena)),
    stack = stackEnd - stackBytes;
  let last = numberedBefore + numbered,
    warm: u32 = 0;

  for (let step: u32 = 0; step < STEPS_PER_CALL; step++) {
    if (stack == stackEnd) {
      if (nextSeed == load<u32>(seeds)) {
        finish();
        break;
      }
      const seed = pairAt(seeds, nextSeed++),
        edge = load<u32>(seed, 4);
      if ((getByte(states, edge & OBJECT) & STRENGTH) != strengthOfEdge(edge)) continue;
      stack -= 8;
      store<u32>(stack, load<u32>(seed));
      store<u32>(stack, edge & OBJECT, 4);
    }
    const entry = load<u64>(stack),
      object = <u32>(entry >> 32),
      own = getByte(states, object);
    stack += 8;
    // What lies deep in the stack was pushed long ago, and has left the cache since.
    if (stackEnd - stack > 64) {
      const coming = load<u32>(stack, 60);
      warm += getByte(states, coming) + get(firstEdgeByObject, coming) + get(edges, guessFirstEdge(coming));
    }

    const first = get(firstEdgeByObject, object);
    if (own & VISITED) {
      store<u64>(cross, entry);
      cross += 8;
      if (stack - cross >= 32) continue;
    }
    let i = get(firstEdgeByObject, object + 1);
    if ((stack - cross) >> 3 < i - first + 4) {
      finish();
      return -1;
    }
    const strength = own & STRENGTH,
      shape = get(shapeByObject, object);
    setByte(states, object, own | VISITED);
    set(objectByNumber, ++last, object);
    set(parentByNumber, last, <u32>entry);
    set(shapeByNumber, last, shape);

    for (let edge = get(classObjectByShape, shape); ;) {
      // An edge is written to both lists, and kept by moving a cursor: a branch here would be a coin toss.
      const target = edge & OBJECT,
        state = getByte(states, target),
        pair = ((<u64>target) << 32) | last;
      const bytes = (<u32>((state & (STRENGTH | ROOT)) == max(strength, strengthOfEdge(edge)))) << 3;
      const crossBytes = bytes & (state >> 4);
      store<u64>(cross, pair);
      store<u64>(stack - 8, pair);
      cross += crossBytes;
      stack -= bytes - crossBytes;
      if (i == first) break;

      edge = get(edges, --i);
      warm += get(firstEdgeByObject, edge & OBJECT) + get(edges, guessFirstEdge(edge & OBJECT));
      if (edge & (STRENGTH << STRENGTH_SHIFT) && weakEdges && strengthOfEdge(edge) != MISSING) {
        store<u64>(pairAt(weakEdges, load<u32>(weakEdges)), ((<u64>edge) << 32) | last);
        store<u32>(weakEdges, load<u32>(weakEdges) + 1);
      }
    }
  }

  keep(warm);
  store<u32>(arena, ((cross - arena) >> 3) - 1);
  stackBytes = <u32>(stackEnd - stack);
  numbered = last - numberedBefore;
  return last;
}

let nextLate: u32 = 0;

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
