/** `sparse` is for hash tables and arrays of references, and `oversized` for lists and primitive arrays. */
export const WASTE_KINDS = ['empty', 'sparse', 'oversized', 'boxed'] as const;
export type WasteKind = (typeof WASTE_KINDS)[number];
