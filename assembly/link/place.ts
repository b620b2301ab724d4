// Moves staged objects and edges from file order to their places in address order.
import {
  edges,
  firstEdgeByObject,
  MISSING,
  offsetByObject,
  offsetHighByObject,
  shapeByObject,
  slotByEdge,
  STRENGTH_SHIFT,
} from '../columns';
import { get, getByte, hasBit, NONE, set, setBit, setByte } from '../memory';
import {
  BASE_AT,
  BATCH_BYTES,
  batchAt,
  DISTANCE_SHIFT_AT,
  EDGE_BYTES,
  EDGE_BYTES_AT,
  edgeCountOfEntry,
  entriesEndOf,
  ENTRY_BYTES,
  FAR,
  FAR_EDGE_BYTES,
  HEADER_BYTES,
  PART,
  shapeOfEntry,
} from '../parse/batch';
import { laneScratch } from '../job';
import { findObjects } from './address-map';

const BLOCK: u32 = 1024;

function resolveEntries(batch: usize): void {
  const addresses = laneScratch;
  for (
    let entry = batch + HEADER_BYTES, end = entriesEndOf(batch);
    entry < end;
    entry += BLOCK * ENTRY_BYTES
  ) {
    const count = min(BLOCK, <u32>(end - entry) / ENTRY_BYTES);
    for (let k: u32 = 0; k < count; k++) store<u64>(addresses + (k << 3), load<u64>(entry + k * ENTRY_BYTES));
    findObjects(addresses, count);
    for (let k: u32 = 0; k < count; k++) store<u32>(entry + k * ENTRY_BYTES, load<u32>(addresses + (k << 3)));
  }
}

/**
 * Leaves each object's edge count in `firstEdgeByObject`, and its number in the entry, over the address.
 * `placedBits` is given only when an address occurs twice; the first record then wins.
 */
export function placeObjects(from: u32, to: u32, segment: usize, hasHigh: bool, placedBits: usize): void {
  const shapes = shapeByObject,
    counts = firstEdgeByObject,
    offsets = offsetByObject;
  for (let number = from; number < to; number++) {
    const batch = batchAt(segment, number);
    resolveEntries(batch);
    for (let entry = batch + HEADER_BYTES, end = entriesEndOf(batch); entry < end; entry += ENTRY_BYTES) {
      const object = load<u32>(entry),
        shape = shapeOfEntry(entry);
      if (object == NONE || shape == PART) continue;
      if (placedBits) {
        if (hasBit(placedBits, object)) {
          store<u32>(entry, NONE);
          continue;
        }
        setBit(placedBits, object);
      }
      set(shapes, object, shape);
      set(counts, object, edgeCountOfEntry(entry));
      set(offsets, object, load<u32>(entry, 8));
      if (hasHigh) setByte(offsetHighByObject, object, load<u8>(entry, 12));
    }
  }
}

/** Rewrites a batch's edges in place as {object, slot}, a block at a time. */
function resolveTargets(batch: usize): void {
  const base = load<u64>(batch, BASE_AT),
    shift = <u64>load<u32>(batch, DISTANCE_SHIFT_AT);
  const addresses = laneScratch;
  let read = batch + BATCH_BYTES,
    write = read;
  for (const end = read - load<u32>(batch, EDGE_BYTES_AT); read > end;) {
    let count: u32 = 0;
    for (let slot = write - 1; count < BLOCK && read > end; count++, slot -= EDGE_BYTES) {
      const distance = load<i32>(read - EDGE_BYTES);
      let target = base + <u64>((<i64>distance) << shift);
      store<u8>(slot, load<u8>(read - 1));
      read -= EDGE_BYTES;
      if (distance == FAR) {
        read -= FAR_EDGE_BYTES - EDGE_BYTES;
        target = load<u64>(read);
      }
      store<u64>(addresses + (count << 3), target);
    }
    findObjects(addresses, count);
    for (let k: u32 = 0; k < count; k++) store<u32>((write -= EDGE_BYTES), load<u32>(addresses + (k << 3)));
  }
}

/** `marksByShape` gives the place in `marks` of a shape's strengths and priorities, by slot; 0 if it has none. */
export function placeEdges(from: u32, to: u32, segment: usize, marksByShape: usize, marks: usize): void {
  const firsts = firstEdgeByObject,
    targets = edges,
    slots = slotByEdge;
  for (let number = from; number < to; number++) {
    const batch = batchAt(segment, number);
    resolveTargets(batch);
    let staged = batch + BATCH_BYTES;
    for (let entry = batch + HEADER_BYTES, end = entriesEndOf(batch); entry < end; entry += ENTRY_BYTES) {
      const object = load<u32>(entry),
        count = edgeCountOfEntry(entry),
        shape = shapeOfEntry(entry);
      if (object == NONE) {
        staged -= count * EDGE_BYTES;
        continue;
      }
      const first = get(firsts, object) + (shape == PART ? load<u32>(entry, 8) : 0);
      const missing = object | (MISSING << STRENGTH_SHIFT);
      for (let edge = first; edge < first + count; edge++) {
        staged -= EDGE_BYTES;
        const target = load<u32>(staged);
        set(targets, edge, select<u32>(missing, target, target == NONE));
        setByte(slots, edge, load<u8>(staged, 4));
      }
      const marksAt = shape == PART ? 0 : get(marksByShape, shape);
      if (marksAt == 0) continue;
      for (let edge = first; edge < first + count; edge++) {
        set(
          targets,
          edge,
          get(targets, edge) | (getByte(marks + marksAt, getByte(slots, edge)) << STRENGTH_SHIFT),
        );
      }
    }
  }
}
