import type { Heap } from '../../heap/heap';
import type { Obj } from '../../heap/obj';
import { firstWhere } from '../../index/machine/column';
import type { AndroidHeap, Tally } from '../../index/model';
import { checkpoint, type Task } from '../../index/task';
import { familyAt, garbageCrowds, memberAt, sumOfBytes, sumOfMembers } from './family';
import { garbageOfClass } from './garbage';
import { groupsAt, type Grouping } from './groups';
import { crowdKey, GARBAGE, WHOLE_HEAP, type NodeKey } from './node';
import { childFrom, pageOfRows, rowsOf, type Row } from './rows';
import { DominatorView, locate, type Spot } from './view';

export interface DominatorTreeArgs {
  /** An address, a group's `group`, or `garbage`. Default: the whole heap. */
  object?: NodeKey;
  /** Default 1. */
  maxDepth?: number;
  /** Of each node. Default 10. */
  maxChildren?: number;
  /** Skips this many of the first level. */
  offset?: number;
  groupByClass?: boolean;
  /** With `groupByClass`, lists an object as itself when it is most of its class. */
  largeApart?: boolean;
  /** Weighs the tree by one Android heap's bytes alone. Sizes then leave out the other heaps. */
  heap?: AndroidHeap;
}

export interface Branch {
  /** Largest first. Absent below `maxDepth`, and when there are none. */
  children?: (DominatorChild | DominatorGroup)[];
  /** The children that come after those listed. */
  remainder?: { children: number; retainedBytes: number };
}

export interface DominatorChild extends Obj, Branch {
  /** The dominator's field that holds it, when one does. */
  field?: string;
  /** How many objects it keeps alive, besides itself. */
  retainedObjects: number;
}

/** Siblings of one class. Its children are the groups of what they dominate. */
export interface DominatorGroup extends Branch {
  /** Pass as `object` to list its members. */
  group: NodeKey;
  className: string;
  objects: number;
  /** How many of its members, the largest, are listed beside it and left out of its figures. */
  apart?: number;
  shallowBytes: number;
  retainedBytes: number;
}

export interface DominatorTree extends Branch {
  children: (DominatorChild | DominatorGroup)[];
  /** Set when `object` is an address. */
  object?: Obj;
  retainedBytes: number;
  /** Set for the whole heap. */
  unreachable?: Tally;
}

/** Depth and width multiply. Past this many nodes, a branch has only its remainder. */
const MOST_NODES = 5_000;

const DEFAULT_CHILDREN = 10;
/** What nearly every investigation starts with is kept with the cache. */
const REMEMBERED_LEVELS = 2;

interface Opening {
  branch: DominatorChild | DominatorGroup;
  key: NodeKey;
  spot: Spot;
}

