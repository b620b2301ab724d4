// One walk of a dominator subtree, which merges its objects into crowds: those with the same classes above them.
import { bytesByShape, objectByRank, retainedAt, shapeByObject, subtreeSizeByRank } from '../columns';
import { keep as touch } from '../job';
import { get, getDouble, NONE, set } from '../memory';

/** A record of the crowd table, which `src/analyses/dominators/walk.ts` reads. Record 0 is the subtree's owner. */
@unmanaged class Crowd {
  parent: u32;
  group: u32;
  members: u32;
  nested: u32;
  bytes: f64;
  shallowBytes: f64;
  largestBytes: f64;
  largest: u32;
  /** While the walk is inside a member: the rank at which that ends. */
  end: u32;
}


@inline function crowdAt(crowds: usize, i: u32): Crowd {
  return changetype<Crowd>(crowds + i * offsetof<Crowd>());
}

let cursor: u32 = 0;
let current: u32 = 0;
let depth: u32 = 0;
let crowdCount: u32 = 0;
let kept: u32 = 0;

/**
 * Follows the groups in `path`, and then every group down to `deepest`. An object of its dominator's group joins that
 * one's crowd as `nested`, so a linked list is one crowd however long it is.
 *
 * `slots` is a hash table of crowds. Past `roomForDeep` crowds, new ones are made only just below the path.
 * The `keep` largest objects at `memberDepth` are left in `members`, in rank order if `keepsAll`, or else as a heap.
 * Returns how many crowds the call made.
 */
export function walkCrowds(
  from: u32,
  to: u32,
  owner: u32,
  groupByShape: usize,
  hasHigh: bool,
  path: usize,
  pathLength: u32,
  deepest: u32,
  crowds: usize,
  slots: usize,
  slotBits: u32,
  roomForDeep: u32,
  memberDepth: u32,
  members: usize,
  keep: u32,
  keepsAll: bool,
): u32 {
  if (from == 0) {
    cursor = owner + 1;
    memory.fill(crowds, 0, offsetof<Crowd>());
    crowdAt(crowds, 0).group = NONE;
    crowdAt(crowds, 0).end = NONE;
  }
  const crowdsBefore = crowdCount;
  const end = owner + 1 + to;
  // Siblings lie all over the heap. On its own, this loop's cache misses overlap, and the walk then has none.
  let shapes: u32 = 0;
  for (let ahead = cursor; ahead < end; ahead += get(subtreeSizeByRank, ahead)) {
    shapes += get(shapeByObject, get(objectByRank, ahead));
  }
  touch(shapes);

  let rank = cursor;
  let place = current;
  let level = depth;
  while (rank < end) {
    let above = crowdAt(crowds, place);
    for (; rank >= above.end; level--) above = crowdAt(crowds, (place = above.parent));
    const shape = get(shapeByObject, get(objectByRank, rank));
    const group = get(groupByShape, shape);
    if (group == above.group) {
      above.nested++;
      rank++;
      continue;
    }
    const size = get(subtreeSizeByRank, rank);
    const bytes = retainedAt(rank, hasHigh);
    let found: u32 = 0;
    if (bytes > 0 && (level >= pathLength || group == get(path, level))) {
      found = findCrowd(
        crowds,
        slots,
        slotBits,
        place,
        group,
        level <= pathLength || crowdCount < roomForDeep,
      );
    }
    if (found != 0) {
      const crowd = crowdAt(crowds, found);
      crowd.members++;
      crowd.bytes += bytes;
      crowd.shallowBytes += getDouble(bytesByShape, shape);
      if (bytes > crowd.largestBytes) {
        crowd.largestBytes = bytes;
        crowd.largest = rank;
      }
      if (level + 1 == memberDepth) {
        if (keepsAll) set(members, kept++, rank);
        else if (kept < keep) addToHeap(members, rank, hasHigh);
        else if (bytes > retainedAt(get(members, 0), hasHigh)) replaceSmallest(members, rank, hasHigh);
      }
      if (size > 1 && level + 1 < deepest) {
        crowd.end = rank + size;
        place = found;
        level++;
        rank++;
        continue;
      }
    }
    rank += size;
  }
  cursor = rank;
  current = place;
  depth = level;
  return crowdCount - crowdsBefore;
}

/** 0 if there is no such crowd and none may be made. */
@inline function findCrowd(
  crowds: usize,
  slots: usize,
  slotBits: u32,
  parent: u32,
  group: u32,
  mayMake: bool,
): u32 {
  let slot = ((parent * 0x85ebca6b + group) * 0x9e3779b1) >> (32 - slotBits);
  let found = get(slots, slot);
  while (found != 0 && (crowdAt(crowds, found).parent != parent || crowdAt(crowds, found).group != group)) {
    slot = (slot + 1) & ((1 << slotBits) - 1);
    found = get(slots, slot);
  }
  if (found == 0 && mayMake) {
    set(slots, slot, (found = ++crowdCount));
    const crowd = crowdAt(crowds, found);
    memory.fill(changetype<usize>(crowd), 0, offsetof<Crowd>());
    crowd.parent = parent;
    crowd.group = group;
  }
  return found;
}

/** Equal sizes are listed in rank order, so that pages agree however they were found. */
@inline function isListedAfter(a: u32, b: u32, hasHigh: bool): bool {
  const difference = retainedAt(a, hasHigh) - retainedAt(b, hasHigh);
  return difference < 0 || (difference == 0 && a > b);
}

function addToHeap(heap: usize, rank: u32, hasHigh: bool): void {
  let i = kept++;
  for (; i > 0 && isListedAfter(rank, get(heap, (i - 1) >> 1), hasHigh); i = (i - 1) >> 1) {
    set(heap, i, get(heap, (i - 1) >> 1));
  }
  set(heap, i, rank);
}

function replaceSmallest(heap: usize, rank: u32, hasHigh: bool): void {
  let i: u32 = 0;
  for (let child: u32 = 1; child < kept; child = 2 * i + 1) {
    if (child + 1 < kept && isListedAfter(get(heap, child + 1), get(heap, child), hasHigh)) child++;
    if (!isListedAfter(get(heap, child), rank, hasHigh)) break;
    set(heap, i, get(heap, child));
    i = child;
  }
  set(heap, i, rank);
}
