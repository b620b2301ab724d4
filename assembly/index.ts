export { finished, laneScratch, touched } from './job';
export {
  shapeByObject,
  flagsByObject,
  offsetByObject,
  offsetHighByObject,
  firstEdgeByObject,
  edges,
  slotByEdge,
  sharedWords,
  referrerByObject,
  firstReferrerByShared,
  referrers,
  holderByShared,
  dominatorByShared,
  rankByObject,
  objectByRank,
  subtreeSizeByRank,
  retainedByRank,
  retainedHighByRank,
  classObjectByShape,
  bytesByShape,
} from './columns';
export * from './column-operations';
export { useShapeTable } from './parse/shape-table';
export * from './parse/objects';
export {
  addressWords,
  pageDirectory,
  directoryBits,
  alignmentBits,
  pageBits,
  findObject,
  findPages,
  listPages,
  numberPages,
  markAddresses,
} from './link/address-map';
export { countBits } from './link/rank-bitmap';
export * from './link/place';
export * from './link/gaps';
export * from './graph/referrers';
export * from './graph/chains';
export * from './dominators/depth-first';
export * from './dominators/splice';
export { numberJoins, targetJoins } from './dominators/joins';
export * from './dominators/semidominators';
export * from './dominators/nearest-ancestors';
export * from './dominators/tree';
export * from './dominators/retained-by-group';
export * from './queries/dominator-crowds';
export * from './queries/dominator-ranks';
export * from './queries/by-size';
export { followSlot } from './queries/follow-slot';
export * from './queries/largest-by-group';
export * from './queries/collection-nodes';
export * from './queries/trail';
export * from './queries/climb';
export { resolveAnswers, startHolderKeys, startKeepers, sumByKeeper } from './queries/nearest-above';
export * from './queries/retained-set';
export * from './queries/owner-paths';
export * from './queries/equal-hashes';
