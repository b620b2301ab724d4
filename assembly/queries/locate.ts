// What `HeapIndex.targetOf` and `valuesOffsetOf` say of one object, for millions at once.
import {
  edges,
  firstEdgeByObject,
  MISSING,
  OBJECT,
  offsetByObject,
  offsetHighByObject,
  shapeByObject,
  slotByEdge,
  strengthOfEdge,
} from '../columns';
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

/** A shape whose header is 0 has no values in the file, and gives offset 0. */
export function locateValues(
  from: u32,
  to: u32,
  objects: usize,
  headerByShape: usize,
  offsets: usize,
  shapes: usize,
  hasHigh: bool,
): void {
  for (let place = from; place < to; place++) {
    const object = get(objects, place);
    const shape = get(shapeByObject, object);
    const header = getByte(headerByShape, shape);
    const record =
      (hasHigh ? (<i64>getByte(offsetHighByObject, object)) << 32 : 0) | (<i64>get(offsetByObject, object));
    store<f64>(offsets + (place << 3), header ? <f64>(record + header) : 0);
    set(shapes, place, shape);
  }
}
