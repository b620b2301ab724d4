import type { ByteSource } from '../bytes/byte-source';

/** One cached index: a structured-clonable manifest, and named runs of bytes that are read lazily. */
export interface StoredIndex<Manifest> {
  manifest: Manifest;
  parts: Record<string, ByteSource>;
}

/** The disposable cache of indexes. */
export interface IndexStore {
  /** Commits the manifest last. A write that fails or is cut short leaves nothing that `read` returns. */
  write(key: string, index: StoredIndex<unknown>): Promise<void>;
  /** Undefined unless the manifest and every chunk of every part are there. */
  read(key: string): Promise<StoredIndex<unknown> | undefined>;
}
