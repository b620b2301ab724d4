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
  shapeByObject,
  STRENGTH,
  STRENGTH_SHIFT,
  strengthOfEdge,
} from '../columns';
import { finish, keep, laneScratch } from '../job';
import { get, getByte, set } from '../memory';

/** An object's state is two bits, so that those of millions of objects stay in the processor's cache. */
const VISITED: u32 = 1;
const ROOT: u32 = 2;
const STEPS_PER_CALL: u32 = 65_536;
/** A long array's edges go on the stack this many at a time, above two entries that say where to go on. */
const EDGES_AT_ONCE: u32 = 256;
const CONTINUATION: u32 = 0x80000000;
const SIGNPOST_BITS: u32 = 6;
const WARM_STACK_BYTES: u32 = 1024;

export let objectByNumber: usize = 0;
export let parentByNumber: usize = 0;
export let shapeByNumber: usize = 0;
/** Every 64th entry of `firstEdgeByObject`, which is small enough to stay in the cache. */
export let signposts: usize = 0;

/** Lists of pairs start with their length. */
@inline function pairAt(list: usize, i: u32): usize {
  return list + 8 + (i << 3);
}

/** In the lowest two bits. */
@inline function stateOf(states: usize, object: u32): u32 {
  return get(states, object >> 4) >> (object << 1);
}


@inline function mark(states: usize, object: u32, state: u32): void {
  set(states, object >> 4, get(states, object >> 4) | (state << (object << 1)));
}

export function markRoots(from: u32, to: u32, seeds: usize, states: usize): void {
  for (let i = from; i < to; i++) mark(states, load<u32>(pairAt(seeds, i), 4) & OBJECT, ROOT);
}

export function placeSignposts(from: u32, to: u32, objectCount: u32): void {
  for (let i = from; i < to; i++)
    set(signposts, i, get(firstEdgeByObject, min(i << SIGNPOST_BITS, objectCount)));
}

/** About where the object's edges are. Loading there saves waiting for one cache miss to start the next. */
@inline function guessFirstEdge(posts: usize, object: u32): u32 {
  const before = get(posts, object >> SIGNPOST_BITS),
    after = get(posts, (object >> SIGNPOST_BITS) + 1);
  return before + (((after - before) * (object & ((1 << SIGNPOST_BITS) - 1))) >> SIGNPOST_BITS);
}

/** Loads what the search will need of these stack entries, in steps whose cache misses overlap. */
function warmUp(from: usize, to: usize, states: usize): u32 {
  const firsts = firstEdgeByObject,
    targets = edges,
    shapes = shapeByObject,
    list = laneScratch;
  let count: u32 = 0,
    warm: u32 = 0;
  for (let entry = from; entry < to; entry += 8) {
    const object = load<u32>(entry) & CONTINUATION ? 0 : load<u32>(entry, 4);
    set(list, count, object);
    count += ~stateOf(states, object) & VISITED;
  }
  for (let k: u32 = 0; k < count; k++) warm += get(firsts, get(list, k)) + get(shapes, get(list, k));
  for (let k: u32 = 0; k < count; k++) warm += get(targets, get(firsts, get(list, k)));
  return warm;
}

function overflow(): i32 {
  finish();
  return -1;
}

/** Places in `progress`, which lasts from one job to the next. */
const LAST_NUMBER: u32 = 0;
const NEXT_SEED: u32 = 1;
const STACK_BYTES: u32 = 2;

/**
 * Starts from each {source's number, edge} of `seeds`. The first search has no `strengths`, and lists the
 * weaker edges in `weakEdges`. `arena` is a list of the edges outside the spanning tree, as {source's number, target}, and the
 * stack of edges yet to try grows down from its end. Returns the last number, or -1 if the two meet.
 * The columns by number hold `windowStart..windowEnd`, and the job ends early when they are full.
 */
