export { finished, touched } from './job';
export {
  shapeByObject, flagsByObject, offsetByObject, offsetHighByObject, firstEdgeByObject, edges, slotByEdge,
  referrerByObject, firstReferrerByShared, referrers, holderByShared, dominatorByShared, rankByObject,
  objectByRank, subtreeSizeByRank, retainedByRank, retainedHighByRank, classObjectByShape, bytesByShape,
} from './columns';
export * from './dominators/retained-by-group';
