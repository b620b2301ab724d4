// The parser's hot loop: instances and arrays. It stops at anything else, and at anything it is not ready
// for (a new shape, a full batch, a record that is not all there), which `heap-reader.ts` then sees to.
import { ELEMENT, MANY_FIELDS } from '../columns';
import { get } from '../memory';
import {
  BASE_AT,
  BATCH_BYTES,
  DISTANCE_SHIFT_AT,
  EDGE_BYTES,
  EDGE_BYTES_AT,
  ENTRY_BYTES,
  ENTRY_BYTES_AT,
  FAR,
  FAR_EDGE_BYTES,
  HEADER_BYTES,
  PART,
  SHAPE_SHIFT,
} from './batch';
import { fillRow, formOf, isEmpty, LAYOUT_AT, rowOf, SHAPE_AT } from './shape-table';

const INSTANCE_TAG: u32 = 0x21;
const OBJECT_ARRAY_TAG: u32 = 0x22;
const PRIMITIVE_ARRAY_TAG: u32 = 0x23;

/** As in `SHAPE_KINDS`. */
const INSTANCE: u32 = 0;
const OBJECT_ARRAY: u32 = 1;
const PRIMITIVE_ARRAY: u32 = 2;

/** Longer object arrays are staged in parts. */
export const SHORT_ARRAY: u32 = 2048;

export let androidHeap: u32 = 0;
/** Lists of {count, offset of each reference field by slot}, which shapes refer to by position. */
export let layouts: usize = 0;
/** A virtual thread's stack chunk is as long as a field says, so that field is part of its shape. */
export let stackChunkClass: u64 = 0;
export let stackChunkSizeAt: u32 = 0;

export let stagedEntries: f64 = 0;
export let stagedEdges: f64 = 0;
/** Every address, ORed: its trailing zeros are the alignment, and no address is above it. */
export let addressBits: u64 = 0;
/** An object array started where the previous one would lie if references took eight bytes. */
export let arraysOverlap: bool = false;

let idSize: u32 = 8;
/** Reverses an id's bytes, whatever its width: WebAssembly has no byte swap for integers. */
let idOrder = i8x16.splat(0);

let batch: usize = 0;
let entryCursor: usize = 0;
let edgeCursor: usize = 0;
let base: u64 = 0;
let distanceShift: u64 = 0;

let lastArrayStart: u64 = 0;
let lastArrayEnd: u64 = 0;

export function useIdSize(bytes: u32): void {
  idSize = bytes;
  idOrder = i64x2.splat(bytes == 8 ? 0x0001020304050607 : 0x8080808000010203);
  distanceShift = bytes == 8 ? 3 : 0;
}


@inline function readId(p: usize, order: v128): u64 {
  return <u64>i64x2.extract_lane(i8x16.swizzle(v128.load64_zero(p), order), 0);
}


@inline function readU4(p: usize): u32 {
  return bswap<u32>(load<u32>(p));
}

export function closeBatch(): void {
  if (!batch) return;
  store<u64>(batch, base, BASE_AT);
  store<u32>(batch, entryCursor - batch - HEADER_BYTES, ENTRY_BYTES_AT);
  store<u32>(batch, batch + BATCH_BYTES - edgeCursor, EDGE_BYTES_AT);
  store<u32>(batch, <u32>distanceShift, DISTANCE_SHIFT_AT);
}

/** Edges are staged as distances from `near`. */
export function openBatch(at: usize, near: u64): void {
  batch = at;
  entryCursor = at + HEADER_BYTES;
  edgeCursor = at + BATCH_BYTES;
  base = near & ~7;
}

/** One edge more than asked, because a null is written before it is dropped. */
@inline function fits(entry: usize, edge: usize, edgeCount: u32): bool {
  return edge - entry >= ENTRY_BYTES + (edgeCount + 1) * FAR_EDGE_BYTES;
}

export function batchHasRoom(edgeCount: u32): bool {
  return fits(entryCursor, edgeCursor, edgeCount);
}

/** Writes an edge below `cursor` and returns the new cursor. A null costs no branch: it is overwritten. */
@inline function writeEdge(cursor: usize, target: u64, slot: u32, kept: u32, from: u64, shift: u64): usize {
  const distance = <i32>((<i64>(target - from)) >> shift);
  store<u8>(cursor - 1, slot);
  store<i32>(cursor - EDGE_BYTES, distance);
  if (kept & ((<u32>(<u64>((<i64>distance) << shift) + from != target)) | (<u32>(distance == FAR)))) {
    store<i32>(cursor - EDGE_BYTES, FAR);
    store<u64>(cursor - FAR_EDGE_BYTES, target);
    return cursor - FAR_EDGE_BYTES;
  }
  return cursor - kept * EDGE_BYTES;
}


@inline function writeEntry(at: usize, address: u64, offset: u64, shape: u32, edgeCount: u32): void {
  store<u64>(at, address);
  store<u64>(at, ((<u64>shape) << SHAPE_SHIFT) | offset, 8);
  store<u16>(at, edgeCount, 16);
}


@inline function observeObjectArray(address: u64, length: u32): void {
  if (address > lastArrayStart && address < lastArrayEnd) arraysOverlap = true;
  lastArrayStart = address;
  lastArrayEnd = address + 16 + 8 * <u64>length;
}

