import { batch, signal } from '@preact/signals-core';
import { type CacheEntry, fingerprintIn, indexKey, unpackedKey } from '../../storage/dump-cache';
import type { DumpOptions, RecentDump } from '../../storage/recent-dumps';
import { type DumpOrigin, findFiles, handlesOf, type PickedFile } from './picked-files';
import type { Platform } from './platform';

/** The dumps that have been opened before: the recent list, what is cached of them, and where their files are. */
export class Library {
  /** Newest first. */
  readonly recent = signal<readonly RecentDump[]>([]);
  readonly cached = signal<readonly CacheEntry[]>([]);
  /** A file that came with no handle can still be read for the rest of this visit. */
  readonly #pickedByFingerprint = new Map<string, PickedFile[]>();

  constructor(private readonly platform: Platform) {}

  /** Also finds what other tabs did. Where storage is blocked the lists stay empty, and dumps still open. */
  async refresh(): Promise<void> {
    const [recent, cached] = await Promise.all([
      this.platform.recent.list(),
      this.platform.cache.list(),
    ]).catch(() => [[], []]);
    batch(() => {
      this.recent.value = recent.sort((a, b) => b.openedAt - a.openedAt);
      this.cached.value = cached;
    });
  }

  async tidy(): Promise<void> {
    // What cannot be swept now is swept the next time.
    await this.platform.cache.sweep().catch(() => undefined);
    await this.refresh();
  }

  entryOf(fingerprint: string): RecentDump | undefined {
    return this.recent.value.find((dump) => dump.fingerprint === fingerprint);
  }

  cachedOf(fingerprint: string): CacheEntry[] {
    return this.cached.value.filter(({ key }) => fingerprintIn(key) === fingerprint);
  }

  /** Whether it opens without its file. */
  isCached(origin: DumpOrigin, options: DumpOptions): boolean {
    return this.cached.value.some(
      ({ key }) => key === indexKey(origin, options) || key === unpackedKey(origin),
    );
  }

  async findFiles({ fingerprint }: DumpOrigin, mayAsk: boolean): Promise<PickedFile[] | undefined> {
    const handles = this.entryOf(fingerprint)?.handles ?? [];
    return handles.length > 0
      ? findFiles(this.platform, handles, mayAsk)
      : this.#pickedByFingerprint.get(fingerprint);
  }

  async remember(
    dump: Omit<RecentDump, 'identities' | 'handles' | 'openedAt'>,
    picked: PickedFile[] | undefined,
  ): Promise<void> {
    if (picked) this.#pickedByFingerprint.set(dump.fingerprint, picked);
    const earlier = this.entryOf(dump.fingerprint);
    const handles = picked ? await handlesOf(picked) : (earlier?.handles ?? []);
    const identities = [...new Set([...(earlier?.identities ?? []), dump.identity])];
    // A full disk is reported when the index is saved.
    await this.platform.recent
      .put({ ...dump, identities, handles, openedAt: Date.now() })
      .catch(() => undefined);
    await this.refresh();
  }

  /** Removes its indexes and its unpacked copy. It stays in the recent list. */
  async forgetIndex(fingerprint: string): Promise<void> {
    await this.refresh();
    await this.platform.cache.remove(this.cachedOf(fingerprint).map(({ key }) => key));
    await this.refresh();
  }

  /** Removes its entry in the recent list, with its handles and mapping, as well. */
  async forget(fingerprint: string): Promise<void> {
    this.#pickedByFingerprint.delete(fingerprint);
    await this.platform.recent.remove(fingerprint);
    await this.forgetIndex(fingerprint);
  }
}
