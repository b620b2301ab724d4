// Chooses objects by shape, and sorts them by retained size with one counting sort.
import { bytesByShape, rankByObject, retainedAt, retainedByRank, shapeByObject, SIZE_UNIT } from '../columns';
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
@inline function put(object: u32, bucket: u32, places: usize, sorted: usize, room: u32): void {
  const place = get(places, bucket);
  if (sorted) {
    if (place >= room) return;
    set(sorted, place, object);
  }
  set(places, bucket, place + 1);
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

/** As `listByShape`, but only with the reach that is wanted and, if given, a bit in `chosen`. Returns how many it adds. */
export function listWanted(from: u32, to: u32, wantedByShape: usize, chosen: usize, objects: usize): u32 {
  const first = listed;
  listByShape(from, to, wantedByShape, objects);
  let count = first;
  for (let i = first, end = listed; i < end; i++) {
    const object = get(objects, i);
    const reach = get(rankByObject, object) == NONE ? GARBAGE : REACHABLE;
    set(objects, count, object);
    count +=
      (<u32>((getByte(wantedByShape, get(shapeByObject, object)) & reach) != 0)) &
      (chosen ? <u32>hasBit(chosen, object) : 1);
  }
  listed = count;
  return count - first;
}

/** In short loops, so that the cache misses overlap: the second only fetches what the third reads. */
export function bucketListed(from: u32, to: u32, objects: usize, buckets: usize, hasHigh: bool): u32 {
  let touched: u32 = 0;
  for (let i = from; i < to; i++) set(buckets, i, get(rankByObject, get(objects, i)));
  for (let i = from; i < to; i++) {
    const rank = get(buckets, i);
    touched |= get(retainedByRank, select<u32>(0, rank, rank == NONE));
  }
  for (let i = from; i < to; i++) {
    const rank = get(buckets, i);
    const bytes =
      rank == NONE ? getDouble(bytesByShape, get(shapeByObject, get(objects, i))) : retainedAt(rank, hasHigh);
    set(buckets, i, bucketOf(bytes));
  }
  return touched & 1;
}

export function sortListedBySize(
  from: u32,
  to: u32,
  objects: usize,
  buckets: usize,
  places: usize,
  sorted: usize,
  room: u32,
): void {
  for (let i = from; i < to; i++) put(get(objects, i), get(buckets, i), places, sorted, room);
}

/** For every reachable object, which needs no list. */
export function sortReachableBySize(
  from: u32,
  to: u32,
  places: usize,
  sorted: usize,
  room: u32,
  hasHigh: bool,
): void {
  for (let object = from; object < to; object++) {
    const rank = get(rankByObject, object);
    if (rank != NONE) put(object, bucketOf(retainedAt(rank, hasHigh)), places, sorted, room);
  }
}
