import type { Cursor } from './cursor';

export const RECORD_HEADER_BYTES = 9;
const SEGMENT = 0x1c;
/** Android's are about 4 KiB and HotSpot's 1 MiB. The bounds keep an object's fields from passing for a header. */
const LIKELY_BYTES = { least: 256, most: 2 << 20 };
const FIRST_TAGS = [0x20, 0x21, 0x22, 0x23, 0xfe];

/**
 * Moves to what looks like the start of a segment: its tag, the time of zero that every runtime writes, a likely
 * length, and an object. False if the bytes at hand have none; the cursor is then where to go on from.
 */
export function findSegment(cursor: Cursor): boolean {
  const { view } = cursor;
  for (; cursor.at + RECORD_HEADER_BYTES < cursor.end; cursor.at++) {
    const { at } = cursor;
    if (view.getUint8(at) !== SEGMENT || view.getUint32(at + 1) !== 0) continue;
    const length = view.getUint32(at + 5);
    const isLikely = length >= LIKELY_BYTES.least && length <= LIKELY_BYTES.most;
    if (isLikely && FIRST_TAGS.includes(view.getUint8(at + RECORD_HEADER_BYTES))) return true;
  }
  return false;
}
