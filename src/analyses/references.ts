import type { Obj } from '../heap/obj';
import type { Strength } from '../index/model';
import type { Paging } from './paging';

export interface ReferencesArgs extends Paging {
  object: string;
  direction: 'incoming' | 'outgoing';
}

/** The object at the other end of a reference. */
export interface Reference extends Obj {
  /** `Holder.activity`, `Object[3]`, `<class>`. */
  reference: string;
  /** Absent when the reference is strong. */
  referenceStrength?: Strength;
}

export interface References {
  total: number;
  references: Reference[];
}
