// The parser stages objects in file order, in batches that the linker can take in parallel.
//
// A batch is a header, then entries growing upwards; their edges grow downwards from its end.
// An entry is {address: u64, file offset: 40 bits under shape: 24 bits, edges: u16}: 18 bytes.
// An edge is {distance from the batch's base: i32, slot: u8}: 5 bytes, or 13 when the target is far.

export const BATCH_BYTES: u32 = 1 << 20;
export const HEADER_BYTES: u32 = 32;
export const ENTRY_BYTES: u32 = 18;
export const EDGE_BYTES: u32 = 5;
export const FAR_EDGE_BYTES: u32 = 13;
/** In place of a distance: the whole address is in the eight bytes below. */
export const FAR: i32 = i32.MIN_VALUE;
export const SHAPE_SHIFT: u64 = 40;
/** In place of a shape: more elements of a long array. In place of an offset: how many came before. */
export const PART: u32 = 0xffffff;

export const BASE_AT: usize = 0;
export const ENTRY_BYTES_AT: usize = 8;
export const EDGE_BYTES_AT: usize = 12;
export const DISTANCE_SHIFT_AT: usize = 16;


@inline export function batchAt(segment: usize, number: u32): usize {
  return segment + number * BATCH_BYTES;
}


@inline export function entriesEndOf(batch: usize): usize {
  return batch + HEADER_BYTES + load<u32>(batch, ENTRY_BYTES_AT);
}


@inline export function shapeOfEntry(entry: usize): u32 {
  return load<u32>(entry, 12) >> 8;
}


@inline export function edgeCountOfEntry(entry: usize): u32 {
  return <u32>load<u16>(entry, 16);
}
