// Finds each object's strength: the weakest edge on its best path.
//
// The work list holds groups of 32 neighbouring objects instead of objects. A group gathers pending members
// while it waits, so the columns are read nearly in order, and the list needs only a bit per object.
import {
  classObjectByShape,
  edges,
  firstEdgeByObject,
  flagsByObject,
  MISSING,
  OBJECT,
  PHANTOM,
  shapeByObject,
  strengthOfEdge,
} from '../columns';
import { finish, keep } from '../job';
import { add, get, getByte, set, setByte } from '../memory';

const OBJECTS_PER_CALL: u32 = 65_536;

let strength: u32 = 0;
let seeded = false;
let seedCount: u32 = 0;
let queueHead: u32 = 0;
let queueTail: u32 = 0;
let marked: u32 = 0;

/** A group is {reached bits, pending bits}. Queues it if this is its first pending member. */
@inline function reach(object: u32, groups: usize, queue: usize, queueMask: u32, tail: u32): u32 {
  const group = groups + ((object >> 5) << 3);
  const reached = load<u32>(group),
    pending = load<u32>(group, 4);
  const fresh = (1 << (object & 31)) & ~reached;
  store<u32>(group, reached | fresh);
  store<u32>(group, pending | fresh, 4);
  set(queue, tail & queueMask, object >> 5);
  return tail + ((<u32>(fresh != 0)) & (<u32>(pending == 0)));
}


@inline function firstPendingOf(groups: usize, number: u32): u32 {
  return (number << 5) + (ctz(load<u32>(groups + (number << 3), 4)) & 31);
}

/**
 * Writes the strength of each object it reaches to `flagsByObject`. `seeds` starts with the roots, as edges,
 * and has room for every weak edge. An object that starts out reached in `groups` is never entered.
 */
export function markStrengths(
  groups: usize,
  queue: usize,
  queueMask: u32,
  seeds: usize,
  rootCount: u32,
): u32 {
  let head = queueHead,
    tail = queueTail,
    count = marked;
  const level = strength;
  if (!seeded) {
    seeded = true;
    if (level == 0) seedCount = rootCount;
    for (let i: u32 = 0; i < seedCount; i++) {
      if (strengthOfEdge(get(seeds, i)) == level)
        tail = reach(get(seeds, i) & OBJECT, groups, queue, queueMask, tail);
    }
  }

  let warm: u32 = 0;
  for (const stop = count + OBJECTS_PER_CALL; head != tail && count < stop; head++) {
    if (tail - head > 12) {
      const far = firstPendingOf(groups, get(queue, (head + 12) & queueMask));
      const near = firstPendingOf(groups, get(queue, (head + 6) & queueMask));
      warm +=
        get(firstEdgeByObject, far) + get(shapeByObject, far) + get(edges, get(firstEdgeByObject, near));
    }
    const number = get(queue, head & queueMask),
      group = groups + (number << 3);
    // The bit is cleared last, so that the group is not queued again while it is being worked on.
    for (let pending = load<u32>(group, 4); pending; count++) {
      const bit = ctz(pending),
        object = (number << 5) + bit;
      setByte(flagsByObject, object, level);
      const classObject = get(classObjectByShape, get(shapeByObject, object));
      if (((load<u32>(groups + ((classObject >> 5) << 3)) >> (classObject & 31)) & 1) == 0) {
        tail = reach(classObject, groups, queue, queueMask, tail);
      }
      for (let i = get(firstEdgeByObject, object), end = get(firstEdgeByObject, object + 1); i < end; i++) {
        const edge = get(edges, i);
        if (strengthOfEdge(edge) <= level) tail = reach(edge & OBJECT, groups, queue, queueMask, tail);
        else if (strengthOfEdge(edge) != MISSING) set(seeds, seedCount++, edge);
      }
      pending = load<u32>(group, 4) & ~(1 << bit);
      store<u32>(group, pending, 4);
    }
  }
  keep(warm);

  if (head == tail) {
    seeded = false;
    if (strength++ == PHANTOM) finish();
  }
  queueHead = head;
  queueTail = tail;
  return (marked = count);
}

/** `counts` has eight entries for each shape, one for each strength. */
export function countByShapeAndStrength(from: u32, to: u32, counts: usize): void {
  for (let object = from; object < to; object++) {
    add(counts, (get(shapeByObject, object) << 3) | (getByte(flagsByObject, object) & 7), 1);
  }
}
