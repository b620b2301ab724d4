// What `HeapIndex.targetOf` says of one object, for millions at once.
import { edges, firstEdgeByObject, MISSING, OBJECT, slotByEdge, strengthOfEdge } from '../columns';
import { get, getByte, NONE, set } from '../memory';

/** `slot` must be below `MANY_FIELDS`. NONE for a null. */
@inline export function targetAt(object: u32, slot: u32): u32 {
  for (let id = get(firstEdgeByObject, object), end = get(firstEdgeByObject, object + 1); id < end; id++) {
    if (getByte(slotByEdge, id) != slot) continue;
    const edge = get(edges, id);
    return strengthOfEdge(edge) == MISSING ? NONE : edge & OBJECT;
  }
  return NONE;
}

/** A null gives object 0. */
export function followSlot(from: u32, to: u32, objects: usize, slot: u32, targets: usize): void {
  for (let place = from; place < to; place++) {
    const target = targetAt(get(objects, place), slot);
    set(targets, place, target == NONE ? 0 : target);
  }
}
