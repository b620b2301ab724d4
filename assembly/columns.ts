// The index's columns, which `src/index/columns.ts` describes. A job binds the ones that its kernel reads.
import { get, getByte, NONE } from './memory';

export let shapeByObject: usize = 0;
export let flagsByObject: usize = 0;
export let offsetByObject: usize = 0;
export let offsetHighByObject: usize = 0;
export let firstEdgeByObject: usize = 0;
export let edges: usize = 0;
export let slotByEdge: usize = 0;
export let sharedWords: usize = 0;
export let referrerByObject: usize = 0;
export let firstReferrerByShared: usize = 0;
export let referrers: usize = 0;
export let holderByShared: usize = 0;
export let dominatorByShared: usize = 0;
export let rankByObject: usize = 0;
export let objectByRank: usize = 0;
export let subtreeSizeByRank: usize = 0;
export let retainedByRank: usize = 0;
export let retainedHighByRank: usize = 0;
export let classObjectByShape: usize = 0;
export let bytesByShape: usize = 0;

export const STRONG: u32 = 0;
export const PHANTOM: u32 = 4;
export const UNREACHABLE: u32 = 5;

/** The bits of `flagsByObject`. */
export const STRENGTH: u32 = 7;

/** An edge, or an entry of `referrers`, is an object under three bits of strength and one of priority. */
export const OBJECT: u32 = 0x0fffffff;
export const STRENGTH_SHIFT: u32 = 28;
/** In place of a strength: the target is not in the dump, and the edge points back at its source. */
export const MISSING: u32 = 7;
export const LAST_RESORT: u32 = 0x80000000;
/** In `referrerByObject`, marks a place in the columns of shared objects. */
export const SHARED_PLACE: u32 = 0x80000000;

/** From here on, `slotByEdge` does not count fields or statics. */
export const MANY_FIELDS: u32 = 250;
export const ELEMENT: u32 = 255;

/** Every size is a whole number of these. */
export const SIZE_UNIT: f64 = 8;


@inline export function strengthOf(object: u32): u32 {
  return getByte(flagsByObject, object) & STRENGTH;
}


@inline export function strengthOfEdge(edge: u32): u32 {
  return (edge >> STRENGTH_SHIFT) & STRENGTH;
}

/** Whether the edge is as strong as its target's best path. Only such edges retain, or appear in chains. */
@inline export function edgeCounts(source: u32, edge: u32, target: u32): bool {
  return max(strengthOf(source), strengthOfEdge(edge)) == strengthOf(target);
}

/** Reads a reachable object's `holderByShared` or `dominatorByShared`; NONE at the top. */
@inline export function stepUp(byShared: usize, object: u32): u32 {
  const referrer = get(referrerByObject, object);
  return referrer != NONE && referrer & SHARED_PLACE ? get(byShared, referrer & OBJECT) : referrer;
}

/** `hasHigh` says whether `retainedHighByRank` has entries, which takes a heap of 32 GiB. */
@inline export function retainedAt(rank: u32, hasHigh: bool): f64 {
  const high = hasHigh ? (<u64>getByte(retainedHighByRank, rank)) << 32 : 0;
  return <f64>(<i64>(high | get(retainedByRank, rank))) * SIZE_UNIT;
}
