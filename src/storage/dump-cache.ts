import type { ByteSource } from '../bytes/byte-source';
import type { IndexStore, StoredIndex } from './index-store';

/** A file as it was when it was opened. A fingerprint only samples it, so an edit shows in `modified`. */
export interface FileVersion {
  fingerprint: string;
  modified: number;
}

export interface CacheEntry {
  key: string;
  kind: 'index' | 'unpacked';
  bytes: number;
  /** Epoch milliseconds. */
  usedAt: number;
}

/** The HPROF bytes out of an archive. */
export interface UnpackedCopy {
  bytes: ByteSource;
  warnings: string[];
}

export interface UnpackedWriter {
  append(chunk: Uint8Array): Promise<void>;
  finish(warnings: string[]): Promise<UnpackedCopy>;
  discard(): Promise<void>;
}

/** Everything about dumps that can be made again from their files. */
export interface DumpCache extends IndexStore {
  /** `pace` is awaited before each chunk, so that other work can go first. */
  write(key: string, index: StoredIndex<unknown>, pace?: () => Promise<void>): Promise<void>;
  /** Keeps the copy from eviction for as long as this thread lives. */
  readUnpacked(key: string): Promise<UnpackedCopy | undefined>;
  /** The copy itself, if another writer got there first. */
  writeUnpacked(key: string): Promise<UnpackedWriter | UnpackedCopy>;
  /** What is completely written. */
  list(): Promise<CacheEntry[]>;
  remove(keys: string[]): Promise<void>;
  /** Removes what closed or dead workers left half done, and nothing that a live one is using. */
  sweep(): Promise<void>;
}

/** A browser short of space evicts a whole origin, notes included, so the cache stays far from the quota. */
export const CACHE_SHARE_OF_QUOTA = 0.5;

export const bytesIn = (entries: readonly CacheEntry[]): number =>
  entries.reduce((sum, { bytes }) => sum + bytes, 0);

const versionKey = ({ fingerprint, modified }: FileVersion) => `${fingerprint}_${modified}`;

export const unpackedKey = (file: FileVersion): string => `${versionKey(file)}_unpacked`;

export const indexKey = (file: FileVersion, options: { accounting: string; snapshot?: number }): string =>
  `${versionKey(file)}_${options.accounting}_${options.snapshot ?? 'last'}`;

export const fingerprintIn = (key: string): string => key.slice(0, key.indexOf('_'));

/** The same for all entries of one `FileVersion`. */
export const versionIn = (key: string): string => key.split('_', 2).join('_');

export const isUnpackedKey = (key: string): boolean => key.endsWith('_unpacked');

/** Removes the least recently used entries until the rest fit. It spares `kept`, and its unpacked copy. */
export async function evict(
  entries: CacheEntry[],
  kept: string,
  mostBytes: number,
  tryToRemove: (key: string) => Promise<boolean>,
): Promise<void> {
  const spared = [kept, `${versionIn(kept)}_unpacked`];
  let total = bytesIn(entries);
  for (const { key, bytes } of entries.toSorted((a, b) => a.usedAt - b.usedAt)) {
    if (total > mostBytes && !spared.includes(key) && (await tryToRemove(key))) total -= bytes;
  }
}
