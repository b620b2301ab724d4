// Turns the edges around. `shared` is a rank bitmap of the objects that need a list of referrers.
import {
  edges,
  firstEdgeByObject,
  firstReferrerByShared,
  MISSING,
  OBJECT,
  referrerByObject,
  referrers,
  SHARED_PLACE,
  strengthOfEdge,
} from '../columns';
import { bitAt, rankAt } from '../link/rank-bitmap';
import { add, get, NONE, set } from '../memory';

/** Until its bits are counted, a word's second half says which objects have a referrer at all. */
export function findShared(from: u32, to: u32, shared: usize): void {
  for (let i = from; i < to; i++) {
    const edge = get(edges, i),
      word = shared + (((edge & OBJECT) >> 5) << 3);
    const bit = (<u32>(strengthOfEdge(edge) != MISSING)) << (edge & 31),
      seen = load<u32>(word, 4);
    store<u32>(word, load<u32>(word) | (seen & bit));
    store<u32>(word, seen | bit, 4);
  }
}

let listed: u32 = 0;

/** After `findShared`, before its bits are counted. */
export function listUnreferenced(from: u32, to: u32, shared: usize, objects: usize): u32 {
  const before = listed;
  for (let object = from; object < to; object++)
    if (!bitAt(shared + 4, object)) set(objects, listed++, object);
  return listed - before;
}

export function numberShared(from: u32, to: u32, shared: usize): void {
  for (let object = from; object < to; object++) {
    set(
      referrerByObject,
      object,
      select<u32>(SHARED_PLACE | rankAt(shared, object), NONE, bitAt(shared, object)),
    );
  }
}

/** Counts one place up, so that the running ends that `placeReferrers` keeps there finish as starts. */
export function countReferrers(from: u32, to: u32, shared: usize): void {
  for (let i = from; i < to; i++) {
    const edge = get(edges, i),
      target = edge & OBJECT;
    const counts = bitAt(shared, target) & (<u32>(strengthOfEdge(edge) != MISSING));
    add(firstReferrerByShared, select<u32>(rankAt(shared, target) + 1, 0, counts), counts);
  }
}

export function placeReferrers(from: u32, to: u32, shared: usize): void {
  let i = get(firstEdgeByObject, from);
  for (let source = from; source < to; source++) {
    for (const end = get(firstEdgeByObject, source + 1); i < end; i++) {
      const edge = get(edges, i),
        target = edge & OBJECT;
      if (strengthOfEdge(edge) == MISSING) continue;
      if (bitAt(shared, target)) {
        const place = rankAt(shared, target) + 1,
          at = get(firstReferrerByShared, place);
        set(firstReferrerByShared, place, at + 1);
        set(referrers, at, source | (edge & ~OBJECT));
      } else {
        set(referrerByObject, target, source);
      }
    }
  }
}
