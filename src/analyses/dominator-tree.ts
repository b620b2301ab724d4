import type { Heap } from '../heap/heap';
import type { Obj } from '../heap/obj';
import type { AndroidHeap, Tally } from '../index/model';
import { checkpoint, type Task } from '../index/task';
import {
  familyAt,
  garbageCrowds,
  memberAt,
  membersAt,
  sumOfBytes,
  sumOfMembers,
  type Member,
} from './dominator-family';
import { groupsAt, type Grouping } from './dominator-groups';
import { fieldName, fieldsByTarget, type FieldId } from './dominator-labels';
import { crowdKey, GARBAGE, WHOLE_HEAP, type NodeKey } from './dominator-node';
import { DominatorView, locate, type Spot } from './dominator-view';
import { findObjects } from './find-objects';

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

interface Opening {
  branch: Branch;
  key: NodeKey;
  spot: Spot;
}

export async function dominatorTree(heap: Heap, args: DominatorTreeArgs, task: Task): Promise<DominatorTree> {
  const { maxDepth = 1, maxChildren = 10, offset = 0 } = args;
  const view = await DominatorView.of(heap.index, args.heap);
  const at = locate(heap, args.object);
  const lister = new Lister(heap, view, args, task);
  if (at.in === 'garbage') return lister.garbage(at, offset, offset + maxChildren);

  const { key, spot } = at;
  const isCrowd = spot.path.length > 0;
  const tree: DominatorTree = {
    retainedBytes: isCrowd ? (await familyAt(view, spot, task)).bytes : view.bytesAt(spot.owner),
    children: [],
  };
  if (at.object !== undefined && !isCrowd) tree.object = heap.obj(at.object);
  if (key === WHOLE_HEAP) {
    const garbage = garbageCrowds(view);
    tree.unreachable = { objects: sumOfMembers(garbage), bytes: sumOfBytes(garbage) };
  }
  let level = await lister.open({ branch: tree, key, spot }, offset, offset + maxChildren);
  let room = MOST_NODES;
  for (let depth = 1; depth < maxDepth && level.length > 0; depth++) {
    const next: Opening[] = [];
    for (const opening of level) {
      await checkpoint(task);
      next.push(...(await lister.open(opening, 0, Math.min(maxChildren, room))));
      room -= opening.branch.children?.length ?? 0;
    }
    level = next;
  }
  return tree;
}

class Lister {
  constructor(
    private readonly heap: Heap,
    private readonly view: DominatorView,
    private readonly args: DominatorTreeArgs,
    private readonly task: Task,
  ) {}

  /** Gives a branch its children `start` up to `end`, and returns them to be opened in turn. */
  async open(opening: Opening, start: number, end: number): Promise<Opening[]> {
    const { count, listed, bytesAfter } = await (this.args.groupByClass
      ? this.groups(opening, start, end)
      : this.members(opening, start, end));
    if (listed.length > 0) opening.branch.children = listed.map(({ branch }) => branch);
    if (count > end) opening.branch.remainder = { children: count - end, retainedBytes: bytesAfter };
    return listed;
  }

  async garbage({ object, className }: { object?: number; className?: string }, start: number, end: number) {
    if (object !== undefined) {
      const obj = this.heap.obj(object);
      return { object: obj, retainedBytes: obj.retainedBytes, children: [] };
    }
    const crowds = garbageCrowds(this.view).filter(
      ({ group }) => !className || this.nameOf(group) === className,
    );
    const tree: DominatorTree = { retainedBytes: sumOfBytes(crowds), children: [] };
    if (className === undefined) {
      tree.children = crowds.slice(start, end).map((crowd) => this.group(GARBAGE, crowd));
      if (crowds.length > end)
        tree.remainder = { children: crowds.length - end, retainedBytes: sumOfBytes(crowds.slice(end)) };
      return tree;
    }
    // From the first, since the remainder is what all of those leave.
    const { total, objects } = await findObjects(
      this.heap,
      { className, exactMatch: true, unreachable: true, limit: end },
      this.task,
    );
    tree.children = objects.slice(start).map((obj) => ({ ...obj, retainedObjects: 0 }));
    const retainedBytes = objects.reduce((left, { shallowBytes }) => left - shallowBytes, tree.retainedBytes);
    if (total > end) tree.remainder = { children: total - end, retainedBytes };
    return tree;
  }

  private async members({ spot }: Opening, start: number, end: number) {
    const { count, members, bytesAfter } = await membersAt(this.heap, this.view, spot, start, end, this.task);
    const fields = fieldsByTarget(this.view.index, members.length > 0 ? this.view.holderAt(spot) : undefined);
    return { count, bytesAfter, listed: members.map((member) => this.child(member, fields)) };
  }

  private async groups({ key, spot }: Opening, start: number, end: number) {
    const { view, task } = this;
    const crowds = await groupsAt(view, spot, this.args.largeApart ?? false, task);
    const fields = fieldsByTarget(view.index, view.holderAt(spot));
    const listed = crowds.slice(start, end).map((crowd) =>
      crowd.single
        ? this.child(memberAt(view, crowd.largest), fields)
        : {
            branch: this.group(key, crowd),
            key: crowdKey(key, this.nameOf(crowd.group)),
            spot: { owner: spot.owner, path: [...spot.path, crowd.group] },
          },
    );
    return { count: crowds.length, listed, bytesAfter: sumOfBytes(crowds.slice(end)) };
  }

  private child({ rank, object, bytes }: Member, fields: Map<number, FieldId>) {
    const branch: DominatorChild = {
      ...this.heap.obj(object),
      retainedBytes: bytes,
      retainedObjects: this.view.sizeAt(rank) - 1,
    };
    const field = fields.get(object);
    if (field) branch.field = fieldName(this.heap, field);
    return { branch, key: branch.address, spot: { owner: rank, path: [] } };
  }

  private group(parent: NodeKey, { group, members, shallowBytes, bytes, apart }: Grouping): DominatorGroup {
    const className = this.nameOf(group);
    return {
      group: crowdKey(parent, className),
      className,
      objects: members,
      shallowBytes,
      retainedBytes: bytes,
      ...(apart ? { apart } : {}),
    };
  }

  private nameOf(classId: number): string {
    return this.heap.classes.all[classId].name;
  }
}
