import { createHash, randomUUID } from 'node:crypto';
import { closeSync, constants, existsSync, mkdirSync, openSync, rmSync, watch, writeSync } from 'node:fs';
import { join } from 'node:path';
import type { RecordChange, RecordFilter, RecordStore, StoredRecord } from '../record-store';
import { namesIn, readJson, writeWhole } from './files';

const SUFFIX = '.json';
const HASHED = '_';
/** Holds a new random value after every write, so one read tells whether there is anything to look for. */
const STAMP = '.stamp';

/**
 * The record log under Node, as `DUMP/KIND/ID.json`. With a file for each record, processes need no lock: each
 * record appears whole, and two that write the same one write the same bytes.
 */
export class FolderRecords implements RecordStore {
  readonly #listeners: ((change: RecordChange) => void)[] = [];
  /** For each filter that has been read, the id in each file that was there. */
  readonly #seen = new Map<string, { filter: RecordFilter; idByPath: Map<string, string> }>();
  #stamp: string | undefined;

  constructor(private readonly folder: string) {}

  async read(filter: RecordFilter): Promise<StoredRecord[]> {
    const idByPath = new Map<string, string>();
    const key = JSON.stringify([filter.kind, filter.dump]);
    if (filter.kind !== undefined && !this.#seen.has(key)) this.#seen.set(key, { filter, idByPath });
    return readInto(idByPath, this.#paths(filter));
  }

  async ids(filter: RecordFilter): Promise<string[]> {
    return this.#folders(filter).flatMap((folder) =>
      namesIn(folder).flatMap((name) =>
        name.startsWith(HASHED)
          ? (readJson<StoredRecord>(join(folder, name))?.id ?? [])
          : name.slice(0, -SUFFIX.length),
      ),
    );
  }

  /** A write that fails half way is completed by the log's next attempt. */
  async write({ added = [], removed = [] }: RecordChange): Promise<void> {
    for (const record of added) {
      const path = join(this.folder, nameFor(record.dump), nameFor(record.kind), nameFor(record.id) + SUFFIX);
      if (!existsSync(path)) writeWhole(path, JSON.stringify(record));
    }
    const doomed = new Set(removed.map((id) => nameFor(id) + SUFFIX));
    for (const folder of doomed.size > 0 ? this.#folders({}) : []) {
      for (const name of namesIn(folder)) if (doomed.has(name)) rmSync(join(folder, name), { force: true });
    }
    // In place: replacing or emptying a file makes ext4 wait for the disk.
    mkdirSync(this.folder, { recursive: true });
    const stamp = openSync(join(this.folder, STAMP), constants.O_WRONLY | constants.O_CREAT);
    try {
      writeSync(stamp, JSON.stringify(randomUUID()));
    } finally {
      closeSync(stamp);
    }
  }

  watch(listener: (change: RecordChange) => void): void {
    this.#listeners.push(listener);
  }

  /** Tells the watchers what other processes have written. Call it before answering from the log. */
  catchUp(): void {
    const stamp = readJson<string>(join(this.folder, STAMP));
    if (stamp === this.#stamp) return;
    this.#stamp = stamp;
    for (const { filter, idByPath } of this.#seen.values()) {
      const paths = new Set(this.#paths(filter));
      const gone = [...idByPath].filter(([path]) => !paths.has(path));
      for (const [path] of gone) idByPath.delete(path);
      const fresh = [...paths].filter((path) => !idByPath.has(path));
      const change = { added: readInto(idByPath, fresh), removed: gone.map(([, id]) => id) };
      for (const listener of this.#listeners) listener(change);
    }
  }

  /** Calls back soon after any process writes. */
  onWrite(listener: () => void): void {
    mkdirSync(this.folder, { recursive: true });
    watch(this.folder, { persistent: false }, (_, name) => name === STAMP && listener());
  }

  async dumps(): Promise<string[]> {
    return namesIn(this.folder).filter((name) => !name.startsWith(HASHED));
  }

  #folders({ dump, kind }: { dump?: string; kind?: string }): string[] {
    const within = (folder: string, only: string | undefined) =>
      (only === undefined ? namesIn(folder) : [nameFor(only)]).map((name) => join(folder, name));
    return within(this.folder, dump).flatMap((folder) => within(folder, kind));
  }

  #paths(filter: RecordFilter): string[] {
    return this.#folders(filter).flatMap((folder) => namesIn(folder).map((name) => join(folder, name)));
  }
}

function readInto(idByPath: Map<string, string>, paths: string[]): StoredRecord[] {
  return paths.flatMap((path) => {
    const record = readJson<StoredRecord>(path);
    if (record) idByPath.set(path, record.id);
    return record ?? [];
  });
}

/** An imported record's id may be any text: a path, a name too long, or one that differs only by case. */
const nameFor = (text: string): string =>
  /^[a-z\d][a-z\d.-]{0,99}$/.test(text) ? text : HASHED + createHash('sha256').update(text).digest('hex');
