import type { DBSchema } from 'idb';
import type { RecordChange, RecordFilter, RecordStore, StoredRecord } from '../record-store';
import { lastingDatabase } from './lasting-database';

/** A database of its own, so that clearing or upgrading the cache cannot touch it. */
const NAME = 'holdfast-records';

interface Schema extends DBSchema {
  records: { key: string; value: StoredRecord; indexes: { dump: string; kindAndDump: [string, string] } };
}

const database = lastingDatabase<Schema>(NAME, (empty) => {
  const records = empty.createObjectStore('records', { keyPath: 'id' });
  records.createIndex('dump', 'dump');
  records.createIndex('kindAndDump', ['kind', 'dump']);
});

export class BrowserRecordStore implements RecordStore {
  readonly #otherTabs = new BroadcastChannel(NAME);

  async read(filter: RecordFilter): Promise<StoredRecord[]> {
    return (await database()).getAllFromIndex('records', ...lookup(filter));
  }

  async ids(filter: RecordFilter): Promise<string[]> {
    return (await database()).getAllKeysFromIndex('records', ...lookup(filter));
  }

  async dumps(): Promise<string[]> {
    const { store } = (await database()).transaction('records');
    const dumps: string[] = [];
    for await (const { key } of store.index('dump').iterate(null, 'nextunique')) dumps.push(key);
    return dumps;
  }

  async write({ added = [], removed = [] }: RecordChange): Promise<void> {
    const { store, done } = (await database()).transaction('records', 'readwrite');
    const addIfNew = async (record: StoredRecord) => (await store.getKey(record.id)) ?? store.put(record);
    await Promise.all([done, ...added.map(addIfNew), ...removed.map((id) => store.delete(id))]);
    this.#otherTabs.postMessage({ added, removed });
  }

  watch(listener: (change: RecordChange) => void): void {
    this.#otherTabs.addEventListener('message', ({ data }: MessageEvent<RecordChange>) => listener(data));
  }
}

function lookup({ kind, dump }: RecordFilter): ['dump' | 'kindAndDump', IDBKeyRange] {
  if (kind === undefined) return ['dump', IDBKeyRange.only(dump)];
  // An array sorts after every string.
  return ['kindAndDump', IDBKeyRange.bound([kind, dump ?? ''], [kind, dump ?? []])];
}
