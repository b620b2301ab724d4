import { readIndex, writeIndex } from './browser-indexes';
import { readUnpacked, writeUnpacked } from './browser-unpacked';
import { cacheDatabase } from './cache-database';
import { removeEntry, sweep } from './cache-upkeep';
import type { DumpCache } from './dump-cache';

/** Indexes in IndexedDB, and unpacked archives in the origin's private file system. */
export const browserCache: DumpCache = {
  read: readIndex,
  write: writeIndex,
  readUnpacked,
  writeUnpacked,
  sweep,
  list: async () => (await (await cacheDatabase()).getAll('entries')).filter((entry) => entry.complete),
  async remove(keys) {
    for (const key of keys) await removeEntry(key);
  },
};
