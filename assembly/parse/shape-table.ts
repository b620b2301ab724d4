// Finds an object's shape from its class, length, kind and Android heap, with one probe of one cache line.

const ROW_BYTES: u32 = 32;
const CLASS_AT: usize = 0;
/** The length, under the kind and heap. Zero in an empty row. */
const FORM_AT: usize = 8;
export const SHAPE_AT: usize = 16;
export const LAYOUT_AT: usize = 20;

let table: usize = 0;
let tableShift: u64 = 0;
let tableMask: u32 = 0;


@inline export function formOf(kind: u32, androidHeap: u32, length: u32): u64 {
  return ((<u64>(((androidHeap << 3) | kind) + 1)) << 32) | length;
}

/** The shape's row, or the empty one where it belongs. */
@inline export function rowOf(classId: u64, form: u64): usize {
  const mixed = (classId ^ rotl<u64>(form, 24)) * 0x9e3779b97f4a7c15;
  let at = <u32>(mixed >> tableShift) * ROW_BYTES;
  let found = load<u64>(table + at, FORM_AT);
  while ((found != form || load<u64>(table + at, CLASS_AT) != classId) && found != 0) {
    at = (at + ROW_BYTES) & tableMask;
    found = load<u64>(table + at, FORM_AT);
  }
  return table + at;
}


@inline export function isEmpty(row: usize): bool {
  return load<u64>(row, FORM_AT) == 0;
}

export function fillRow(row: usize, classId: u64, form: u64, shape: u32, layout: u32): void {
  store<u64>(row, classId, CLASS_AT);
  store<u64>(row, form, FORM_AT);
  store<u32>(row, shape, SHAPE_AT);
  store<u32>(row, layout, LAYOUT_AT);
}

/** Moves the rows to a zeroed table of `2 ** bits` rows. */
export function useShapeTable(to: usize, bits: u32): void {
  const from = table;
  const end = from ? from + tableMask + 1 : 0;
  table = to;
  tableShift = 64 - bits;
  tableMask = (ROW_BYTES << bits) - 1;
  for (let row = from; row < end; row += ROW_BYTES) {
    if (!isEmpty(row)) memory.copy(rowOf(load<u64>(row, CLASS_AT), load<u64>(row, FORM_AT)), row, ROW_BYTES);
  }
}
