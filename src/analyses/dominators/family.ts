import type { Heap } from '../../heap/heap';
import { firstWhere } from '../../index/machine/column';
import type { ObjectId, Rank } from '../../index/model';
import type { Task } from '../../index/task';
import { ROOT_RANK, type DominatorView, type Group, type Spot } from './view';
import { largestCrowdFirst, sortMembers, walkCrowds, type Crowd } from './walk';

export interface Member {
  rank: Rank;
  object: ObjectId;
  group: Group;
  bytes: number;
}

/** An object's children, or a crowd's members, in a size that does not grow with their number. */
export interface Family {
  count: number;
  bytes: number;
  /** Largest first. */
  largest: Member[];
  /** By class, largest first. */
  crowds: Crowd[];
}

/** As many as a map can tell apart, and the first two pages of a table. */
export const LARGEST_KEPT = 200;

/**
 * A kernel needs four whole columns, which after a reopen take a while to load. So children are first read one by one,
 * until there are this many or the pages that they lie on have taken this long.
 */
const MOST_POINT_READS = 8_192;
const LONGEST_POINT_READS_MS = 60;

/** A smaller subtree lies on a page or two, and is not worth a place in the cache. */
const LEAST_REMEMBERED = 8_192;

const EXPLORED_LEVELS = 8;
/** Smaller parts of a crowd could not be seen even if it filled the window. */
const LEAST_EXPLORED_SHARE = 1 / 2_000;

const crowdsName = (levels: number, leastShare: number) => `crowds ${levels} ${leastShare}`;

export function familyAt(view: DominatorView, spot: Spot, task: Task): Promise<Family> {
  return rememberIfLarge(
    view,
    'family',
    spot,
    async () => readFewChildren(view, spot) ?? walkFamily(view, spot, task),
  );
}

/** A crowd with what it holds, as far down as a map could show. */
export async function exploreCrowd(view: DominatorView, spot: Spot, task: Task): Promise<Crowd> {
  return (await crowdsBelow(view, spot, EXPLORED_LEVELS, LEAST_EXPLORED_SHARE, task))[0];
}

/** What exploring this crowd, or failing that one above it, has already found of it. */
export function exploredEarlier(view: DominatorView, { owner, path }: Spot) {
  for (let length = path.length; length > 0; length--) {
    const key = view.cacheKey(crowdsName(EXPLORED_LEVELS, LEAST_EXPLORED_SHARE), {
      owner,
      path: path.slice(0, length),
    });
    let crowd = (view.index.tables.remembered.get(key) as Crowd[] | undefined)?.at(0);
    for (const wanted of path.slice(length)) crowd = crowd?.children.find(({ group }) => group === wanted);
    if (crowd) return { crowd, complete: length === path.length };
  }
  return undefined;
}

/** The crowds that a spot's members hold, `levels` deep, without those below `leastShare` of it. */
export function crowdsBelow(view: DominatorView, spot: Spot, levels: number, leastShare: number, task: Task) {
  return rememberIfLarge(view, crowdsName(levels, leastShare), spot, async () => {
    const deepest = spot.path.length + levels;
    const crowds = await view.index.machine.withScratch((scratch) =>
      walkCrowds(view, scratch, spot, { deepest }, task),
    );
    const leastBytes = leastShare * sumOfBytes(crowds);
    const prune = (all: Crowd[]): Crowd[] =>
      all
        .filter(({ bytes }) => bytes >= leastBytes)
        .map((crowd) => ({ ...crowd, children: prune(crowd.children) }));
    return prune(crowds);
  });
}

/** Members `start` up to `end` of a family, and the bytes of all that come after them. */
export async function membersAt(
  heap: Heap,
  view: DominatorView,
  spot: Spot,
  start: number,
  end: number,
  task: Task,
) {
  const { count, bytes, largest } = await familyAt(view, spot, task);
  if (Math.min(end, count) <= largest.length) {
    return {
      count,
      members: largest.slice(start, end),
      bytesAfter: bytes - sumOfBytes(largest.slice(0, end)),
    };
  }
  const sort = () => sortMembers(view, spot, count, largest[0].bytes, task);
  const ranks = await heap.cached(view.cacheKey('sorted', spot), sort);
  const members = Array.from(ranks.subarray(start, end), (rank) => memberAt(view, rank));
  return { count, members, bytesAfter: sumOfSorted(view, ranks.subarray(end)) };
}

