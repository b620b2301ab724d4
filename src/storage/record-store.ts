/** What every record has. The rest belongs to its kind, and is kept whether or not this version knows it. */
export interface StoredRecord {
  /** Unique everywhere, so merging two logs is a union. */
  id: string;
  /** The identity of the dump that it is about, or `''` for none. */
  dump: string;
  kind: string;
  /** Of this kind's fields. A reader leaves alone a version that it does not know. */
  version: number;
  /** Epoch milliseconds. */
  at: number;
}

export type RecordFilter = { kind: string; dump?: string } | { kind?: undefined; dump: string };

export interface RecordChange {
  added?: StoredRecord[];
  removed?: string[];
}

/** Where the record log is kept: apart from the cache, and never evicted to make room. */
export interface RecordStore {
  read(filter: RecordFilter): Promise<StoredRecord[]>;
  ids(filter: RecordFilter): Promise<string[]>;
  /** The identities that have records. */
  dumps(): Promise<string[]>;
  /** All or nothing. A record whose id is already there is left as it is. */
  write(change: RecordChange): Promise<void>;
  /** Reports what other tabs or processes write. */
  watch(listener: (change: RecordChange) => void): void;
}
