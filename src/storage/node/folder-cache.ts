import {
  appendFile,
  mkdir,
  mkdtemp,
  readdir,
  readFile,
  rename,
  rm,
  stat,
  utimes,
  writeFile,
} from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { CACHED_INDEX } from '../../bytes/dump-file';
import { NodeSource } from '../../bytes/sources/node-source';
import {
  type CacheEntry,
  type DumpCache,
  evict,
  isUnpackedKey,
  type UnpackedCopy,
  type UnpackedWriter,
} from '../dump-cache';
import type { StoredIndex } from '../index-store';
import { type Contents, joinParts, splitParts } from '../parts';
import { isRunning } from './files';

const DRAFT = /^draft-(\d+)-/;

/** The cache under Node: a folder for each entry, written under another name and renamed once complete. */
export class FolderCache implements DumpCache {
  constructor(
    private readonly folder: string,
    private readonly mostBytes: number,
  ) {}

  async write(key: string, index: StoredIndex<unknown>, pace?: () => Promise<void>): Promise<void> {
    const { contents, whole } = joinParts(index);
    const draft = await this.#draft(key);
    try {
      for await (const chunk of whole.stream(0, whole.size)) {
        // A copy, because a question may move the column while the thread pool writes.
        await draft.append(chunk.slice());
        await pace?.();
      }
      await draft.commit(contents);
    } finally {
      await draft.discard();
    }
  }

  async read(key: string): Promise<StoredIndex<unknown> | undefined> {
    const entry = await this.#open<Contents>(key, CACHED_INDEX);
    return entry && splitParts(entry.about, entry.bytes);
  }

  async readUnpacked(key: string): Promise<UnpackedCopy | undefined> {
    const entry = await this.#open<{ size: number; warnings: string[] }>(key, 'The unpacked copy');
    return entry && entry.bytes.size === entry.about.size
      ? { bytes: entry.bytes, warnings: entry.about.warnings }
      : undefined;
  }

  async writeUnpacked(key: string): Promise<UnpackedWriter> {
    const { append, commit, discard } = await this.#draft(key);
    let size = 0;
    return {
      append: (chunk) => ((size += chunk.length), append(chunk)),
      discard,
      finish: async (warnings) => {
        // Another process may have unpacked it meanwhile, and be reading its copy.
        await ((await this.readUnpacked(key)) ? discard() : commit({ size, warnings }));
        const copy = await this.readUnpacked(key);
        if (!copy) throw new Error('The unpacked copy was removed while it was written.');
        return copy;
      },
    };
  }

  async list(): Promise<CacheEntry[]> {
    const entries: CacheEntry[] = [];
    for (const key of await this.#names()) {
      const [bytes, about] = await Promise.all(
        ['bytes', 'about'].map((name) => stat(join(this.folder, key, name)).catch(() => undefined)),
      );
      if (DRAFT.test(key) || !bytes || !about) continue;
      entries.push({
        key,
        kind: isUnpackedKey(key) ? 'unpacked' : 'index',
        bytes: bytes.size + about.size,
        usedAt: about.mtimeMs,
      });
    }
    return entries;
  }

  async remove(keys: string[]): Promise<void> {
    for (const key of keys) await rm(join(this.folder, key), { recursive: true, force: true });
  }

  async sweep(): Promise<void> {
    await this.remove(
      (await this.#names()).filter((name) => DRAFT.test(name) && !isRunning(Number(DRAFT.exec(name)?.[1]))),
    );
  }

  async #names(): Promise<string[]> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    return readdir(this.folder);
  }

  async #open<About>(key: string, what: string): Promise<{ about: About; bytes: NodeSource } | undefined> {
    const aboutPath = join(this.folder, key, 'about');
    try {
      await utimes(aboutPath, new Date(), new Date());
      return {
        about: deserialize(await readFile(aboutPath)) as About,
        bytes: new NodeSource(join(this.folder, key, 'bytes'), what),
      };
    } catch {
      return undefined;
    }
  }

  async #draft(key: string) {
    await this.sweep();
    const draft = await mkdtemp(join(this.folder, `draft-${process.pid}-`));
    await writeFile(join(draft, 'bytes'), '');
    return {
      append: (chunk: Uint8Array) => appendFile(join(draft, 'bytes'), chunk),
      discard: () => rm(draft, { recursive: true, force: true }),
      commit: async (about: unknown) => {
        await writeFile(join(draft, 'about'), serialize(about));
        await this.remove([key]);
        await rename(draft, join(this.folder, key));
        await evict(await this.list(), key, this.mostBytes, (other) => this.remove([other]).then(() => true));
      },
    };
  }
}
