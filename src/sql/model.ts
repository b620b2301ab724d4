import type { Obj } from '../heap/obj';
import { Refusal } from '../heap/refusal';

/** An object in a result. `label` is its `toString`. */
export interface ObjectCell extends Obj {
  label: string;
}

/** A number that JavaScript cannot hold exactly is its decimal text. */
export type Cell = ObjectCell | string | number | boolean | null | Cell[];

export const isObjectCell = (cell: Cell): cell is ObjectCell =>
  typeof cell === 'object' && cell !== null && !Array.isArray(cell);

/** As a person would read it, and a CSV file holds it. */
export function plainValueOf(cell: Cell): string | number | boolean | null {
  if (Array.isArray(cell)) return `[${cell.map((item) => String(plainValueOf(item))).join(', ')}]`;
  return isObjectCell(cell) ? cell.label : cell;
}

export type ColumnKind = 'object' | 'number' | 'boolean' | 'time' | 'text' | 'list';

export interface PageRequest {
  sql: string;
  offset: number;
  limit: number;
  /** How many rows to compute and keep for later pages, if that is more than this page needs. */
  keep?: number;
  /** Sorts the result by a column, counted from 0. */
  order?: { column: number; descending: boolean };
  /** Runs the query even if its rows are kept from before. */
  fresh?: boolean;
}

export interface Page {
  columns: string[];
  kinds: ColumnKind[];
  rows: Cell[][];
  total: number;
  /** The query has more rows than were computed. */
  totalIsLowerBound?: true;
  warnings: string[];
}

/** A stretch of the query's text, in UTF-16 code units. */
export interface Span {
  from: number;
  to: number;
}

/** A fault in a query. It knows its place. */
export class SqlProblem extends Refusal {
  constructor(
    message: string,
    readonly span?: Span,
  ) {
    super(message);
  }
}
