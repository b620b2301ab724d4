import { nameFilter } from '../analyses/listing/name-filter';
import { pageOf, type Paging } from '../analyses/listing/paging';
import type { Heap } from '../heap/heap';
import { tokenize } from './dialect/tokens';
import { columnInSql, tableInSql } from './quoting';
import { findTable, FRAMES, instanceCounts } from './tables';

export interface TableRow {
  /** As a query writes it. */
  table: string;
  className: string;
  rows: number;
}

export interface ColumnRow {
  /** As a query writes it. */
  column: string;
  type: string;
  declaredBy?: string;
}

export interface TableDescription {
  table: string;
  rows: number;
  columns: ColumnRow[];
  warnings: string[];
}

/** Most rows first. Needs no engine. */
export function sqlTables(
  heap: Heap,
  args: Paging & { filter?: string },
): { total: number; tables: TableRow[] } {
  const all = heap.cached('sql tables', () => {
    const counts = instanceCounts(heap);
    const rowsByName = new Map([[FRAMES, findTable(heap, FRAMES).rows]]);
    for (const { id, name } of heap.classes.all)
      rowsByName.set(name, (rowsByName.get(name) ?? 0) + counts[id]);
    return [...rowsByName].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
  });
  const fits = nameFilter(
    args.filter ?? '',
    all.map(([name]) => name),
  );
  const found = all.filter(([name]) => fits(name));
  const tables = pageOf(found, args).map(([className, rows]) => ({
    table: tableInSql(className),
    className,
    rows,
  }));
  return { total: found.length, tables };
}

/** Takes the table as a query writes it, or a class's plain name. */
export function sqlTable(heap: Heap, args: { table: string }): TableDescription {
  const parts = args.table.includes('"')
    ? tokenize(args.table).map(({ value }) => value)
    : [args.table.trim()];
  const { name, rows, columns, warning } = findTable(heap, parts.join(''));
  return {
    table: name,
    rows,
    columns: columns.map(({ name, kind, field }) => ({
      column: columnInSql(name),
      type: field?.type ?? kind,
      declaredBy: field?.declaredBy,
    })),
    warnings: warning ? [warning] : [],
  };
}
