import { type DBSchema, type IDBPDatabase, openDB } from 'idb';
import type { CacheEntry } from '../dump-cache';
import type { Contents } from '../parts';
import type { RecentDump, RecentStore } from '../recent-dumps';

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

let connection: Promise<IDBPDatabase<CacheSchema>> | undefined;

/** Apart from what people record, so that clearing one can never touch the other. */
export function cacheDatabase(): Promise<IDBPDatabase<CacheSchema>> {
  const forget = () => (connection = undefined);
  connection ??= openDB<CacheSchema>('holdfast-cache', 1, {
    upgrade(database) {
      database.createObjectStore('entries', { keyPath: 'key' });
      database.createObjectStore('manifests');
      database.createObjectStore('chunks');
      database.createObjectStore('recent', { keyPath: 'fingerprint' });
    },
    // A newer release in another tab, or someone clearing the site's data, must not wait for this one.
    blocking(_current, _wanted, event) {
      (event.target as IDBDatabase).close();
      forget();
    },
    terminated: forget,
  });
  return connection;
}

export const chunksOf = (key: string): IDBKeyRange => IDBKeyRange.bound([key, 0], [key, Infinity]);

export const browserRecent: RecentStore = {
  list: async () => (await cacheDatabase()).getAll('recent'),
  put: async (dump) => void (await (await cacheDatabase()).put('recent', dump)),
  remove: async (fingerprint) => (await cacheDatabase()).delete('recent', fingerprint),
};
