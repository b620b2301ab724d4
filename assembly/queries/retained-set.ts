// Counts, by shape, what would be freed along with some objects.
import { objectByRank, shapeByObject, STRENGTH, strengthOf } from '../columns';
import { add, get, getByte, setBit } from '../memory';

/** For the subtree that starts at `firstRank`. */
export function countRanksByShape(from: u32, to: u32, firstRank: u32, counts: usize): void {
  for (let i = from; i < to; i++) add(counts, get(shapeByObject, get(objectByRank, firstRank + i)), 1);
}

/** Slices start on whole words, so no two lanes write the same one. */
export function markShapes(from: u32, to: u32, wantedByShape: usize, bits: usize): void {
  for (let object = from; object < to; object++) {
    if (getByte(wantedByShape, get(shapeByObject, object))) setBit(bits, object);
  }
}

/** `flagsAfter` comes from a search that did without some objects. */
export function countWeakenedByShape(from: u32, to: u32, flagsAfter: usize, counts: usize): void {
  for (let object = from; object < to; object++) {
    if ((getByte(flagsAfter, object) & STRENGTH) != strengthOf(object))
      add(counts, get(shapeByObject, object), 1);
  }
}
