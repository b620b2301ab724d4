import type { Value } from '../heap/obj';
import type { ValueType } from '../index/model';
import type { Paging } from './paging';

export interface ArrayContentsArgs extends Paging {
  /** An array, or a string (always as text). Paging counts elements. */
  object: string;
  /** Default `values`. `hex` is for primitive arrays; `text` for `byte[]` (as UTF-8) and `char[]`. */
  as?: 'values' | 'hex' | 'text';
}

export interface ArrayContents {
  elementType: ValueType;
  total: number;
  values?: Value[];
  /** One for each element, padded to its width. */
  hex?: string[];
  text?: string;
  /** Why there are no values: `[masked]`, `[hidden]`, or that the dump left them out. */
  withheld?: string;
}
