import type { Value } from '../heap/obj';
import type { Paging } from './paging';

export interface CollectionContentsArgs extends Paging {
  /** A collection, a map or an array. */
  object: string;
}

export interface CollectionContents {
  className: string;
  kind: 'list' | 'set' | 'queue' | 'map' | 'array';
  total: number;
  /** Slots in the backing array. */
  capacity?: number;
  /** For all but maps. */
  elements?: Value[];
  entries?: { key: Value; value: Value }[];
  /** Set when the collection is damaged, or was changing as the dump was taken. */
  warning?: string;
}
