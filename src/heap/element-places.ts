import { viewOf } from '../bytes/ranges';
import { firstWhere } from '../index/machine/column';
import type { EdgeId, ObjectId } from '../index/model';
import type { ObjectReader } from './object-reader';

const BLOCK = 16_384;
const MOST_ARRAYS = 64;

/** How far an array has been counted: the elements that are not null before each block, and one block's places. */
interface Counted {
  before: number[];
  block: number;
  places: number[];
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
  const { before } = counted;
  const load = (block: number) => {
    if (counted.block !== block)
      Object.assign(counted, { block, places: filledPlaces(reader, array, block) });
    return counted.places;
  };
  for (let block = before.length - 1; before[block] <= ordinal && block * BLOCK < length; block++) {
    before.push(before[block] + load(block).length);
  }
  const block = firstWhere(before.length, (place) => before[place] > ordinal) - 1;
  return load(block)[ordinal - before[block]];
}

function countedOf(reader: ObjectReader, array: ObjectId): Counted {
  const byArray = countedByReader.get(reader) ?? new Map<ObjectId, Counted>();
  countedByReader.set(reader, byArray);
  if (!byArray.has(array)) {
    if (byArray.size === MOST_ARRAYS) byArray.clear();
    byArray.set(array, { before: [0], block: -1, places: [] });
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
