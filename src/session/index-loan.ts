import type { FileRef } from '../bytes/dump-file';
import { MemorySource } from '../bytes/sources/memory-source';
import type { Mapping } from '../heap/mapping';
import { loadIndex } from '../index/cache';
import { COLUMN_TYPES, type ColumnName, type Columns } from '../index/columns';
import { HeapIndex, type IndexTables } from '../index/heap-index';
import { Column, type Values, type ValuesType } from '../index/machine/column';
import type { Machine } from '../index/machine/machine';
import type { FileVersion } from '../storage/dump-cache';
import type { IndexStore } from '../storage/index-store';

/** What another thread needs to read a dump without calling the dump's worker again. */
export interface Loan {
  version: FileVersion;
  /** Undefined when values cannot be read. An unpacked archive needs no files. */
  source: { files: FileRef[] | undefined } | undefined;
  mapping: Mapping | undefined;
  /** Where the cache has the index, if the borrower may read it there. */
  key: string | undefined;
  tables: IndexTables | undefined;
  /** Views of the lender's memory, or copies. The others are in the cache. */
  columns: Partial<Record<ColumnName, Uint8Array>>;
}

/** Lent columns stay pinned, and must leave the lender room for its own questions. */
const LARGEST_SHARED = 2 ** 31;

/** Shares what is in memory where that is possible, leaves the rest to the cache, and copies only if there is none. */
export function lendIndex(
  port: MessagePort,
  index: HeapIndex,
  terms: Omit<Loan, 'tables' | 'columns'>,
): void {
  const all = Object.entries(index.columns) as [ColumnName, Column][];
  const bytes = all.reduce((sum, [, column]) => sum + column.byteLength, 0);
  const shares = typeof SharedArrayBuffer === 'function' && bytes <= LARGEST_SHARED;
  const loan: Loan = { ...terms, tables: terms.key === undefined ? index.tables : undefined, columns: {} };
  const copies: ArrayBuffer[] = [];
  for (const [name, column] of all) {
    if (shares && column.placed && index.machine.memory.pin([column])) {
      loan.columns[name] = column.read(0, column.byteLength);
    } else if (terms.key === undefined) {
      copies.push((loan.columns[name] = new Uint8Array(column.read(0, column.byteLength))).buffer);
    }
  }
  port.postMessage(loan, copies);
}

/** Undefined if the cache has lost it. */
export async function borrowIndex(
  loan: Loan,
  store: IndexStore,
  machine: Machine,
): Promise<HeapIndex | undefined> {
  const cached = loan.key === undefined ? undefined : await loadIndex(store, loan.key, machine);
  const tables = loan.tables ?? cached?.tables;
  if (!tables) return undefined;
  const columns = { ...cached?.columns } as Record<ColumnName, Column>;
  for (const [name, bytes] of Object.entries(loan.columns) as [ColumnName, Uint8Array][]) {
    const type: ValuesType<Values> = COLUMN_TYPES[name];
    // Read where it lies. Only a kernel needs it in this machine's memory, and then loads it from there.
    const column = new Column(
      type,
      bytes.length / type.BYTES_PER_ELEMENT,
      'anything',
      new MemorySource(bytes),
    );
    column.placed = new type(bytes.buffer, bytes.byteOffset, column.length);
    columns[name] = column;
  }
  return new HeapIndex(machine, columns as Columns, tables);
}
