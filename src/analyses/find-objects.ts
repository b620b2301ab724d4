import type { Obj } from '../heap/obj';
import type { Paging } from './paging';

export interface FindObjectsArgs extends Paging {
  /** As the histogram's filter. An address finds that object. */
  className?: string;
  /** `className` is a whole name, and `text` a whole string. */
  exactMatch?: boolean;
  /** Instances of the matching classes' subclasses too. */
  subclasses?: boolean;
  /** Strings that contain this. Case counts. */
  text?: string;
  /** Searches the garbage instead. */
  unreachable?: boolean;
}

export interface FoundObjects {
  total: number;
  /** Largest retained size first. */
  objects: Obj[];
}
