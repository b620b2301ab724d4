import { formatCount, formatPercent } from '../../../heap/wording';
import { Bytes, ShareBar } from '../amounts';
import { ClassLink } from '../links';
import type { Column } from './table-model';

type Amount<Row> = (row: Row) => number | undefined;

/** Shown rounded, and exported exactly. */
export function bytesColumn<Row>(
  id: string,
  title: string,
  bytes: Amount<Row>,
  sortable = false,
): Column<Row> {
  const cell = (row: Row) => bytes(row) !== undefined && <Bytes value={bytes(row)!} />;
  return { id, title, width: 96, numeric: true, sortable, value: bytes, cell };
}

export function countColumn<Row>(
  id: string,
  title: string,
  count: Amount<Row>,
  sortable = false,
): Column<Row> {
  const cell = (row: Row) => count(row) !== undefined && formatCount(count(row)!);
  return { id, title, width: 100, numeric: true, sortable, value: count, cell };
}

/** A bar and a percentage. Narrow tables leave it out. */
export function shareColumn<Row>(title: string, fraction: (row: Row) => number): Column<Row> {
  const cell = (row: Row) => (
    <span class="share-cell">
      <ShareBar fraction={fraction(row)} />
      <span class="numeric" aria-hidden>
        {formatPercent(fraction(row))}
      </span>
    </span>
  );
  return { id: 'share', title, width: 136, optional: true, cell };
}

export function classColumn<Row extends { className: string }>(sortable = false): Column<Row> {
  const cell = ({ className }: Row) => <ClassLink name={className} full />;
  return { id: 'class', title: 'Class', sortable, value: ({ className }) => className, cell };
}
