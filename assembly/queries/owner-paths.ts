// Folds the dominator tree into a tree of fields, which has the same paths in every dump of a program.
import { bytesByShape, objectByRank, retainedAt, shapeByObject, subtreeSizeByRank } from '../columns';
import { keep } from '../job';
import { get, getDouble, NONE, set } from '../memory';
import { CLASSES } from './nearest-above';

/** The objects that one field holds, under one path. `src/analyses/growth/growth-profile.ts` reads these. */
@unmanaged
class Owner {
  parent: u32;
  key: u32;
  objects: u32;
  largest: u32;
  shallowBytes: f64;
  largestBytes: f64;
}

/** Fields further down say little about who owns the memory, and their paths multiply. */
const DEEPEST_PATH: u32 = 12;

let ownerCount: u32 = 1;
let linkCount: u32 = 0;
let depth: u32 = 0;


@inline function ownerAt(owners: usize, place: u32): Owner {
  return changetype<Owner>(owners + place * offsetof<Owner>());
}

/** A field that is on the path already leads back there, so a recursive structure is one owner at any depth. */
function ownerToLink(owners: usize, parent: u32, key: u32): u32 {
  let length: u32 = 0;
  for (let above = parent; above != 0; above = ownerAt(owners, above).parent, length++) {
    if (ownerAt(owners, above).key == key) return above;
  }
  if (length == DEEPEST_PATH) return parent;
  ownerAt(owners, ownerCount).parent = parent;
  ownerAt(owners, ownerCount).key = key;
  return ownerCount++;
}

/** `links` is a hash table of {parent, key, owner}, and takes no more once it is half full. */
@inline function ownerUnder(owners: usize, links: usize, linkBits: u32, parent: u32, key: u32): u32 {
  let slot = ((parent * 0x85ebca6b + key) * 0x9e3779b1) >> (32 - linkBits);
  for (; get(links, 3 * slot + 1) != 0; slot = (slot + 1) & ((1 << linkBits) - 1)) {
    if (get(links, 3 * slot) == parent && get(links, 3 * slot + 1) == key) return get(links, 3 * slot + 2);
  }
  if (linkCount == (<u32>1) << (linkBits - 1)) return parent;
  linkCount++;
  const owner = ownerToLink(owners, parent, key);
  set(links, 3 * slot, parent);
  set(links, 3 * slot + 1, key);
  set(links, 3 * slot + 2, owner);
  return owner;
}

/** `stack` has pairs of a rank at which a subtree ends and its owner. Returns how many owners the call added. */
export function sumByOwner(
  from: u32,
  to: u32,
  keyByObject: usize,
  owners: usize,
  links: usize,
  linkBits: u32,
  stack: usize,
  deepestStack: u32,
  hasHigh: bool,
): u32 {
  const before = ownerCount;
  set(stack, 0, NONE);
  let warm: u32 = 0;
  for (let rank = max(from, 1); rank < to; rank++) warm += get(shapeByObject, get(objectByRank, rank));
  for (let rank = max(from, 1); rank < to; rank++) warm += get(keyByObject, get(objectByRank, rank));
  keep(warm);

  let top = depth;
  for (let rank = max(from, 1); rank < to; rank++) {
    while (rank >= get(stack, 2 * top)) top--;
    const object = get(objectByRank, rank),
      key = get(keyByObject, object),
      above = get(stack, 2 * top + 1);
    // What dominates a class changes from one dump to the next, so paths start again at its statics.
    const parent = key == CLASSES ? 0 : above;
    const place =
      ownerAt(owners, parent).key == key ? parent : ownerUnder(owners, links, linkBits, parent, key);
    const owner = ownerAt(owners, place),
      bytes = retainedAt(rank, hasHigh);
    owner.objects++;
    owner.shallowBytes += getDouble(bytesByShape, get(shapeByObject, object));
    if (bytes > owner.largestBytes) {
      owner.largestBytes = bytes;
      owner.largest = object;
    }
    const end = rank + get(subtreeSizeByRank, rank),
      below = key == CLASSES ? 0 : place;
    if (end == rank + 1 || below == above) continue;
    // A last child takes its parent's entry.
    if (end != get(stack, 2 * top)) {
      if (top == deepestStack) continue;
      top++;
    }
    set(stack, 2 * top, end);
    set(stack, 2 * top + 1, below);
  }
  depth = top;
  return ownerCount - before;
}
