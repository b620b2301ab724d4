import type { ComponentChildren } from 'preact';
import type { CsvCell } from '../../../analyses/listing/csv';

export interface Column<Row> {
  id: string;
  title: string;
  /** In pixels. Columns without one share what is left. */
  width?: number;
  /** Aligned right, and sorted largest first. */
  numeric?: boolean;
  sortable?: boolean;
  /** What is exported, and what an array of rows is sorted by. A column without it is left out of the CSV. */
  value?: (row: Row) => CsvCell;
  /** Default: the value, as text. */
  cell?: (row: Row) => ComponentChildren;
  /** Left out, from the left, when the table is too narrow for it. */
  optional?: boolean;
  /** Exported, and never shown. */
  exportOnly?: boolean;
}

export interface Sort {
  column: string;
  descending: boolean;
}

export interface RowPage<Row> {
  /** Rows, over all pages. */
  total: number;
  rows: readonly Row[];
}

export type LoadRows<Row> = (
  paging: { offset: number; limit: number },
  task: { signal: AbortSignal; onProgress: (fraction: number) => void },
) => Promise<RowPage<Row>>;

/** Makes a table a tree, whose rows are the visible nodes in order. */
export interface TreeRows<Row> {
  /** From 1. */
  level: (row: Row) => number;
  /** Undefined for a leaf. */
  expanded: (row: Row) => boolean | undefined;
  toggle: (row: Row) => void;
  parentIndex: (row: Row) => number | undefined;
}

/** A column without a width gets this much before optional ones are shown, and half of it before the table scrolls. */
const FLEXIBLE_WIDTH = 280;

const widthOf = <Row>(columns: readonly Column<Row>[], flexible: number) =>
  columns.reduce((sum, { width }) => sum + (width ?? flexible), 0);

export function fitColumns<Row>(all: readonly Column<Row>[], width: number) {
  const columns = all.filter(({ exportOnly }) => !exportOnly);
  for (const column of columns.filter(({ optional }) => optional)) {
    if (widthOf(columns, FLEXIBLE_WIDTH) > width) columns.splice(columns.indexOf(column), 1);
  }
  return { columns, leastWidth: widthOf(columns, FLEXIBLE_WIDTH / 2) };
}

export function loadFromArray<Row>(
  rows: readonly Row[],
  columns: readonly Column<Row>[],
  sort?: Sort,
): LoadRows<Row> {
  const value = columns.find(({ id }) => id === sort?.column)?.value;
  const direction = sort?.descending ? -1 : 1;
  const sorted = value ? [...rows].sort((a, b) => direction * compareCells(value(a), value(b))) : rows;
  return ({ offset, limit }) =>
    Promise.resolve({ total: rows.length, rows: sorted.slice(offset, offset + limit) });
}

function compareCells(a: CsvCell, b: CsvCell): number {
  if (a === null || a === undefined) return b === null || b === undefined ? 0 : -1;
  if (b === null || b === undefined) return 1;
  if (typeof a === 'string' && typeof b === 'string') return a.localeCompare(b);
  return Number(a > b) - Number(a < b);
}
