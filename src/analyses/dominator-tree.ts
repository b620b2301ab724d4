import type { Obj } from '../heap/obj';
import type { Tally } from '../index/model';
import type { NodeKey } from './dominator-node';

export interface DominatorTreeArgs {
  /** An address, or a group's `group`. Default: the whole heap. */
  object?: NodeKey;
  /** Default 1. */
  maxDepth?: number;
  /** Of each node. Default 10. */
  maxChildren?: number;
  /** Skips this many of the first level. */
  offset?: number;
  groupByClass?: boolean;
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
}

/** Siblings of one class. Its children are the groups of what they dominate. */
export interface DominatorGroup extends Branch {
  /** Pass as `object` to list its members. */
  group: NodeKey;
  className: string;
  objects: number;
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
