import type { MapCell } from '../../analyses/dominators/map';
import { crowdKey, GARBAGE, parseNodeKey, WHOLE_HEAP, type NodeKey } from '../../analyses/dominators/node';
import type { Place, PlaceOf } from '../../investigation/place';

export type MapPlace = PlaceOf<'map'>;

/** A place names the object apart from the group, because notes and the side panes follow the object. */
export function keyOfPlace({ address, group }: MapPlace): NodeKey {
  if (!address) return group ?? WHOLE_HEAP;
  return group ? crowdKey(address, group) : address;
}

/** The place of a node, drawn as `from` is. The garbage of one class has no tree to draw, so it is a list. */
export function placeOfKey(key: NodeKey, { view, heap }: MapPlace): Place {
  const { owner, classNames } = parseNodeKey(key)!;
  if (owner === GARBAGE && classNames.length > 0)
    return { kind: 'objects', className: classNames[0], among: 'garbage' };
  if (owner === GARBAGE || owner === WHOLE_HEAP)
    return { kind: 'map', view, heap, group: key === WHOLE_HEAP ? undefined : key };
  return { kind: 'map', view, heap, address: owner, group: key.slice(owner.length + 1) || undefined };
}

/** Blocks that stand for what was too small to draw lead to the table, where all of it is listed. */
export function placeOfCell({ kind, key }: MapCell, from: MapPlace): Place {
  return placeOfKey(key, kind === 'rest' || kind === 'others' ? { ...from, view: 'table' } : from);
}
