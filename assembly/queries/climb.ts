// A breadth-first search up the references that retain. It hands the objects in `stopBits` back to the host,
// which decides how to go on from them. What a search has seen stays seen, unless the host forgets it.
import {
  edgeCounts,
  firstReferrerByShared,
  flagsByObject,
  OBJECT,
  objectByRank,
  referrerByObject,
  referrers,
  shapeByObject,
  SHARED_PLACE,
  strengthOf,
  STRONG,
  subtreeSizeByRank,
  bytesByShape,
} from '../columns';
import { keep } from '../job';
import { get, getByte, getDouble, hasBit, NONE, set, setBit } from '../memory';

const EXHAUSTED: i32 = -1;
const PAUSED: i32 = -2;
const OBJECTS_PER_CALL: u32 = 65_536;
const BATCH: u32 = 32;

export let seenBits: usize = 0;
export let stopBits: usize = 0;
/** Pairs of an object and the place of the one that it was reached from. */
export let climbQueue: usize = 0;
/** Each that is still unseen starts a search, once the one before has run out. */
export let climbStarts: usize = 0;
export let climbStartCount: u32 = 0;

let head: u32 = 0;
let tail: u32 = 0;
let start: u32 = 0;

export function climbTo(object: u32, from: u32): void {
  if (hasBit(seenBits, object)) return;
  setBit(seenBits, object);
  store<u64>(climbQueue + (tail++ << 3), ((<u64>from) << 32) | object);
}

export function climbPast(place: u32): void {
  const object = get(climbQueue, place << 1);
  const referrer = get(referrerByObject, object);
  if (referrer == NONE) return;
  if (!(referrer & SHARED_PLACE)) return climbTo(referrer, place);
  const end = get(firstReferrerByShared, (referrer & OBJECT) + 1);
  for (let i = get(firstReferrerByShared, referrer & OBJECT); i < end; i++) {
    const edge = get(referrers, i),
      source = edge & OBJECT;
    if (!hasBit(seenBits, source) && edgeCounts(source, edge, object)) climbTo(source, place);
  }
}

/** Starts loading what `climbPast` will read for a batch, so that the cache misses overlap. */
function warmUp(): void {
  let warm: u32 = 0;
  for (let place = head; place < head + BATCH; place++)
    warm += get(referrerByObject, get(climbQueue, place << 1));
  for (let place = head; place < head + BATCH; place++) {
    const object = get(climbQueue, place << 1),
      referrer = get(referrerByObject, object);
    if (referrer == NONE || !(referrer & SHARED_PLACE)) continue;
    const first = get(firstReferrerByShared, referrer & OBJECT);
    warm += strengthOf(object) + get(referrers, max(first, 1) - 1);
  }
  keep(warm);
}

/** Returns the place of an object to stop at. */
export function climb(): i32 {
  for (let left = OBJECTS_PER_CALL; left > 0; left--) {
    if (head == tail) {
      if (start == climbStartCount) return EXHAUSTED;
      head = tail = 0;
      climbTo(get(climbStarts, start++), NONE);
      continue;
    }
    if (head % BATCH == 0 && tail - head >= BATCH) warmUp();
    const place = head++;
    if (hasBit(stopBits, get(climbQueue, place << 1))) return place;
    climbPast(place);
  }
  return PAUSED;
}

/** Forgets the current search, so that it starts again. */
export function restartClimb(): void {
  for (let place: u32 = 0; place < tail; place++) {
    const object = get(climbQueue, place << 1);
    set(seenBits, object >> 5, get(seenBits, object >> 5) & ~(1 << (object & 31)));
  }
  head = tail = 0;
  start--;
}

let nextRank: u32 = 1;
let listed: u32 = 0;

/** Over the ranks: the strongly held objects of the wanted shapes that no other of them dominates. Returns how many. */
export function listOutermost(from: u32, to: u32, wantedByShape: usize, objects: usize): u32 {
  const before = listed;
  let rank = max(from, nextRank);
  while (rank < to) {
    const object = get(objectByRank, rank);
    if (getByte(wantedByShape, get(shapeByObject, object)) && strengthOf(object) == STRONG) {
      set(objects, listed++, object);
      rank += get(subtreeSizeByRank, rank);
    } else rank++;
  }
  nextRank = rank;
  return listed - before;
}

/** The bytes of the objects whose strength is not the same in `otherFlags`. */
export function sumWeakened(from: u32, to: u32, otherFlags: usize): f64 {
  let bytes: f64 = 0;
  for (let object = from; object < to; object++) {
    if (getByte(otherFlags, object) != getByte(flagsByObject, object))
      bytes += getDouble(bytesByShape, get(shapeByObject, object));
  }
  return bytes;
}
