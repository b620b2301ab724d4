import { type ReadonlySignal, signal } from '@preact/signals-core';
import { shortIdentity } from '../../bytes/fingerprint';
import { Refusal } from '../../heap/refusal';
import type { RecentDump } from '../../storage/recent-dumps';
import type { DumpOwner } from './dump-owner';
import { WarmWorkers } from './dump-worker';
import { Library } from './library';
import { type IndexChoices, OpenDump } from './open-dump';
import {
  type DumpOrigin,
  groupFragments,
  identify,
  type IdentifiedFiles,
  type PickedFile,
  refName,
} from './picked-files';
import type { Platform } from './platform';

/** The open dumps and the recent ones. The window and the tools both go through this. */
export class Dumps {
  /** In the order of opening, failed ones included. */
  readonly open = signal<readonly OpenDump[]>([]);
  /** Newest first. */
  readonly recent: ReadonlySignal<readonly RecentDump[]>;
  readonly library: Library;
  /** Resolves once `recent` has been read. */
  readonly loaded: Promise<void>;
  readonly #workers: WarmWorkers;
  readonly #owner: DumpOwner;
  #keepsWarm = false;
  /** Resolves once every file given so far is in `open`. */
  #listed = Promise.resolve();

  constructor(private readonly platform: Platform) {
    const library = (this.library = new Library(platform));
    this.recent = library.recent;
    this.loaded = library.refresh();
    this.#workers = new WarmWorkers(platform);
    this.#owner = {
      nameOf: (dump) => nameAmong(dump.fileName, dump.identity.value, this.open.value),
      takeWorker: () => this.#workers.take(),
      startSqlWorker: () => this.#workers.startSql(),
      identify: (picked) => identify(platform, picked),
      findFiles: (origin, mayAsk) => library.findFiles(origin, mayAsk),
      isCached: (origin, options) => library.isCached(origin, options),
      remember: ({ origin, identity, options, summary }, picked) =>
        library.remember(
          {
            ...origin,
            identity: identity.peek(),
            options: options.peek(),
            objects: summary.peek()?.objectCount ?? 0,
          },
          picked,
        ),
      warm: () => this.#warm(),
      tidy: () => library.tidy(),
      remove: (dump) => (this.open.value = this.open.peek().filter((other) => other !== dump)),
    };
  }

  /** From now on, a worker is started before it is needed. Also sweeps what an earlier visit left. */
  keepWarm(): void {
    this.#keepsWarm = true;
    this.#warm();
    void this.library.tidy();
  }

  /** Closes every dump and ends every worker. */
  stop(): void {
    this.#keepsWarm = false;
    for (const dump of this.open.peek()) dump.close();
    this.#workers.stop();
  }

  /** Resolves within milliseconds, with the dumps listed and opening. One that is open already is joined. */
  async openFiles(
    picked: PickedFile[],
    options: IndexChoices = {},
    otherwise?: 'as last time',
  ): Promise<OpenDump[]> {
    const opening = groupFragments(picked).map(async (group) => {
      try {
        const [files] = await Promise.all([identify(this.platform, group), this.loaded]);
        const last = otherwise && this.library.entryOf(files.origin.fingerprint)?.options;
        const { accounting = last?.accounting, snapshot = last?.snapshot } = options;
        return this.#open(files.origin, files, { accounting, snapshot });
      } catch (error) {
        const fileName = refName(group[0] as PickedFile);
        const dump = this.#add({ fileName, fileBytes: 0, modified: 0, fingerprint: '' }, group);
        dump.fail((error as Error).message);
        return dump;
      }
    });
    this.#listed = Promise.allSettled([this.#listed, ...opening]).then(() => undefined);
    return Promise.all(opening);
  }

  /**
   * Opens it from the cache, with its file if that needs no permission. Otherwise it needs the file: pass
   * `mayAsk` from a click, and if that is not enough the dump fails with its `fileAccess` at `wanted`.
   */
  async openRecent(recent: RecentDump, changes: IndexChoices = {}, mayAsk = true): Promise<OpenDump> {
    const { fileName, fileBytes, fingerprint, modified } = recent;
    const origin = { fileName, fileBytes, fingerprint, modified };
    const { accounting = recent.options.accounting, snapshot = recent.options.snapshot } = changes;
    const options = { accounting, snapshot };
    const cached = this.library.isCached(origin, options);
    const found = await this.library
      .findFiles(origin, mayAsk && !cached)
      .then((picked) => picked && identify(this.platform, picked))
      .catch(() => undefined);
    const files = found?.origin.fingerprint === fingerprint ? found : undefined;
    return this.#open({ ...origin, modified: files?.origin.modified ?? modified }, files, options);
  }

  /** Opens or joins the open or recent dump of this name, never asks for permission, and waits until it is readable. */
  async openNamed(name: string, options: IndexChoices = {}): Promise<OpenDump> {
    await this.#listed;
    let dump = onlyOne(name, this.find(name), (open) => open.identity.peek());
    if (!dump) {
      await this.library.refresh();
      const recent = onlyOne(name, this.findRecent(name), ({ identity }) => identity);
      if (!recent)
        throw new Refusal(
          `No open or recent dump is called ${name}. Ask the person to drop the file on the window.`,
        );
      dump = await this.openRecent(recent, options, false);
      await dump.readable();
    }
    await dump.reopen(options);
    return dump;
  }

  /** The open dumps that `name` or `name~identity` fits. */
  find(name: string): OpenDump[] {
    return this.open.value.filter((dump) => fits(name, dump.fileName, [dump.identity.value]));
  }

  findRecent(name: string): RecentDump[] {
    return this.recent.value.filter((dump) => fits(name, dump.fileName, dump.identities));
  }

  /** What to call a recent dump, so that `openNamed` finds just that one. */
  recentName(dump: RecentDump): string {
    return nameAmong(dump.fileName, dump.identity, this.recent.value);
  }

  #open(origin: DumpOrigin, files: IdentifiedFiles | undefined, options: IndexChoices): OpenDump {
    const namesakes = this.open.peek().filter((dump) => dump.fileName === origin.fileName);
    const same = namesakes.find((dump) => dump.origin.fingerprint === origin.fingerprint);
    const dump = same ?? this.#add(origin, files?.picked, options);
    if (same && files) same.adopt(files);
    // Whoever cares for the outcome awaits `readable` or `reopen`.
    if (same) dump.reopen(options).catch(() => undefined);
    return dump;
  }

  /** Starts it, if there are options to start with. It takes the place of a failed dump of that name. */
  #add(origin: DumpOrigin, picked: PickedFile[] | undefined, options?: IndexChoices): OpenDump {
    const dump = new OpenDump(this.#owner, origin, picked);
    const mapping = this.library.entryOf(origin.fingerprint)?.options.mapping;
    if (options) dump.start({ accounting: options.accounting ?? 'jvm', snapshot: options.snapshot, mapping });
    for (const other of this.find(origin.fileName)) if (other.state.peek() === 'failed') other.close();
    this.open.value = [...this.open.peek(), dump];
    return dump;
  }

  #warm(): void {
    const indexing = this.open.peek().some((dump) => dump.state.peek() === 'indexing');
    if (this.#keepsWarm && !indexing) this.#workers.warm();
  }
}

function nameAmong(fileName: string, identity: string, all: readonly { fileName: string }[]): string {
  return all.filter((dump) => dump.fileName === fileName).length > 1
    ? `${fileName}~${shortIdentity(identity)}`
    : fileName;
}

function fits(name: string, fileName: string, identities: string[]): boolean {
  if (name === fileName) return true;
  const prefix = name.slice(fileName.length + 1);
  return (
    name.startsWith(`${fileName}~`) &&
    prefix !== '' &&
    identities.some((identity) => identity.startsWith(prefix))
  );
}

function onlyOne<Dump extends { fileName: string }>(
  name: string,
  found: Dump[],
  identityOf: (dump: Dump) => string,
): Dump | undefined {
  if (found.length <= 1) return found[0];
  const names = found.map((dump) => nameAmong(dump.fileName, identityOf(dump), found));
  throw new Refusal(`${found.length} dumps are called ${name}. Name one of them: ${names.join(', ')}.`);
}
