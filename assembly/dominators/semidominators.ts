// Semi-dominators, as in Lengauer and Tarjan's algorithm, for the joins alone.
import { laneScratch } from '../job';
import { add, get, set } from '../memory';
import { JOIN } from './joins';

const WARM_BLOCK: u32 = 256;
const WARM_HOPS = 3;
/** Numbers are grouped in stretches of this many bits, counted down from the last. A slice lies within one. */
const STRETCH_BITS: u32 = 17;

/** Counts one place down, so that the sums before each place are the lists' ends. */
export function countPredecessors(from: u32, to: u32, crossEdges: usize, byJoin: usize): void {
  for (let i = from + 1; i <= to; i++) add(byJoin, load<u32>(crossEdges + (i << 3), 4) - 1, 1);
}

/**
 * Fills each list from its end, which leaves its start in `byJoin`. Read backwards, a list then has low numbers
 * first, and each walk up the tree soon meets a path that the one before has shortened.
 */
export function placePredecessors(
  from: u32,
  to: u32,
  crossEdges: usize,
  byJoin: usize,
  predecessors: usize,
): void {
  const start = crossEdges + ((from + 1) << 3),
    end = crossEdges + ((to + 1) << 3);
  for (let edge = start; edge < end; edge += 8) {
    const join = load<u32>(edge, 4),
      at = get(byJoin, join) - 1;
    set(byJoin, join, at);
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

let joinsLeft: u32 = 0;
let edgesLeft: u32 = 0;

/**
 * Works down from the last number, and leaves each join's semi-dominator in `byJoin`.
 * A link is {ancestor, least semi-dominator on the way there}, shortened by path halving.
 */
export function findSemidominators(
  from: u32,
  to: u32,
  lastNumber: u32,
  joinCount: u32,
  edgeCount: u32,
  parentByNumber: usize,
  byJoin: usize,
  predecessors: usize,
  links: usize,
): void {
  // The least semi-dominator from here to the end of each stretch. No walk from there can find a lower one.
  const floors = laneScratch + 8 * WARM_BLOCK;
  if ((from & ((1 << STRETCH_BITS) - 1)) == 0) set(floors, from >> STRETCH_BITS, u32.MAX_VALUE);
  let join = from ? joinsLeft : joinCount,
    end = from ? edgesLeft : edgeCount;
  let warmed = end,
    sliceFloor = u32.MAX_VALUE;

  for (let w = lastNumber - from; w > lastNumber - to; w--) {
    const parent = get(parentByNumber, w) & ~JOIN;
    let semi = parent;
    if (get(parentByNumber, w) & JOIN) {
      const first = get(byJoin, join);
      for (let i = end; i > first && semi > 0;) {
        if (i <= warmed) {
          warmed = i - min(i, WARM_BLOCK);
          warmLinks(predecessors + (warmed << 2), i - warmed, links, w);
        }
        let v = get(predecessors, --i);
        semi = min(semi, v);
        const floor = min(sliceFloor, get(floors, (lastNumber - v) >> STRETCH_BITS));
        while (v > w && semi > floor) {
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
      end = first;
      set(byJoin, join--, semi);
    }
    sliceFloor = min(sliceFloor, semi);
    store<u64>(links + (w << 3), ((<u64>semi) << 32) | parent);
  }

  for (let stretch: u32 = 0; stretch <= from >> STRETCH_BITS; stretch++)
    set(floors, stretch, min(get(floors, stretch), sliceFloor));
  joinsLeft = join;
  edgesLeft = end;
}
