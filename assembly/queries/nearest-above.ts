// Gives every object the answer of the nearest object above it that has one: the field that holds it, or the
// dominator that is worth naming. Objects first point at the step above, and the pointers are then resolved.
import {
  bytesByShape,
  dominatorByShared,
  edges,
  firstEdgeByObject,
  holderByShared,
  MANY_FIELDS,
  OBJECT,
  objectByRank,
  retainedAt,
  shapeByObject,
  slotByEdge,
  stepUp,
  strengthOf,
  subtreeSizeByRank,
  UNREACHABLE,
} from '../columns';
import { keep } from '../job';
import { addDouble, get, getByte, getDouble, hasBit, NONE, set, setBit } from '../memory';

/** Over an object's number: the answer is whatever that object's turns out to be. */
const SAME_AS: u32 = 0x80000000;

/** As `src/analyses/holders/holder-keys.ts` has them. */
const NO_HOLDER: u32 = 0;
const GC_ROOT: u32 = 1;
export const CLASSES: u32 = 2;
const LOADERS: u32 = 3;
const LOCAL: u32 = 4;
/** In `firstKeyByShape`, marks a class object. */
const IS_CLASS: u32 = 0x80000000;


@inline function keyOfEdge(holder: u32, object: u32, firstKey: u32): u32 {
  let pastMany: u32 = 0;
  for (let i = get(firstEdgeByObject, holder), end = get(firstEdgeByObject, holder + 1); i < end; i++) {
    const slot = getByte(slotByEdge, i);
    if (slot > MANY_FIELDS) break;
    if ((get(edges, i) & OBJECT) == object) return (firstKey & ~IS_CLASS) + slot + pastMany;
    pastMany += <u32>(slot == MANY_FIELDS);
  }
  return firstKey & IS_CLASS ? LOADERS : LOCAL;
}

/** `firstKeyByShape` is 0 for the insides of collections, which pass their own holder on. */
export function startHolderKeys(from: u32, to: u32, firstKeyByShape: usize, answers: usize): void {
  // Object 0 stands in for a missing holder, so that the loops that warm the cache need no branch.
  for (let object = from; object < to; object++) {
    const holder = strengthOf(object) == UNREACHABLE ? NONE : stepUp(holderByShared, object);
    set(answers, object, holder == NONE ? 0 : holder);
  }
  let warm: u32 = 0;
  for (let object = from; object < to; object++) warm += get(shapeByObject, get(answers, object));
  for (let object = from; object < to; object++) warm += get(firstEdgeByObject, get(answers, object));
  for (let object = from; object < to; object++) {
    const first = get(firstEdgeByObject, get(answers, object));
    warm += get(edges, first) + getByte(slotByEdge, first);
  }
  keep(warm);
  for (let object = from; object < to; object++) {
    const holder = get(answers, object);
    const firstKey = get(firstKeyByShape, get(shapeByObject, holder));
    let answer = SAME_AS | holder;
    if (get(firstKeyByShape, get(shapeByObject, object)) & IS_CLASS) answer = CLASSES;
    else if (holder == 0) answer = strengthOf(object) == UNREACHABLE ? NO_HOLDER : GC_ROOT;
    else if (firstKey) answer = keyOfEdge(holder, object, firstKey);
    set(answers, object, answer);
  }
}

/** The answer is the dominator's number plus one, or 0 when all of them are skipped. */
export function startKeepers(from: u32, to: u32, skippedByShape: usize, answers: usize): void {
  let warm: u32 = 0;
  for (let object = from; object < to; object++) {
    set(answers, object, strengthOf(object) == UNREACHABLE ? 0 : stepUp(dominatorByShared, object) + 1);
  }
  for (let object = from; object < to; object++) warm += get(shapeByObject, max(get(answers, object), 1) - 1);
  keep(warm);
  for (let object = from; object < to; object++) {
    const above = get(answers, object);
    if (above && getByte(skippedByShape, get(shapeByObject, above - 1))) {
      set(answers, object, SAME_AS | (above - 1));
    }
  }
}

/** Lanes may write one entry at once: whatever either writes is further up the same path. */
export function resolveAnswers(from: u32, to: u32, answers: usize): void {
  for (let round = 0; round < 2; round++) {
    for (let object = from; object < to; object++) {
      const answer = get(answers, object);
      set(answers, object, get(answers, select<u32>(answer & OBJECT, object, answer >= SAME_AS)));
    }
  }
  for (let object = from; object < to; object++) {
    let answer = get(answers, object);
    if (answer < SAME_AS) continue;
    while (answer >= SAME_AS) answer = get(answers, answer & OBJECT);
    // Settling the whole path keeps a list of millions linear.
    for (let at = object, next = get(answers, at); next >= SAME_AS; next = get(answers, at)) {
      set(answers, at, answer);
      at = next & OBJECT;
    }
  }
}

/** Five doubles for each group: keepers, objects, shallow bytes, retained bytes and the rank of the largest object. */
const SUMS: u32 = 5;

/** Sums the wanted objects by their keeper's group. Group 0 is for those that have none. */
export function sumByKeeper(
  from: u32,
  to: u32,
  wantedByShape: usize,
  keepers: usize,
  groupByShape: usize,
  seenKeepers: usize,
  coveredUntilByGroup: usize,
  sums: usize,
  hasHigh: bool,
): void {
  let warm: u32 = 0;
  for (let rank = max(from, 1); rank < to; rank++) warm += get(shapeByObject, get(objectByRank, rank));
  keep(warm);
  for (let rank = max(from, 1); rank < to; rank++) {
    const object = get(objectByRank, rank),
      shape = get(shapeByObject, object);
    if (!getByte(wantedByShape, shape)) continue;
    const keeper = get(keepers, object);
    const group = keeper ? get(groupByShape, get(shapeByObject, keeper - 1)) : 0;
    const row = group * SUMS;
    if (keeper && !hasBit(seenKeepers, keeper)) {
      setBit(seenKeepers, keeper);
      addDouble(sums, row, 1);
    }
    addDouble(sums, row + 1, 1);
    addDouble(sums, row + 2, getDouble(bytesByShape, shape));
    if (rank < get(coveredUntilByGroup, group)) continue;
    set(coveredUntilByGroup, group, rank + get(subtreeSizeByRank, rank));
    const bytes = retainedAt(rank, hasHigh),
      largest = <u32>getDouble(sums, row + 4);
    addDouble(sums, row + 3, bytes);
    if (!largest || bytes > retainedAt(largest, hasHigh)) store<f64>(sums + ((row + 4) << 3), rank);
  }
}
