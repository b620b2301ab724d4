// Chooses objects by shape, and sorts them by retained size with one counting sort.
import { bytesByShape, objectByRank, rankByObject, retainedAt, shapeByObject, SIZE_UNIT } from '../columns';
import { get, getByte, getDouble, hasBit, NONE, set } from '../memory';

/** The bits of `wantedByShape`. */
const REACHABLE: u32 = 1;
const GARBAGE: u32 = 2;

/** Keeps a size's exponent and its first 12 bits, so sizes below 8,192 units have a bucket each. */
@inline function bucketOf(bytes: f64): u32 {
  const bits = <u32>(reinterpret<u64>(bytes + SIZE_UNIT) >> 40);
  return bits - ((1023 + 3) << 12);
}

/** With no `sorted`, only counts. Otherwise `places` says where each bucket goes on, and what is past `room` is dropped. */
@inline function put(object: u32, bytes: f64, places: usize, sorted: usize, room: u32): void {
  const bucket = bucketOf(bytes);
  const place = get(places, bucket);
  if (sorted) {
    if (place >= room) return;
    set(sorted, place, object);
  }
  set(places, bucket, place + 1);
}

/**
 * `chosen`, if given, has a bit for each object that may be taken. `objects` and `sizes` are scratch for a slice:
 * in three short loops, the first has no branch to mispredict and the second's cache misses overlap.
 */
export function sortWantedBySize(
  from: u32,
  to: u32,
  wantedByShape: usize,
  chosen: usize,
  objects: usize,
  sizes: usize,
  places: usize,
  sorted: usize,
  room: u32,
  hasHigh: bool,
): void {
  let count: u32 = 0;
  for (let object = from; object < to; object++) {
    const reach = get(rankByObject, object) == NONE ? GARBAGE : REACHABLE;
    set(objects, count, object);
    count +=
      (<u32>((getByte(wantedByShape, get(shapeByObject, object)) & reach) != 0)) &
      (chosen ? <u32>hasBit(chosen, object) : 1);
  }
  for (let i: u32 = 0; i < count; i++) {
    const object = get(objects, i);
    const rank = get(rankByObject, object);
    store<f64>(
      sizes + (i << 3),
      rank == NONE ? getDouble(bytesByShape, get(shapeByObject, object)) : retainedAt(rank, hasHigh),
    );
  }
  for (let i: u32 = 0; i < count; i++) put(get(objects, i), getDouble(sizes, i), places, sorted, room);
}

/** For every reachable object, going by rank reads the sizes in order. */
export function sortReachableBySize(
  from: u32,
  to: u32,
  places: usize,
  sorted: usize,
  room: u32,
  hasHigh: bool,
): void {
  for (let rank = max(from, 1); rank < to; rank++) {
    put(sorted ? get(objectByRank, rank) : 0, retainedAt(rank, hasHigh), places, sorted, room);
  }
}

let listed: u32 = 0;

/** In address order, reachable or not. */
export function listByShape(from: u32, to: u32, wantedByShape: usize, objects: usize): void {
  let count = listed;
  for (let object = from; object < to; object++) {
    set(objects, count, object);
    count += <u32>(getByte(wantedByShape, get(shapeByObject, object)) != 0);
  }
  listed = count;
}
