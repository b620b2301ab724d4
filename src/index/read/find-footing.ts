import type { Address } from '../model';
import { widthOf } from '../values';
import { lineageOf, type ClassDump } from './class-dump';
import type { Cursor } from './cursor';

export const RECORD_HEADER_BYTES = 9;
const [SEGMENT, END, INSTANCE] = [0x1c, 0x2c, 0x21];
/** Android's are about 4 KiB and HotSpot's 1 MiB. The bounds keep an object's fields from passing for a header. */
const LIKELY_BYTES = { least: 256, most: 2 << 20 };
const FIRST_TAGS = [0x20, 0x21, 0x22, 0x23, 0xfe];

/** Positions are the cursor's. */
export interface Search {
  /** Where sense ended. A record that starts right there needs no likely length. */
  lostAt: number;
  /** Where a record is due anyway. */
  limit: number;
  amongSegments: boolean;
  classes?: ReadonlyMap<Address, ClassDump>;
}

/**
 * Moves past damage, to a record or to an instance. Before JDK 11 one segment can hold the whole heap, so the next
 * may never come. Undefined if the bytes at hand have neither; the cursor is then where to go on from.
 */
export function findFooting(cursor: Cursor, search: Search): 'record' | 'instance' | undefined {
  const { view, end, idSize } = cursor;
  const { lostAt, limit, amongSegments, classes } = search;
  for (; cursor.at < limit; cursor.at++) {
    const { at } = cursor;
    if (at === end) return undefined;
    const tag = view.getUint8(at);
    if (tag === INSTANCE && classes && at > lostAt) {
      if (at + 9 + 2 * idSize > end) return undefined;
      if (isInstance(cursor, classes)) return 'instance';
    } else if (amongSegments && (tag === SEGMENT || (tag === END && at === lostAt))) {
      if (at + RECORD_HEADER_BYTES + Number(tag === SEGMENT) > end) return undefined;
      if (isRecord(cursor, at === lostAt)) return 'record';
    }
  }
  return 'record';
}

/** By the time of zero that every runtime writes and, for a segment, a likely length and an object. */
function isRecord({ view, at }: Cursor, isDue: boolean): boolean {
  if (view.getUint32(at + 1) !== 0) return false;
  const length = view.getUint32(at + 5);
  if (view.getUint8(at) === END) return length === 0;
  const isLikely = length >= LIKELY_BYTES.least && length <= LIKELY_BYTES.most;
  return isDue || (isLikely && FIRST_TAGS.includes(view.getUint8(at + RECORD_HEADER_BYTES)));
}

/** By a known class, and exactly as many bytes as its fields take. */
function isInstance(cursor: Cursor, classes: ReadonlyMap<Address, ClassDump>): boolean {
  const { at, idSize } = cursor;
  cursor.take(5 + idSize);
  const [lineage, length] = [lineageOf(cursor.id(), classes), cursor.u4()];
  cursor.at = at;
  const fields = lineage.flatMap(({ fields }) => fields);
  return lineage.length > 0 && length === fields.reduce((sum, { type }) => sum + widthOf(type, idSize), 0);
}
