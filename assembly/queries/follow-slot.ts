// What `HeapIndex.targetOf` says of one object, for millions at once.
import { edges, firstEdgeByObject, MISSING, OBJECT, slotByEdge, strengthOfEdge } from '../columns';
import { get, getByte, set } from '../memory';

/** `slot` must be below `MANY_FIELDS`. A null gives object 0. */
export function followSlot(from: u32, to: u32, objects: usize, slot: u32, targets: usize): void {
  for (let place = from; place < to; place++) {
    const object = get(objects, place);
    let target: u32 = 0;
    for (let id = get(firstEdgeByObject, object), end = get(firstEdgeByObject, object + 1); id < end; id++) {
      const edge = get(edges, id);
      if (getByte(slotByEdge, id) == slot && strengthOfEdge(edge) != MISSING) target = edge & OBJECT;
    }
    set(targets, place, target);
  }
}
