import { BlobSource } from '../../bytes/sources/browser-source';
import { CACHED_INDEX } from '../../bytes/dump-file';
import { JoinedSource } from '../../bytes/sources/joined-source';
import { cacheDatabase, chunksOf } from './database';
import { removeEntry, reserve, touch } from './upkeep';
import type { StoredIndex } from '../index-store';
import { joinParts, splitParts } from '../parts';
import { acquire, writeLock } from './locks';

/** Smaller Blobs are slower to write, and larger ones fail just after the browser starts. */
const CHUNK_BYTES = 16 << 20;
/**
 * The browser keeps a written Blob in memory until a full collection, but V8 does not know a Blob's size.
 * Buffers as large, which live this long, bring those collections on; never touched, they take no memory.
 */
const BALLAST_CHUNKS = 8;

/** Lays the parts end to end and cuts them into chunks, so that small columns cost no commit of their own. */
export async function writeIndex(
  key: string,
  index: StoredIndex<unknown>,
  pace?: () => Promise<void>,
): Promise<void> {
  const { contents, whole } = joinParts(index);
  const release = await acquire(writeLock(key));
  try {
    const database = await cacheDatabase();
    await removeEntry(key);
    await reserve(key, 'index', whole.size);
    // A Blob refuses shared memory.
    const unshared = new Uint8Array(Math.min(CHUNK_BYTES, whole.size));
    const ballast: ArrayBuffer[] = [];
    for (let offset = 0; offset < whole.size; offset += CHUNK_BYTES) {
      await pace?.();
      const length = Math.min(CHUNK_BYTES, whole.size - offset);
      let filled = 0;
      for (const run of whole.runs(offset, length)) {
        unshared.set(run, filled);
        filled += run.length;
      }
      await database.put('chunks', new Blob([unshared.subarray(0, length)]), [key, offset / CHUNK_BYTES]);
      ballast.push(new ArrayBuffer(length));
      if (ballast.length > BALLAST_CHUNKS) ballast.shift();
    }
    await pace?.();
    const transaction = database.transaction(['entries', 'manifests'], 'readwrite');
    await Promise.all([
      transaction.objectStore('manifests').put(contents, key),
      transaction
        .objectStore('entries')
        .put({ key, kind: 'index', bytes: whole.size, usedAt: Date.now(), complete: true }),
      transaction.done,
    ]);
  } catch (error) {
    await removeEntry(key);
    throw error;
  } finally {
    release();
  }
}

export async function readIndex(key: string): Promise<StoredIndex<unknown> | undefined> {
  const transaction = (await cacheDatabase()).transaction(['manifests', 'chunks']);
  const [stored, chunks] = await Promise.all([
    transaction.objectStore('manifests').get(key),
    transaction.objectStore('chunks').getAll(chunksOf(key)),
    transaction.done,
  ]);
  if (!stored) return undefined;
  const whole = new JoinedSource(chunks.map((chunk) => new BlobSource(chunk, CACHED_INDEX)));
  touch(key);
  return splitParts(stored, whole);
}
