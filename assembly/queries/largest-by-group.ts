// Keeps the few largest objects of every group in one pass. Each group has a heap with its least member on top.
import { bytesByShape, rankByObject, retainedAt, shapeByObject } from '../columns';
import { get, getDouble, NONE, set } from '../memory';


@inline function setDouble(column: usize, i: u32, value: f64): void {
  store<f64>(column + (i << 3), value);
}

/** Of equal sizes, the higher address is the lesser. */
@inline function isLess(bytes: f64, object: u32, otherBytes: f64, other: u32): bool {
  return bytes < otherBytes || (bytes == otherBytes && object > other);
}

function replaceLeast(objects: usize, sizes: usize, count: u32, object: u32, bytes: f64): void {
  let place: u32 = 0;
  for (let child: u32 = 1; child < count; child = 2 * place + 1) {
    const next = child + 1;
    if (
      next < count &&
      isLess(getDouble(sizes, next), get(objects, next), getDouble(sizes, child), get(objects, child))
    )
      child = next;
    if (!isLess(getDouble(sizes, child), get(objects, child), bytes, object)) break;
    set(objects, place, get(objects, child));
    setDouble(sizes, place, getDouble(sizes, child));
    place = child;
  }
  set(objects, place, object);
  setDouble(sizes, place, bytes);
}

/**
 * A class's reachable objects are group `2 * class`, and its garbage is the next. A group's heap is the places from
 * `firstByGroup[group]` to the next group's, in `objects` and `sizes`. Sizes start below zero.
 */
export function keepLargestByGroup(
  from: u32,
  to: u32,
  classByShape: usize,
  firstByGroup: usize,
  objects: usize,
  sizes: usize,
  hasHigh: bool,
): void {
  for (let object = from; object < to; object++) {
    const shape = get(shapeByObject, object);
    const rank = get(rankByObject, object);
    const group = 2 * get(classByShape, shape) + <u32>(rank == NONE);
    const bytes = rank == NONE ? getDouble(bytesByShape, shape) : retainedAt(rank, hasHigh);
    const first = get(firstByGroup, group);
    if (bytes <= getDouble(sizes, first)) continue;
    const count = get(firstByGroup, group + 1) - first;
    if (count) replaceLeast(objects + (first << 2), sizes + (first << 3), count, object, bytes);
  }
}
