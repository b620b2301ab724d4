import type { CaptureWriter } from '../captures';
import { acquire, ifFree, writeLock } from './locks';

export interface BrowserCapture {
  file: File;
  handle: FileSystemFileHandle;
}

/** Until a writable closes, its file stays empty and Chromium keeps the bytes under this suffix. */
const SWAP_SUFFIX = /(\.\d+)?\.crswap$/;

const folder = async () =>
  (await navigator.storage.getDirectory()).getDirectoryHandle('captures', { create: true });

async function create(fileName: string): Promise<CaptureWriter> {
  await sweep();
  const captures = await folder();
  // The browser may otherwise evict the whole origin. The storage screen says whether it agreed.
  void navigator.storage.persist();
  const release = await acquire(writeLock(fileName));
  const giveUp = (error: unknown) => {
    release();
    throw error;
  };
  const handle = await captures.getFileHandle(fileName, { create: true }).catch(giveUp);
  const writable = await handle.createWritable().catch(giveUp);
  return {
    append: (chunk) => writable.write(chunk as Uint8Array<ArrayBuffer>),
    async finish() {
      await writable.close();
      release();
      return { file: await handle.getFile(), handle };
    },
    async discard() {
      await writable.abort().catch(giveUp);
      await captures.removeEntry(fileName).finally(release);
    },
  };
}

/** Undefined unless it is there and whole. */
async function find(fileName: string): Promise<BrowserCapture | undefined> {
  const handle = await (await folder()).getFileHandle(fileName).catch(() => undefined);
  const file = await handle?.getFile().catch(() => undefined);
  return handle && file?.size && !SWAP_SUFFIX.test(fileName) ? { file, handle } : undefined;
}

const namesIn = async (captures: FileSystemDirectoryHandle) => {
  const names: string[] = [];
  for await (const name of captures.keys()) names.push(name);
  return names;
};

/** Newest first. */
async function list(): Promise<BrowserCapture[]> {
  const found = await Promise.all((await namesIn(await folder())).map(find));
  return found.filter((one) => one !== undefined).sort((a, b) => b.file.lastModified - a.file.lastModified);
}

/** Removes what a tab that was closed during a pull has left. What cannot go now goes the next time. */
async function sweep(): Promise<void> {
  const captures = await folder();
  for (const name of await namesIn(captures)) {
    await ifFree(writeLock(name.replace(SWAP_SUFFIX, '')), async () => {
      const { size } = await (await captures.getFileHandle(name)).getFile();
      if (size === 0 || SWAP_SUFFIX.test(name)) await captures.removeEntry(name);
    }).catch(() => undefined);
  }
}

/** Dumps taken from devices, in the origin's private file system. */
export const browserCaptures = {
  create,
  find,
  list,
  sweep,
  remove: async (fileName: string) => (await folder()).removeEntry(fileName),
};
