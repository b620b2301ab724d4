import { openDB, type DBSchema, type IDBPDatabase } from 'idb';
import type { RecordChange, RecordFilter, RecordStore, StoredRecord } from '../record-store';

/** A database of its own, so that clearing or upgrading the cache cannot touch it. */
const NAME = 'holdfast-records';

interface Schema extends DBSchema {
  records: { key: string; value: StoredRecord; indexes: { dump: string; kindAndDump: [string, string] } };
}

export class BrowserRecordStore implements RecordStore {
  #connection: Promise<IDBPDatabase<Schema>> | undefined;
  readonly #otherTabs = new BroadcastChannel(NAME);

  async read(filter: RecordFilter): Promise<StoredRecord[]> {
    return (await this.#database()).getAllFromIndex('records', ...lookup(filter));
  }

  async ids(filter: RecordFilter): Promise<string[]> {
    return (await this.#database()).getAllKeysFromIndex('records', ...lookup(filter));
  }

  async write({ added = [], removed = [] }: RecordChange): Promise<void> {
    const { store, done } = (await this.#database()).transaction('records', 'readwrite');
    const addIfNew = async (record: StoredRecord) => (await store.getKey(record.id)) ?? store.put(record);
    await Promise.all([done, ...added.map(addIfNew), ...removed.map((id) => store.delete(id))]);
    this.#otherTabs.postMessage({ added, removed });
  }

  watch(listener: (change: RecordChange) => void): void {
    this.#otherTabs.addEventListener('message', ({ data }: MessageEvent<RecordChange>) => listener(data));
  }

  #database(): Promise<IDBPDatabase<Schema>> {
    const forget = () => (this.#connection = undefined);
    return (this.#connection ??= openDB<Schema>(NAME, 1, {
      upgrade(database) {
        const records = database.createObjectStore('records', { keyPath: 'id' });
        records.createIndex('dump', 'dump');
        records.createIndex('kindAndDump', ['kind', 'dump']);
      },
      // A newer version in another tab is waiting to upgrade.
      blocking(_current, _blocked, event) {
        (event.target as IDBDatabase).close();
        void forget();
      },
      terminated: () => void forget(),
    }).catch((error: unknown) => {
      void forget();
      throw error;
    }));
  }
}

function lookup({ kind, dump }: RecordFilter): ['dump' | 'kindAndDump', IDBKeyRange] {
  if (kind === undefined) return ['dump', IDBKeyRange.only(dump)];
  // An array sorts after every string.
  return ['kindAndDump', IDBKeyRange.bound([kind, dump ?? ''], [kind, dump ?? []])];
}
