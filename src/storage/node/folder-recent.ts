import { existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { RecentDump, RecentStore } from '../recent-dumps';
import { namesIn, readJson, writeWhole } from './files';

/** A build machine opens new dumps for ever, and every command reads this list. */
const MOST_KEPT = 100;
const SUFFIX = '.json';

/** The recent list under Node: a file for each dump, and beside it a copy of its mapping. */
export class FolderRecent implements RecentStore {
  constructor(private readonly folder: string) {}

  async list(): Promise<RecentDump[]> {
    return this.#fingerprints().flatMap((fingerprint) => {
      const dump = readJson<RecentDump>(this.#entry(fingerprint));
      if (dump?.options.mapping && !existsSync(this.#mapping(fingerprint))) delete dump.options.mapping;
      return dump ?? [];
    });
  }

  async put(dump: RecentDump): Promise<void> {
    const { fingerprint, options } = dump;
    const content = this.#mapping(fingerprint);
    if (options.mapping?.content instanceof Blob) {
      writeWhole(content, new Uint8Array(await options.mapping.content.arrayBuffer()));
    }
    const mapping = options.mapping && { name: options.mapping.name, content };
    writeWhole(this.#entry(fingerprint), JSON.stringify({ ...dump, options: { ...options, mapping } }));
    const usedAt = (other: string) => statSync(this.#entry(other), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const all = this.#fingerprints();
    if (all.length <= MOST_KEPT) return;
    for (const old of all.sort((a, b) => usedAt(b) - usedAt(a)).slice(MOST_KEPT)) await this.remove(old);
  }

  async remove(fingerprint: string): Promise<void> {
    for (const path of [this.#entry(fingerprint), this.#mapping(fingerprint)]) rmSync(path, { force: true });
  }

  #fingerprints(): string[] {
    return namesIn(this.folder).flatMap((name) =>
      name.endsWith(SUFFIX) ? name.slice(0, -SUFFIX.length) : [],
    );
  }

  #entry = (fingerprint: string) => join(this.folder, fingerprint + SUFFIX);
  #mapping = (fingerprint: string) => join(this.folder, `${fingerprint}.mapping.txt`);
}
