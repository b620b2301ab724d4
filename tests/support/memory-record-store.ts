import { RecordLog } from '../../src/investigation/record-log';
import type { RecordChange, RecordFilter, RecordStore, StoredRecord } from '../../src/storage/record-store';

export class MemoryRecordStore implements RecordStore {
  readonly records = new Map<string, StoredRecord>();
  /** While set, every write fails with it. */
  fault: Error | undefined;

  async read({ kind, dump }: RecordFilter) {
    const matches = (record) =>
      record.kind === (kind ?? record.kind) && record.dump === (dump ?? record.dump);
    return structuredClone([...this.records.values()].filter(matches));
  }

  async ids(filter: RecordFilter) {
    return (await this.read(filter)).map(({ id }) => id);
  }

  async dumps() {
    return [...new Set([...this.records.values()].map(({ dump }) => dump))];
  }

  async write({ added = [], removed = [] }: RecordChange) {
    if (this.fault) throw this.fault;
    for (const record of added)
      if (!this.records.has(record.id)) this.records.set(record.id, structuredClone(record));
    for (const id of removed) this.records.delete(id);
  }

  watch() {}
}

export const memoryLog = (store = new MemoryRecordStore()) => new RecordLog(store);
