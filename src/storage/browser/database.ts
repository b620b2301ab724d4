import type { DBSchema } from 'idb';
import type { CacheEntry } from '../dump-cache';
import type { Contents } from '../parts';
import type { RecentDump, RecentStore } from '../recent-dumps';
import { lastingDatabase } from './lasting-database';

export interface StoredEntry extends CacheEntry {
  /** Entered as false before the first byte is written, so that a sweep finds whatever follows. */
  complete: boolean;
  /** An unpacked copy's. */
  warnings?: string[];
}

interface CacheSchema extends DBSchema {
  entries: { key: string; value: StoredEntry };
  manifests: { key: string; value: Contents };
  chunks: { key: [key: string, chunk: number]; value: Blob };
  recent: { key: string; value: RecentDump };
}

/** Apart from what people record, so that clearing one can never touch the other. */
export const cacheDatabase = lastingDatabase<CacheSchema>('holdfast-cache', (database) => {
  database.createObjectStore('entries', { keyPath: 'key' });
  database.createObjectStore('manifests');
  database.createObjectStore('chunks');
  database.createObjectStore('recent', { keyPath: 'fingerprint' });
});

export const chunksOf = (key: string): IDBKeyRange => IDBKeyRange.bound([key, 0], [key, Infinity]);

export const browserRecent: RecentStore = {
  list: async () => (await cacheDatabase()).getAll('recent'),
  put: async (dump) => void (await (await cacheDatabase()).put('recent', dump)),
  remove: async (fingerprint) => (await cacheDatabase()).delete('recent', fingerprint),
};