export async function dominatorTree(heap: Heap, args: DominatorTreeArgs, task: Task): Promise<DominatorTree> {
  const { maxDepth = 1, maxChildren = DEFAULT_CHILDREN, offset = 0 } = args;
  const view = await DominatorView.of(heap.index, args.heap);
  const at = locate(heap, args.object);
  const isCrowd = at.in === 'tree' && at.spot.path.length > 0;
  const object = at.object === undefined || isCrowd ? undefined : heap.obj(at.object);
  const end = offset + maxChildren;
  if (at.in === 'garbage') {
    if (object) return { object, retainedBytes: object.retainedBytes, children: [] };
    return at.className
      ? garbageOfClass(heap, at.className, offset, end, task)
      : garbageByClass(heap, view, offset, end);
  }

  const { key, spot } = at;
  const retainedBytes = object ? view.bytesAt(spot.owner) : (await familyAt(view, spot, task)).bytes;
  const tree: DominatorTree = { ...(object && { object }), retainedBytes, children: [] };
  if (key === WHOLE_HEAP) {
    const garbage = garbageCrowds(view);
    tree.unreachable = { objects: sumOfMembers(garbage), bytes: sumOfBytes(garbage) };
  }

  /** Gives a branch its children `start` up to `stop`, and returns them to be opened in turn. */
  async function open(
    branch: Branch,
    from: Omit<Opening, 'branch'>,
    depth: number,
    start: number,
    stop: number,
  ) {
    const remembered =
      key === WHOLE_HEAP && depth < REMEMBERED_LEVELS && start === 0 && stop === DEFAULT_CHILDREN;
    const { count, listed, bytesAfter } = await (args.groupByClass
      ? listGroups(heap, view, from, args.largeApart ?? false, start, stop, task)
      : listMembers(heap, view, from.spot, remembered, start, stop, task));
    if (listed.length > 0) branch.children = listed.map((opening) => opening.branch);
    if (count > stop) branch.remainder = { children: count - stop, retainedBytes: bytesAfter };
    return listed;
  }

  // The largest is opened first, so that the room goes to where the memory is, however deep that lies.
  const waiting: (Opening & { depth: number })[] = [];
  let room = MOST_NODES;
  function queue(openings: Opening[], depth: number) {
    room -= openings.length;
    for (const opening of depth < maxDepth ? openings : []) {
      const { retainedBytes } = opening.branch;
      const place = firstWhere(
        waiting.length,
        (other) => waiting[other].branch.retainedBytes >= retainedBytes,
      );
      waiting.splice(place, 0, { ...opening, depth });
    }
  }
  queue(await open(tree, at, 0, offset, end), 1);
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    await checkpoint(task);
    queue(
      await open(next.branch, next, next.depth, 0, Math.max(0, Math.min(maxChildren, room))),
      next.depth + 1,
    );
  }
  return tree;
}

/** Call before an index is saved, so that the top of its tree answers at once after every reopening. */
export async function rememberTopOfTree(heap: Heap): Promise<void> {
  await dominatorTree(heap.seenWith('none'), { maxDepth: REMEMBERED_LEVELS }, {});
}

async function listMembers(
  heap: Heap,
  view: DominatorView,
  spot: Spot,
  remembered: boolean,
  start: number,
  end: number,
  task: Task,
) {
  const read = () => pageOfRows(heap, view, spot, start, end, task);
  const page = await (remembered ? view.index.remember(view.cacheKey('rows', spot), read) : read());
  return { ...page, listed: page.rows.map((row) => openingOf(heap, row)) };
}

async function listGroups(
  heap: Heap,
  view: DominatorView,
  { key, spot }: Omit<Opening, 'branch'>,
  largeApart: boolean,
  start: number,
  end: number,
  task: Task,
) {
  const groupings = await groupsAt(view, spot, largeApart, task);
  const page = groupings.slice(start, end);
  const singles = page.filter(({ single }) => single).map(({ largest }) => memberAt(view, largest));
  const rows = rowsOf(view, spot, singles);
  const listed = page.map((grouping): Opening => {
    if (grouping.single) return openingOf(heap, rows.shift()!);
    const branch = groupFrom(heap, key, grouping);
    return { branch, key: branch.group, spot: { owner: spot.owner, path: [...spot.path, grouping.group] } };
  });
  return { count: groupings.length, listed, bytesAfter: sumOfBytes(groupings.slice(end)) };
}

function garbageByClass(heap: Heap, view: DominatorView, start: number, end: number): DominatorTree {
  const crowds = garbageCrowds(view);
  const after = crowds.slice(end);
  return {
    retainedBytes: sumOfBytes(crowds),
    children: crowds.slice(start, end).map((crowd) => groupFrom(heap, GARBAGE, crowd)),
    ...(after.length > 0 && { remainder: { children: after.length, retainedBytes: sumOfBytes(after) } }),
  };
}

function openingOf(heap: Heap, row: Row): Opening {
  const branch = childFrom(heap, row);
  return { branch, key: branch.address, spot: { owner: row.rank, path: [] } };
}

function groupFrom(
  heap: Heap,
  parent: NodeKey,
  { group, members, shallowBytes, bytes, apart }: Grouping,
): DominatorGroup {
  const className = heap.classes.all[group].name;
  return {
    group: crowdKey(parent, className),
    className,
    objects: members,
    shallowBytes,
    retainedBytes: bytes,
    ...(!!apart && { apart }),
  };
}
