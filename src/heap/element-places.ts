import { viewOf } from '../bytes/ranges';
import { firstWhere } from '../index/machine/column';
import type { EdgeId, ObjectId } from '../index/model';
import type { ObjectReader } from './object-reader';

const BLOCK = 16_384;
const MOST_ARRAYS = 64;

/** Counting through this many blocks costs as much as a search. */
const FEWEST_SEARCHED = 4;
const MOST_LANDMARKS_TRIED = 3;

/** The places of a block's elements that are not null, and how many such come before it. */
interface Block {
  before: number;
  places: number[];
}

/** How far an array has been counted, as the `before` of each block, and the block that was last of use. */
interface Counted {
  before: number[];
  last: Block;
}

const countedByReader = new WeakMap<ObjectReader, Map<ObjectId, Counted>>();

/** Which element an array's edge is. The index leaves nulls out, so if there are any, only the file can tell. */
export function placeOfElement(reader: ObjectReader, array: ObjectId, edge: EdgeId): number | undefined {
  const { first, end } = reader.index.edgeRangeOf(array);
  const length = reader.index.lengthOf(array);
  const ordinal = edge - first;
  if (end - first === length) return ordinal;
  if (!reader.file) return undefined;

  const counted = countedOf(reader, array);
  const isFar = Math.floor(ordinal / BLOCK) >= counted.before.length + FEWEST_SEARCHED;
  if (!holds(counted.last, ordinal))
    counted.last = (isFar && search(reader, array, ordinal)) || count(reader, array, ordinal, counted);
  return counted.last.places[ordinal - counted.last.before];
}

const holds = ({ before, places }: Block, ordinal: number) =>
  before <= ordinal && ordinal < before + places.length;

function count(reader: ObjectReader, array: ObjectId, ordinal: number, { before }: Counted): Block {
  const length = reader.index.lengthOf(array);
  for (let block = firstWhere(before.length, (place) => before[place] > ordinal) - 1; ; block++) {
    const found = { before: before[block], places: filledPlaces(reader, array, block) };
    before[block + 1] = found.before + found.places.length;
    if (holds(found, ordinal) || (block + 1) * BLOCK >= length) return found;
  }
}

/**
 * Bisects the blocks. An element that the array holds only once is a landmark: its edge says how many come before it.
 * Undefined if there are too few of those.
 */
function search(reader: ObjectReader, array: ObjectId, ordinal: number): Block | undefined {
  // A list's nulls are all at its end, so the first block that it could be in is the first to try.
  let low = Math.floor(ordinal / BLOCK);
  let high = Math.ceil(reader.index.lengthOf(array) / BLOCK);
  for (let block = low; low < high; block = (low + high) >>> 1) {
    const places = filledPlaces(reader, array, block);
    const before = places.length === 0 ? Infinity : countBefore(reader, array, places);
    if (before === undefined) break;
    if (holds({ before, places }, ordinal)) return { before, places };
    if (before > ordinal) high = block;
    else low = block + 1;
  }
  return undefined;
}

function countBefore(reader: ObjectReader, array: ObjectId, places: number[]): number | undefined {
  const { index } = reader;
  const { edges } = index.columns;
  const { first, end } = index.edgeRangeOf(array);
  for (const [earlier, place] of places.slice(0, MOST_LANDMARKS_TRIED).entries()) {
    const element = reader.elementAt(array, place);
    const edge = typeof element === 'number' ? edges.indexOf(element, first, end) : -1;
    if (typeof element !== 'number' || edge < 0) continue;
    if (index.referrersOf(element).count === 1 || edges.indexOf(element, edge + 1, end) < 0)
      return edge - first - earlier;
  }
  return undefined;
}

function countedOf(reader: ObjectReader, array: ObjectId): Counted {
  const byArray = countedByReader.get(reader) ?? new Map<ObjectId, Counted>();
  countedByReader.set(reader, byArray);
  if (!byArray.has(array)) {
    if (byArray.size === MOST_ARRAYS) byArray.clear();
    byArray.set(array, { before: [0], last: { before: 0, places: [] } });
  }
  return byArray.get(array)!;
}

function filledPlaces(reader: ObjectReader, array: ObjectId, block: number): number[] {
  const { idSize } = reader.index.summary;
  const view = viewOf(reader.elementBytes(array, block * BLOCK, (block + 1) * BLOCK));
  const places: number[] = [];
  for (let at = 0, place = block * BLOCK, end = view.byteLength; at < end; at += idSize, place++) {
    if ((view.getInt32(at) | view.getInt32(at + idSize - 4)) !== 0) places.push(place);
  }
  return places;
}
