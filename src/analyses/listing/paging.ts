export interface Paging {
  /** Default 0. */
  offset?: number;
  /** Default 50. */
  limit?: number;
}

const DEFAULT_LIMIT = 50;

/** The places `start` up to `end` that a page covers, in a list of `total`. */
export function pageRange(
  { offset = 0, limit = DEFAULT_LIMIT }: Paging,
  total = Infinity,
): { start: number; end: number } {
  const start = Math.min(Math.max(0, offset), total);
  return { start, end: Math.min(start + Math.max(0, limit), total) };
}

export function pageOf<Row>(rows: readonly Row[], paging: Paging): Row[] {
  const { start, end } = pageRange(paging, rows.length);
  return rows.slice(start, end);
}
