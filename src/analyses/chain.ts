import type { Obj } from '../heap/obj';
import type { RootKind, Strength } from '../index/model';

export interface ChainArgs {
  object: string;
  /** Default true: `sessions["abc"]`, in place of the table and its nodes. */
  collapse?: boolean;
}

export interface ChainStep extends Obj {
  /** The edge into this step: `Holder.activity`, `sessions["abc"]`, `Node.next ×2,000,000`. The first reads `GC root: thread`. */
  reference: string;
  /** Absent when the reference is strong. */
  referenceStrength?: Strength;
  /** The qualified class that declares the field. */
  declaredBy?: string;
  /** How many references this step stands for, when a run was folded into it. */
  repeats?: number;
  /** How many of a collection's own objects were left out before this step. */
  collapsed?: number;
}

export interface Chain {
  /** From the root down. Empty for garbage. */
  steps: ChainStep[];
  root?: RootKind;
  /** The object's: that of the chain's weakest reference. */
  strength: Strength;
  /** References from the root to the object, before folding and collapsing. */
  length: number;
  /** Something to know before trusting the chain, or why there is none. */
  note?: string;
}
