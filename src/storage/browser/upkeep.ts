import { cacheDatabase, chunksOf, type StoredEntry } from './database';
import { CACHE_SHARE_OF_QUOTA, evict, fingerprintIn, versionIn } from '../dump-cache';
import { ifFree, useLock, writeLock } from './locks';

/** What one dump may take, with every other evicted. */
const LARGEST_SHARE = 0.8;

export async function unpackedFolder(): Promise<FileSystemDirectoryHandle> {
  return (await navigator.storage.getDirectory()).getDirectoryHandle('unpacked', { create: true });
}

/** A worker that reads the index meanwhile goes on doing so: its Blobs outlive their records. */
export async function removeEntry(key: string): Promise<void> {
  const database = await cacheDatabase();
  if ((await database.get('entries', key))?.kind === 'unpacked') {
    await (await unpackedFolder()).removeEntry(key).catch((error: Error) => {
      if (error.name !== 'NotFoundError') throw error;
    });
  }
  const transaction = database.transaction(['entries', 'manifests', 'chunks'], 'readwrite');
  await Promise.all([
    transaction.objectStore('entries').delete(key),
    transaction.objectStore('manifests').delete(key),
    transaction.objectStore('chunks').delete(chunksOf(key)),
    transaction.done,
  ]);
}

/** Marks an entry as used. That only orders evictions, so nothing waits for it or minds if it fails. */
export function touch(key: string): void {
  const update = async () => {
    const { store, done } = (await cacheDatabase()).transaction('entries', 'readwrite');
    const entry = await store.get(key);
    await Promise.all([entry && store.put({ ...entry, usedAt: Date.now() }), done]);
  };
  update().catch(() => undefined);
}

/** Enters an incomplete entry, and evicts the least recently used ones to make room for it. */
export async function reserve(key: string, kind: StoredEntry['kind'], bytes: number): Promise<void> {
  const database = await cacheDatabase();
  const { quota = Infinity } = await navigator.storage.estimate();
  if (bytes > quota * LARGEST_SHARE)
    throw new DOMException('The storage quota is too small.', 'QuotaExceededError');
  await database.put('entries', { key, kind, bytes, usedAt: Date.now(), complete: false });
  await evict(await database.getAll('entries'), key, quota * CACHE_SHARE_OF_QUOTA, (other) =>
    removeIfIdle(other, () => true),
  );
}

export async function sweep(): Promise<void> {
  const listedAt = Date.now();
  const entries = await (await cacheDatabase()).getAll('entries');
  const indexes = entries
    .filter(({ kind, complete }) => kind === 'index' && complete)
    .sort((a, b) => a.usedAt - b.usedAt);
  const latestVersion = new Map(indexes.map(({ key }) => [fingerprintIn(key), versionIn(key)]));
  // That takes in the copy with no index that a cancelled open leaves, and what was cached before a file's edit.
  const isLeftover = ({ key, complete, usedAt }: StoredEntry) =>
    !complete || (usedAt <= listedAt && latestVersion.get(fingerprintIn(key)) !== versionIn(key));
  for (const { key } of entries.filter(isLeftover)) await removeIfIdle(key, isLeftover);
}

/** Asks `stillUnwanted` under the locks, because a writer may have finished since the entry was listed. */
async function removeIfIdle(key: string, stillUnwanted: (entry: StoredEntry) => boolean): Promise<boolean> {
  let removed = false;
  await ifFree(writeLock(key), () =>
    ifFree(useLock(key), async () => {
      const entry = await (await cacheDatabase()).get('entries', key);
      removed = !entry || stillUnwanted(entry);
      if (removed) await removeEntry(key);
    }),
  );
  return removed;
}
