import type { HeapIndex } from '../../src/index/heap-index';
import type { ObjectId } from '../../src/index/model';

export const everyObject = (index: HeapIndex) =>
  Array.from({ length: index.summary.objectCount }, (_, object) => object);

export const hex = (address: bigint) => `0x${address.toString(16)}`;

/** From the root down to the object. */
export function chainTo(index: HeapIndex, object: ObjectId) {
  const chain: ObjectId[] = [];
  for (let step: ObjectId | undefined = object; step !== undefined; step = index.holderOf(step)) {
    if (chain.unshift(step) > index.summary.objectCount) throw new Error('The chain runs in a circle');
  }
  return chain;
}

/** All that an index says of each object, one line each, apart from where it lies in the file. */
export function factsOf(
  index: HeapIndex,
  nameOf = (object: ObjectId): unknown => hex(index.addressOf(object)),
) {
  const optional = (object: ObjectId | undefined) => (object === undefined ? null : nameOf(object));
  return everyObject(index).map((object) => {
    const referrers = index.referrersOf(object);
    return JSON.stringify({
      object: nameOf(object),
      className: index.classOf(object).name,
      strength: index.strengthOf(object),
      rootKinds: index.rootKindsOf(object),
      shallowBytes: index.shallowBytesOf(object),
      retainedBytes: index.retainedBytesOf(object),
      dominator: optional(index.dominatorOf(object)),
      chainLength: chainTo(index, object).length,
      edges: [...index.edgesOf(object)]
        .map((edge) => `${edge.strength} ${edge.via.kind} ${nameOf(edge.target)}`)
        .sort(),
      referrers: Array.from({ length: referrers.count }, (_, place) => nameOf(referrers.at(place))).sort(),
    });
  });
}
