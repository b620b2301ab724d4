import { readIndex, writeIndex } from './indexes';
import { readUnpacked, writeUnpacked } from './unpacked';
import { cacheDatabase } from './database';
import { removeEntry, sweep } from './upkeep';
import type { DumpCache } from '../dump-cache';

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
