// The chain search, which also finds each object's strength. It is breadth first, in rounds: strongest paths
// first, and within a strength the best tier first. A round follows the edges that keep a path as good as it
// is, and postpones the others; their round takes them up at the depth where they were found.
import {
  classObjectByShape,
  edges,
  firstEdgeByObject,
  flagsByObject,
  holderByShared,
  LAST_RESORT,
  OBJECT,
  PHANTOM,
  shapeByObject,
  sharedWords,
  strengthOfEdge,
  UNREACHABLE,
} from '../columns';
import { finish, keep } from '../job';
import { bitAt, rankAt } from '../link/rank-bitmap';
import { add, get, getByte, hasBit, set, setBit, setByte } from '../memory';

const QUEUE_FULL: i32 = -1;
const POSTPONED_FULL: i32 = -2;
const TIERS: u32 = 3;
const ROUNDS: u32 = (PHANTOM + 1) * TIERS;
/** Objects are taken a batch at a time, so that their cache misses overlap. */
const BATCH: u32 = 256;
const OBJECTS_PER_CALL: u32 = 65_536;

/** A byte for each edge with its tier, or 0 to go by `LAST_RESORT` alone. Tiers past the last are never taken. */
export let tierByEdge: usize = 0;
/** `LAST_RESORT` or 0, for the implied edge from an object to its class. */
export let classEdgePriority: u32 = 0;
export let visitedBits: usize = 0;
/** Pairs of an object and its holder. */
export let chainQueue: usize = 0;
/** The most that a `u32` holds, if the queue has room for every object. */
export let queueRoom: u32 = 0;
/** The last round, plus one, in which an object of the shape was met. Only the first can matter to its class. */
export let roundByShape: usize = 0;
/** Rows of {depth, source, target, round}. The roots are its first run, and each round adds a run, by depth. */
export let postponed: usize = 0;
export let postponedCount: u32 = 0;
export let mostPostponed: u32 = 0;
/** Zeroed, for the runs' starts and cursors and for a batch. */
export let chainScratch: usize = 0;

const RUN_CURSORS_AT: u32 = 128;
const RANGES_AT: u32 = 256;
const SHAPES_AT: u32 = RANGES_AT + 8 * BATCH;

let round: u32 = 0;
let started = false;
let depth: u32 = 0;
let nextSeedDepth: u32 = 0;
let head: u32 = 0;
let tail: u32 = 0;
let depthEnd: u32 = 0;
let reached: u32 = 0;
let overflowed: i32 = 0;

function overflow(list: i32): void {
  overflowed = list;
  finish();
}


@inline function enter(target: u32, source: u32): void {
  if (tail == queueRoom) return overflow(QUEUE_FULL);
  setBit(visitedBits, target);
  store<u64>(chainQueue + (tail++ << 3), ((<u64>source) << 32) | target);
}

/** The slow way through an edge, for one that may have to wait. */
function offer(source: u32, edge: u32, edgeTier: u32): void {
  const target = edge & OBJECT,
    strength = max(round / TIERS, strengthOfEdge(edge));
  const tier = max(max(round % TIERS, edgeTier), edge & LAST_RESORT ? TIERS - 1 : 0);
  if (hasBit(visitedBits, target) || tier >= TIERS || strength > PHANTOM) return;
  const due = strength * TIERS + tier;
  if (due == round) return enter(target, source);
  if (postponedCount == mostPostponed) return overflow(POSTPONED_FULL);
  v128.store(postponed + (postponedCount++ << 4), i32x4(depth, source, target, due));
}

/** Enters this round's postponed edges of the current depth, and notes the depth of the next. */
function takeUpPostponed(): void {
  nextSeedDepth = u32.MAX_VALUE;
  for (let run: u32 = 0; run <= round; run++) {
    let i = get(chainScratch + RUN_CURSORS_AT, run);
    for (const end = get(chainScratch, run + 1); i < end; i++) {
      const row = postponed + (i << 4);
      if (load<u32>(row, 12) != round || hasBit(visitedBits, load<u32>(row, 8))) continue;
      if (load<u32>(row) > depth) {
        nextSeedDepth = min(nextSeedDepth, load<u32>(row));
        break;
      }
      enter(load<u32>(row, 8), load<u32>(row, 4));
    }
    set(chainScratch + RUN_CURSORS_AT, run, i);
  }
}

