import type { ByteSource } from '../bytes/byte-source';
import type { HeapIndex } from '../index/heap-index';
import type { Mapping } from './mapping';
import type { Visibility } from './obj';

/** A dump's objects, as one viewer may see them. */
export class Heap {
  constructor(
    readonly index: HeapIndex,
    readonly file: ByteSource | undefined,
    readonly mapping?: Mapping,
    readonly visibility: Visibility = 'masked',
  ) {}

  /** The same heap and caches, for another viewer. */
  seenWith(visibility: Visibility): Heap {
    return new Heap(this.index, this.file, this.mapping, visibility);
  }

  /** The index's, and the mapping's when it fits badly. */
  get warnings(): string[] {
    return this.index.summary.warnings;
  }
}