/** Stages the records from `p` on, and returns where it stopped. `offsetOfP` is `p`'s place in the file. */
export function stageObjects(p: usize, end: usize, offsetOfP: f64): usize {
  const toOffset = <u64>offsetOfP - <u64>p;
  const id = idSize,
    order = idOrder,
    from = base,
    shift = distanceShift;
  let entry = entryCursor,
    edge = edgeCursor,
    edgesSoFar: u32 = 0,
    allBits = addressBits;

  while (end - p >= id + 10) {
    const tag = <u32>load<u8>(p);
    const address = readId(p + 1, order);
    const afterTrace = p + id + 5;
    let row: usize = 0,
      next: usize = 0,
      edgeCount: u32 = 0;

    if (tag == INSTANCE_TAG) {
      const values = afterTrace + id + 4;
      const length = readU4(values - 4);
      if (values > end || length > <u32>(end - values)) break;
      const classId = readId(afterTrace, order);
      const isChunk = classId == stackChunkClass && classId != 0 && stackChunkSizeAt + 4 <= length;
      row = rowOf(
        classId,
        formOf(INSTANCE, androidHeap, isChunk ? readU4(values + stackChunkSizeAt) : length),
      );
      const layout = layouts + load<u32>(row, LAYOUT_AT) * 4;
      const fields = load<u32>(layout);
      if (isEmpty(row) || !fits(entry, edge, fields)) break;
      for (let slot: u32 = 0; slot < fields; slot++) {
        const target = readId(values + get(layout + 4, slot), order);
        const kept = (<u32>(target != 0)) | (<u32>(slot >= MANY_FIELDS));
        edge = writeEdge(edge, target, min(slot, MANY_FIELDS), kept, from, shift);
        edgeCount += kept;
      }
      next = values + length;
    } else if (tag == PRIMITIVE_ARRAY_TAG) {
      const values = afterTrace + 5;
      const length = readU4(afterTrace),
        type = <u32>load<u8>(afterTrace, 4);
      const bytes = (<u64>length) << (type & 3);
      row = rowOf(type, formOf(PRIMITIVE_ARRAY, androidHeap, length));
      if (bytes > <u64>(end - values) || isEmpty(row) || !fits(entry, edge, 0)) break;
      next = values + <usize>bytes;
    } else if (tag == OBJECT_ARRAY_TAG) {
      const values = afterTrace + 4 + id;
      const length = readU4(afterTrace);
      next = values + length * id;
      if (length > SHORT_ARRAY || next > end) break;
      row = rowOf(readId(afterTrace + 4, order), formOf(OBJECT_ARRAY, androidHeap, length));
      if (isEmpty(row) || !fits(entry, edge, length)) break;
      for (let element = values; element < next; element += id) {
        const target = readId(element, order);
        edge = writeEdge(edge, target, ELEMENT, <u32>(target != 0), from, shift);
        edgeCount += <u32>(target != 0);
      }
      observeObjectArray(address, length);
    } else {
      break;
    }

    writeEntry(entry, address, <u64>p + toOffset, load<u32>(row, SHAPE_AT), edgeCount);
    allBits |= address;
    entry += ENTRY_BYTES;
    edgesSoFar += edgeCount;
    p = next;
  }

  stagedEntries += <f64>((entry - entryCursor) / ENTRY_BYTES);
  stagedEdges += <f64>edgesSoFar;
  addressBits = allBits;
  entryCursor = entry;
  edgeCursor = edge;
  return p;
}

/** Stages some of a long array's elements, after `earlierEdges` of them, and returns how many were not null. */
export function stageElements(address: u64, p: usize, count: u32, earlierEdges: u32): u32 {
  const id = idSize,
    order = idOrder,
    from = base,
    shift = distanceShift;
  let edge = edgeCursor,
    edgeCount: u32 = 0;
  for (const end = p + count * id; p < end; p += id) {
    const target = readId(p, order);
    edge = writeEdge(edge, target, ELEMENT, <u32>(target != 0), from, shift);
    edgeCount += <u32>(target != 0);
  }
  if (edgeCount == 0) return 0;
  writeEntry(entryCursor, address, earlierEdges, PART, edgeCount);
  entryCursor += ENTRY_BYTES;
  edgeCursor = edge;
  stagedEdges += <f64>edgeCount;
  return edgeCount;
}

/** Stages an object of a known shape without edges: a class, or an array that was read in parts. */
export function stageObject(address: u64, offset: f64, kind: u32, classId: u64, length: u32): void {
  const row = rowOf(classId, formOf(kind, androidHeap, length));
  writeEntry(entryCursor, address, <u64>offset, load<u32>(row, SHAPE_AT), 0);
  entryCursor += ENTRY_BYTES;
  stagedEntries++;
  addressBits |= address;
  if (kind == OBJECT_ARRAY) observeObjectArray(address, length);
}

export function hasShape(kind: u32, classId: u64, length: u32): bool {
  return !isEmpty(rowOf(classId, formOf(kind, androidHeap, length)));
}

export function addShape(kind: u32, classId: u64, length: u32, shape: u32, layout: u32): void {
  const form = formOf(kind, androidHeap, length);
  fillRow(rowOf(classId, form), classId, form, shape, layout);
}