/** False once there is nothing left in any round. */
function goDeeper(): bool {
  // Moving the queue back keeps the search within memory that it has already touched.
  if (head > OBJECTS_PER_CALL) {
    memory.copy(chainQueue, chainQueue + (head << 3), (tail - head) << 3);
    tail -= head;
    head = 0;
  }
  if (depth == nextSeedDepth && started) takeUpPostponed();
  while (head == tail) {
    if (!started || nextSeedDepth == u32.MAX_VALUE) {
      if (started && ++round == ROUNDS) return false;
      started = true;
      set(chainScratch, round + 1, postponedCount);
      memory.copy(chainScratch + RUN_CURSORS_AT, chainScratch, RUN_CURSORS_AT);
      nextSeedDepth = 0;
    }
    depth = nextSeedDepth;
    takeUpPostponed();
  }
  depthEnd = tail;
  depth++;
  return true;
}

/** Records who holds each object of the batch, and starts loading what `expand` will read. */
@inline function settle(batch: usize, count: u32): void {
  const scratch = chainScratch;
  const firsts = firstEdgeByObject,
    shapes = shapeByObject,
    targets = edges,
    shared = sharedWords,
    holders = holderByShared;
  let warm: u32 = 0;
  for (let k: u32 = 0; k < count; k++) {
    const object = load<u32>(batch + (k << 3));
    store<u64>(scratch + (k << 3), load<u64>(firsts + (object << 2)), RANGES_AT);
    set(scratch + SHAPES_AT, k, get(shapes, object));
  }
  for (let k: u32 = 0; k < count; k++) warm += get(targets, load<u32>(scratch + (k << 3), RANGES_AT));
  for (let k: u32 = 0; k < count; k++) {
    const object = load<u32>(batch + (k << 3)),
      holder = holders + (rankAt(shared, object) << 2);
    store<u32>(
      select<usize>(holder, scratch + SHAPES_AT + 4 * BATCH, bitAt(shared, object)),
      load<u32>(batch + (k << 3), 4),
    );
  }
  if (round >= TIERS)
    for (let k: u32 = 0; k < count; k++) setByte(flagsByObject, load<u32>(batch + (k << 3)), round / TIERS);
  keep(warm);
}


@inline function expand(batch: usize, count: u32): void {
  const scratch = chainScratch,
    visited = visitedBits,
    queue = chainQueue,
    tiers = tierByEdge,
    targets = edges;
  let end = tail;
  for (let k: u32 = 0; k < count; k++) {
    const source = load<u32>(batch + (k << 3)),
      shape = get(scratch + SHAPES_AT, k);
    const lastEdge = load<u32>(scratch + (k << 3), RANGES_AT + 4);
    let i = load<u32>(scratch + (k << 3), RANGES_AT);
    if (lastEdge - i > queueRoom - end) return overflow(QUEUE_FULL);
    for (; i < lastEdge; i++) {
      const edge = get(targets, i),
        tier = tiers ? getByte(tiers, i) : 0;
      if ((edge & ~OBJECT) | tier) {
        tail = end;
        offer(source, edge, tier);
        end = tail;
        continue;
      }
      // Whether the target is new is a coin toss, so it is queued either way and kept by moving the end.
      const bits = get(visited, edge >> 5),
        bit = 1 << (edge & 31);
      set(visited, edge >> 5, bits | bit);
      store<u64>(queue + (end << 3), ((<u64>source) << 32) | edge);
      end += <u32>((bits & bit) == 0);
    }
    if (getByte(roundByShape, shape) != round + 1) {
      setByte(roundByShape, shape, round + 1);
      tail = end;
      offer(source, get(classObjectByShape, shape) | classEdgePriority, 0);
      end = tail;
    }
  }
  tail = end;
}

/** `flagsByObject` starts out strong. Returns how many objects were reached, or which list was too short. */
export function searchChains(): i32 {
  for (const stop = reached + OBJECTS_PER_CALL; reached < stop && !overflowed;) {
    if (head == depthEnd && !goDeeper()) {
      finish();
      break;
    }
    const count = min(depthEnd - head, BATCH),
      batch = chainQueue + (head << 3);
    settle(batch, count);
    expand(batch, count);
    head += count;
    reached += count;
  }
  return overflowed ? overflowed : reached;
}

/** Over the words of `visitedBits`. `blockedBits` may be 0. */
export function flagUnreachable(from: u32, to: u32, objectCount: u32, blockedBits: usize): void {
  for (let word = from; word < to; word++) {
    for (
      let bits = ~get(visitedBits, word) | (blockedBits ? get(blockedBits, word) : 0);
      bits;
      bits &= bits - 1
    ) {
      const object = (word << 5) + ctz(bits);
      if (object < objectCount) setByte(flagsByObject, object, UNREACHABLE);
    }
  }
}

/** `counts` has eight entries for each shape, one for each strength. */
export function countByShapeAndStrength(from: u32, to: u32, counts: usize): void {
  for (let object = from; object < to; object++) {
    add(counts, (get(shapeByObject, object) << 3) | (getByte(flagsByObject, object) & 7), 1);
  }
}
