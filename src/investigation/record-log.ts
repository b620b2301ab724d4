import { batch, computed, signal, type ReadonlySignal } from '@preact/signals-core';
import { toHex } from '../bytes/hex';
import type { RecordChange, RecordFilter, RecordStore, StoredRecord } from '../storage/record-store';
import { faultyField, type FieldChecks } from './fields';

/** A kind of record that this version reads and writes. */
export interface RecordKind<Fields> {
  kind: string;
  version: number;
  /** No record is read before it has passed these. */
  fields: FieldChecks<Fields>;
}

export type RecordOf<Fields> = StoredRecord & Fields;

export interface RecordView<Fields> {
  /** Oldest first. Follows this tab and every other. */
  records: ReadonlySignal<RecordOf<Fields>[]>;
  /** Settles once what was stored earlier is in `records`. */
  loaded: Promise<void>;
}

/**
 * Everything that people and agents record, as one append-only log. An edit or a removal is a later record,
 * so two tabs, an imported file and another process all merge by union.
 */
export class RecordLog {
  /** Why the store last failed. Unsaved records stay in memory, are exported, and go with the next write. */
  readonly problem = signal<string | undefined>(undefined);
  /** Counts changes to anything, for whoever keeps a copy up to date. */
  readonly revision = signal(0);
  /** Told what is erased here, for whoever keeps a copy that would bring it back. */
  onErased: ((ids: string[]) => void) | undefined;

  readonly #store: RecordStore;
  readonly #views = new Map<string, { view: RecordView<unknown>; apply(change: RecordChange): void }>();
  readonly #unsaved = new Map<string, StoredRecord>();
  readonly #failedReads = new Set<() => Promise<void>>();
  #lastWrite: Promise<unknown> = Promise.resolve();
  #lastTime = 0;

  constructor(store: RecordStore) {
    this.#store = store;
    store.watch((change) => this.#apply(change));
  }

  /** The records of one kind, about one dump or about all. */
  view<Fields>(kind: RecordKind<Fields>, dump?: string): RecordView<Fields> {
    const key = `${kind.kind}/${dump ?? '*'}`;
    const entry = this.#views.get(key) ?? this.#load(kind, dump);
    this.#views.set(key, entry);
    return entry.view as RecordView<Fields>;
  }

  /** Views have the record at once. The promise says whether the store has it too. */
  append<Fields>(kind: RecordKind<Fields>, dump: string, fields: Fields, id = randomId()): Promise<void> {
    return this.#add([this.draft(kind, dump, fields, id)]);
  }

  /** The record that `append` would add. */
  draft<Fields>(kind: RecordKind<Fields>, dump: string, fields: Fields, id: string): RecordOf<Fields> {
    // Strictly increasing, so that records made within one millisecond keep their order.
    this.#lastTime = Math.max(Date.now(), this.#lastTime + 1 / 64);
    return { ...fields, id, dump, kind: kind.kind, version: kind.version, at: this.#lastTime };
  }

  /** Adds the records that are not here yet, of any kind, and says how many those were. */
  async merge(records: StoredRecord[]): Promise<number> {
    const fresh = new Map(records.map((record) => [record.id, record]));
    for (const dump of new Set(records.map((record) => record.dump))) {
      for (const id of await this.ids({ dump })) fresh.delete(id);
    }
    await this.#add([...fresh.values()]);
    return fresh.size;
  }

  /** Every record about a dump, kinds that this version does not know included. */
  async everything(dump: string): Promise<StoredRecord[]> {
    const unsaved = this.#unsavedIn({ dump });
    const records = [...unsaved, ...(await this.#store.read({ dump }))];
    return [...new Map(records.map((record) => [record.id, record])).values()].sort(byTime);
  }

  async ids(filter: RecordFilter): Promise<string[]> {
    const unsaved = this.#unsavedIn(filter).map((record) => record.id);
    return [...new Set([...unsaved, ...(await this.#store.ids(filter))])];
  }

  /** The identities that have stored records. */
  dumps(): Promise<string[]> {
    return this.#store.dumps();
  }

  /** Erases everything about a dump, for good. Only a person asks for this. */
  async forget(dump: string): Promise<void> {
    await this.erase(await this.ids({ dump }));
  }

  /** The one exception to appending: forgetting a dump, and dropping old agent sessions. */
  async erase(removed: string[]): Promise<void> {
    if (removed.length === 0) return;
    this.onErased?.(removed);
    for (const id of removed) this.#unsaved.delete(id);
    await this.#inTurn(() => this.#store.write({ removed }));
    this.#apply({ removed });
  }

  /** Writes whatever is unsaved, and reads what could not be read. Records appended during a write share the next one. */
  flush(): Promise<void> {
    return this.#inTurn(async () => {
      const added = [...this.#unsaved.values()];
      if (added.length > 0) await this.#store.write({ added });
      for (const { id } of added) this.#unsaved.delete(id);
      await Promise.all([...this.#failedReads].map((read) => read()));
      if (this.#failedReads.size === 0) this.problem.value = undefined;
    });
  }

  #add(added: StoredRecord[]): Promise<void> {
    for (const record of added) this.#unsaved.set(record.id, record);
    this.#apply({ added });
    return this.flush();
  }

  #inTurn(write: () => Promise<void>): Promise<void> {
    const written = this.#lastWrite.then(write);
    this.#lastWrite = written.catch((error: unknown) => this.#report('saved', error));
    return written;
  }

  #report(what: 'saved' | 'read', error: unknown): void {
    this.problem.value = `Notes, stars and logs could not be ${what} (${String(error)}).`;
  }

  #apply(change: RecordChange): void {
    batch(() => {
      for (const { apply } of this.#views.values()) apply(change);
      this.revision.value = this.revision.peek() + 1;
    });
  }

  #unsavedIn(filter: RecordFilter): StoredRecord[] {
    return [...this.#unsaved.values()].filter((record) => matches(record, filter));
  }

  #load<Fields>(kind: RecordKind<Fields>, dump: string | undefined) {
    const filter = { kind: kind.kind, dump };
    const byId = new Map<string, StoredRecord>();
    const changed = signal({ byId });
    const apply = ({ added = [], removed = [] }: RecordChange) => {
      const fresh = added.filter(
        (record) =>
          matches(record, filter) &&
          !byId.has(record.id) &&
          record.version === kind.version &&
          !faultyField(record, kind.fields),
      );
      for (const record of fresh) byId.set(record.id, record);
      const gone = removed.filter((id) => byId.delete(id));
      if (fresh.length + gone.length > 0) changed.value = { byId };
    };
    apply({ added: this.#unsavedIn(filter) });
    const records = computed(() => [...changed.value.byId.values()].sort(byTime));
    const view = { records, loaded: Promise.resolve() };
    const read = () => {
      this.#failedReads.delete(read);
      view.loaded = this.#store.read(filter).then((added) => apply({ added }));
      return view.loaded.catch((error: unknown) => {
        this.#failedReads.add(read);
        this.#report('read', error);
      });
    };
    void read();
    return { view, apply };
  }
}

export const randomId = (bytes = 12): string => toHex(crypto.getRandomValues(new Uint8Array(bytes)));

const matches = (record: StoredRecord, { kind = record.kind, dump = record.dump }: RecordFilter) =>
  record.kind === kind && record.dump === dump;

const byTime = (a: StoredRecord, b: StoredRecord) => a.at - b.at || (a.id < b.id ? -1 : 1);
