/**
 * Browsers cap an element's height (Firefox near 17M pixels), and the virtualizer keeps a record for each item. So a
 * table scrolls through at most this many slots, and a longer list slides through them.
 */
export const MOST_SLOTS = 50_000;

/** Slots at each end stand for exactly one row each, so that the wheel always has room to reach the ends. */
const EXACT_SLOTS = 5_000;

/** The slot at which a row puts the scrollbar's thumb in proportion. */
export const slotOfRow = (row: number, rows: number): number =>
  rescale(row, rows, Math.min(rows, MOST_SLOTS));

/** The row that dragging the thumb to a slot means. */
export const rowOfSlot = (slot: number, rows: number): number =>
  rescale(slot, Math.min(rows, MOST_SLOTS), rows);

function rescale(place: number, from: number, to: number): number {
  if (from === to || place <= EXACT_SLOTS) return place;
  if (place >= from - EXACT_SLOTS) return place + to - from;
  return (
    EXACT_SLOTS + Math.round(((place - EXACT_SLOTS) * (to - 2 * EXACT_SLOTS)) / (from - 2 * EXACT_SLOTS))
  );
}
