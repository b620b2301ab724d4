import { BlobSource } from '../../bytes/sources/browser-source';
import { cacheDatabase } from './database';
import { removeEntry, reserve, touch, unpackedFolder } from './upkeep';
import type { UnpackedCopy, UnpackedWriter } from '../dump-cache';
import { acquire, useLock, writeLock } from './locks';

/** An archive does not say how much it holds, so room is made in steps of this size. */
const RESERVE_BYTES = 256 << 20;

export async function readUnpacked(key: string): Promise<UnpackedCopy | undefined> {
  const release = await acquire(useLock(key), 'shared');
  const entry = await (await cacheDatabase()).get('entries', key);
  if (entry?.complete) {
    const handle = await (await unpackedFolder()).getFileHandle(key).catch(() => undefined);
    // A File, because a sync access handle would shut out every other tab.
    const file = await handle?.getFile();
    if (file?.size === entry.bytes) {
      touch(key);
      return { bytes: new BlobSource(file, 'The unpacked copy'), warnings: entry.warnings ?? [] };
    }
  }
  release();
  return undefined;
}

export async function writeUnpacked(key: string): Promise<UnpackedWriter | UnpackedCopy> {
  const release = await acquire(writeLock(key));
  try {
    const copy = await readUnpacked(key);
    if (!copy) return await startWriting(key, release);
    release();
    return copy;
  } catch (error) {
    release();
    throw error;
  }
}

async function startWriting(key: string, release: () => void): Promise<UnpackedWriter> {
  await removeEntry(key);
  await reserve(key, 'unpacked', 0);
  const handle = await (await unpackedFolder()).getFileHandle(key, { create: true });
  const access = await handle.createSyncAccessHandle();
  let bytes = 0;
  let reserved = 0;
  return {
    async append(chunk) {
      if (bytes + chunk.length > reserved) {
        reserved = bytes + chunk.length + Math.min(bytes, RESERVE_BYTES);
        await reserve(key, 'unpacked', reserved);
      }
      if (access.write(chunk, { at: bytes }) !== chunk.length)
        throw new DOMException('The disk is full.', 'QuotaExceededError');
      bytes += chunk.length;
    },
    async finish(warnings) {
      access.close();
      await (
        await cacheDatabase()
      ).put('entries', { key, kind: 'unpacked', bytes, usedAt: Date.now(), complete: true, warnings });
      const copy = await readUnpacked(key);
      if (!copy) throw new Error('The unpacked copy was removed while it was written.');
      release();
      return copy;
    },
    async discard() {
      access.close();
      await removeEntry(key).finally(release);
    },
  };
}
