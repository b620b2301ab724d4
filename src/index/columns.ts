import type { Column } from './machine/column';

/**
 * The index, column by column. `assembly/columns.ts` has the same names and bit layouts for kernels.
 *
 * Most objects have one referrer, which is then also their dominator and the step above them in a chain.
 * Only the others, the *shared* ones, pay for lists and for columns that say those things.
 */
export const COLUMN_TYPES = {
  /** Pairs of words, low then high: the numbers of the address pages that hold an object, ascending. */
  addressPages: Uint32Array,
  /** Pairs of words: 32 bits that say where objects start, then how many objects come before them. */
  addressWords: Uint32Array,
  shapeByObject: Uint32Array,
  /** A `STRENGTHS` place. */
  flagsByObject: Uint8Array,
  /** Where the object's record starts in the file. The high byte exists only past 4 GiB. */
  offsetByObject: Uint32Array,
  offsetHighByObject: Uint8Array,
  /** One entry longer than there are objects. */
  firstEdgeByObject: Uint32Array,
  /** Targets, under a strength and a priority. Nulls, and edges from objects to their classes, are left out. */
  edges: Uint32Array,
  /** Which reference field or static the edge is, or one of `Slot`. */
  slotByEdge: Uint8Array,
  /** Pairs of words: 32 bits that say which objects are shared, then how many come before them. */
  sharedWords: Uint32Array,
  /** The only referrer, `NONE`, or `SHARED_PLACE` plus a place in the columns of shared objects. */
  referrerByObject: Uint32Array,
  firstReferrerByShared: Uint32Array,
  /** Sources in ascending order, once for each edge, under that edge's strength and priority. */
  referrers: Uint32Array,
  /** The step above in the best chain; `NONE` where a chain starts. */
  holderByShared: Uint32Array,
  /** `NONE` under the virtual root. */
  dominatorByShared: Uint32Array,
  /** `NONE` for an unreachable object. */
  rankByObject: Uint32Array,
  objectByRank: Uint32Array,
  /** An object and all that it retains are the ranks from its own up to its own plus this. */
  subtreeSizeByRank: Uint32Array,
  /** In `SIZE_UNIT`s. The high byte exists only past 32 GiB. */
  retainedByRank: Uint32Array,
  retainedHighByRank: Uint8Array,
  /** The target of the implied edge from an object to its class. */
  classObjectByShape: Uint32Array,
  bytesByShape: Float64Array,
  /** Ascending, once for each kind of root that holds the object. */
  rootObjects: Uint32Array,
  /** A `ROOT_KINDS` place. */
  rootKinds: Uint8Array,
} as const;

export type ColumnName = keyof typeof COLUMN_TYPES;
export type Columns = { [Name in ColumnName]: Column<(typeof COLUMN_TYPES)[Name]['prototype']> };

export const NONE = 0xffffffff;

export const STRENGTH_MASK = 7;
export const OBJECT_MASK = 0x0fffffff;
export const STRENGTH_SHIFT = 28;
/** In place of an edge's strength: its target is not in the dump. */
export const MISSING = 7;
/** A chain takes such an edge only when no chain does without. */
export const LAST_RESORT = 0x80000000;
export const SHARED_PLACE = 0x80000000;
export const SIZE_UNIT = 8;

export const Slot = {
  /** This and later fields all have an edge, a missing one if null, so they can be counted from the first. */
  manyFields: 250,
  superclass: 251,
  loader: 252,
  'loaded class': 253,
  local: 254,
  element: 255,
} as const;