export function searchDepthFirst(
  seeds: usize,
  states: usize,
  strengths: usize,
  progress: usize,
  windowStart: u32,
  windowEnd: u32,
  weakEdges: usize,
  arena: usize,
  arenaEdges: u32,
): i32 {
  const firsts = firstEdgeByObject,
    targets = edges,
    shapes = shapeByObject,
    posts = signposts;
  const stackEnd = arena + (arenaEdges << 3);
  let cross = pairAt(arena, load<u32>(arena)),
    stack = stackEnd - get(progress, STACK_BYTES);
  let last = get(progress, LAST_NUMBER),
    nextSeed = get(progress, NEXT_SEED),
    warm: u32 = 0;
  // The stack's entries from here down were pushed so long ago that they may have left the cache.
  let cold = stack;

  for (let step: u32 = 0; step < STEPS_PER_CALL; step++) {
    if (last + 1 == windowEnd || (stack == stackEnd && nextSeed == load<u32>(seeds))) {
      finish();
      break;
    }
    if (stack == stackEnd) {
      const seed = pairAt(seeds, nextSeed++),
        edge = load<u32>(seed, 4);
      if (strengths && getByte(strengths, edge & OBJECT) != strengthOfEdge(edge)) continue;
      if (stack - cross < 16) return overflow();
      stack -= 8;
      store<u32>(stack, load<u32>(seed));
      store<u32>(stack, edge & OBJECT, 4);
    }
    cold = min(cold, stack + WARM_STACK_BYTES);
    if (stack >= cold) {
      cold = min(stack + WARM_STACK_BYTES / 2, stackEnd);
      warm += warmUp(stack, cold, states);
    }

    const entry = load<u64>(stack);
    stack += 8;
    let source: u32 = 0,
      object = <u32>(entry >> 32),
      first: u32 = 0,
      edge: u32 = 0;
    if ((<u32>entry) & CONTINUATION) {
      source = (<u32>entry) & OBJECT;
      first = object;
      edge = MISSING << STRENGTH_SHIFT;
      object = load<u32>(stack, 4);
      stack += 8;
    } else {
      if (stateOf(states, object) & VISITED) {
        store<u64>(cross, entry);
        cross += 8;
        continue;
      }
      warm += get(targets, guessFirstEdge(posts, object));
      const shape = get(shapes, object);
      source = ++last;
      first = get(firsts, object);
      edge = get(classObjectByShape, shape);
      mark(states, object, VISITED);
      set(objectByNumber, source - windowStart, object);
      set(parentByNumber, source - windowStart, <u32>entry);
      set(shapeByNumber, source - windowStart, shape);
    }

    const strength = strengths ? getByte(strengths, object) : 0;
    let i = get(firsts, object + 1);
    if ((stack - cross) >> 3 < EDGES_AT_ONCE + 8) return overflow();
    if (i - first > EDGES_AT_ONCE) {
      i = first + EDGES_AT_ONCE;
      stack -= 16;
      v128.store(stack, i32x4(source | CONTINUATION, i, CONTINUATION, object));
      cold = 0;
    }
    while (true) {
      // An edge is written to both lists, and kept by moving a cursor: a branch here would be a coin toss.
      const target = edge & OBJECT,
        state = stateOf(states, target),
        pair = ((<u64>target) << 32) | source;
      const retains = strengths
        ? getByte(strengths, target) == max(strength, strengthOfEdge(edge))
        : ((state & ROOT) | strengthOfEdge(edge)) == 0;
      const bytes = (<u32>retains) << 3,
        crossBytes = bytes & (state << 3);
      store<u64>(cross, pair);
      store<u64>(stack - 8, pair);
      cross += crossBytes;
      stack -= bytes - crossBytes;
      if (i == first) break;

      edge = get(targets, --i);
      if (edge & (STRENGTH << STRENGTH_SHIFT) && weakEdges && strengthOfEdge(edge) != MISSING) {
        store<u64>(pairAt(weakEdges, load<u32>(weakEdges)), ((<u64>edge) << 32) | source);
        store<u32>(weakEdges, load<u32>(weakEdges) + 1);
      }
    }
  }

  keep(warm);
  store<u32>(arena, ((cross - arena) >> 3) - 1);
  set(progress, LAST_NUMBER, last);
  set(progress, NEXT_SEED, nextSeed);
  set(progress, STACK_BYTES, <u32>(stackEnd - stack));
  return last;
}