/** The garbage by class, largest first. It has no tree: nothing there keeps anything alive. */
export function garbageCrowds(view: DominatorView): Crowd[] {
  const { objects, reachableObjects } = view.index.shapes;
  const crowds = new Map<Group, Crowd>();
  view.shallowBytesByShape.forEach((size, shape) => {
    const members = objects[shape] - reachableObjects[shape];
    if (members * size > 0)
      join(crowds, view.groupByShape[shape], members, members * size, members * size, 0);
  });
  return [...crowds.values()].sort(largestCrowdFirst);
}

export const sumOfBytes = (parts: readonly { bytes: number }[]): number =>
  parts.reduce((sum, { bytes }) => sum + bytes, 0);
export const sumOfMembers = (crowds: readonly Crowd[]): number =>
  crowds.reduce((sum, { members }) => sum + members, 0);

export function memberAt(view: DominatorView, rank: Rank): Member {
  const object = view.objectAt(rank);
  return { rank, object, group: view.groupOf(object), bytes: view.bytesAt(rank) };
}

function rememberIfLarge<Result>(
  view: DominatorView,
  what: string,
  spot: Spot,
  compute: () => Promise<Result>,
) {
  return spot.owner !== ROOT_RANK && view.sizeAt(spot.owner) < LEAST_REMEMBERED
    ? compute()
    : view.index.remember(view.cacheKey(what, spot), compute);
}

function readFewChildren(view: DominatorView, { owner, path }: Spot): Family | undefined {
  if (path.length > 1) return undefined;
  const deadline = performance.now() + LONGEST_POINT_READS_MS;
  const children: Member[] = [];
  const end = owner + view.sizeAt(owner);
  for (let rank = owner + 1, reads = 1; rank < end; rank += view.sizeAt(rank), reads++) {
    if (reads > MOST_POINT_READS || (reads % 32 === 0 && performance.now() > deadline)) return undefined;
    const child = memberAt(view, rank);
    if (child.bytes > 0 && (path.length === 0 || child.group === path[0])) children.push(child);
  }
  const crowds = new Map<Group, Crowd>();
  for (const { rank, object, group, bytes } of children.sort(largestMemberFirst)) {
    join(crowds, group, 1, bytes, view.shallowBytesByShape[view.index.shapeOf(object)], rank);
  }
  return familyOf([...crowds.values()].sort(largestCrowdFirst), children.slice(0, LARGEST_KEPT));
}

function walkFamily(view: DominatorView, spot: Spot, task: Task): Promise<Family> {
  const { machine } = view.index;
  return machine.withScratch(async (scratch) => {
    const members = scratch.allocate(Uint32Array, LARGEST_KEPT);
    const crowds = await walkCrowds(view, scratch, spot, { deepest: spot.path.length, members }, task);
    const ranks = (await machine.copyOut(members)).subarray(0, sumOfMembers(crowds));
    return familyOf(crowds, Array.from(ranks, (rank) => memberAt(view, rank)).sort(largestMemberFirst));
  });
}

const largestMemberFirst = (a: Member, b: Member) => b.bytes - a.bytes || a.rank - b.rank;

function familyOf(crowds: Crowd[], largest: Member[]): Family {
  return { count: sumOfMembers(crowds), bytes: sumOfBytes(crowds), largest, crowds };
}

function join(
  crowds: Map<Group, Crowd>,
  group: Group,
  members: number,
  bytes: number,
  shallowBytes: number,
  largest: Rank,
) {
  const crowd = crowds.get(group) ?? {
    group,
    members: 0,
    nested: 0,
    bytes: 0,
    shallowBytes: 0,
    largest,
    children: [],
  };
  crowd.members += members;
  crowd.bytes += bytes;
  crowd.shallowBytes += shallowBytes;
  crowds.set(group, crowd);
}

/** Millions of siblings have few distinct sizes, so this goes from one run of equal sizes to the next. */
function sumOfSorted(view: DominatorView, ranks: Uint32Array): number {
  let sum = 0;
  for (let start = 0; start < ranks.length;) {
    const bytes = view.bytesAt(ranks[start]);
    const length = firstWhere(ranks.length - start, (i) => view.bytesAt(ranks[start + i]) < bytes);
    sum += length * bytes;
    start += length;
  }
  return sum;
}
