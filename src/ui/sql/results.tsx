import { ChartBar, Download, Table } from 'lucide-preact';
import { useCallback, useMemo, useState } from 'preact/hooks';
import { formatCount, plural } from '../../heap/wording';
import { isObjectCell, plainValueOf, type Cell, type Page } from '../../sql/model';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { sqlOf } from '../../tools/sql/sql-engine';
import { Button, Segmented } from '../widgets/buttons';
import { Notice } from '../widgets/states';
import type { Column, LoadRows, Sort } from '../widgets/table/table-model';
import { VirtualTable } from '../widgets/table/virtual-table';
import { reportFailure, toast } from '../widgets/toast';
import { CellView } from './cell-view';
import { csvDownload } from './csv-download';
import { ResultChart } from './result-chart';
import { KEPT_ROWS, type Run } from './use-run';

const VIEWS = [
  { value: 'table', label: 'Table', icon: Table },
  { value: 'chart', label: 'Chart', icon: ChartBar },
] as const;

const CHARACTER_WIDTH = 7.6;
const [NARROWEST, WIDEST] = [90, 440];

export function Results({ dump, run, first }: { dump: OpenDump; run: Run; first: Page }) {
  const [view, setView] = useState<'table' | 'chart'>('table');
  const [sort, setSort] = useState<Sort>();
  const columns = useMemo(() => columnsOf(first), [first]);
  const rows = useCallback<LoadRows<Cell[]>>(
    async ({ offset, limit }, { signal }) => {
      const end = Math.min(offset + limit, first.total);
      if (!sort && end <= first.rows.length)
        return { total: first.total, rows: first.rows.slice(offset, end) };
      const order = sort && { column: Number(sort.column), descending: sort.descending };
      return sqlOf(dump).page(
        { sql: run.sql, offset, limit, keep: KEPT_ROWS, order },
        { signal, visibility: 'all' },
      );
    },
    [first, sort],
  );
  const count = first.totalIsLowerBound
    ? `The first ${formatCount(first.total)} rows`
    : plural(first.total, 'row');
  return (
    <>
      {first.warnings.map((warning) => (
        <Notice kind="warning">{warning}</Notice>
      ))}
      <div class="sql-bar">
        <Segmented label="Show as" options={VIEWS} value={view} onChange={setView} />
        <span class="muted truncate">
          {count} in {((run.milliseconds ?? 0) / 1000).toFixed(2)} s
        </span>
        <ExportAll dump={dump} sql={run.sql} />
      </div>
      {view === 'chart' ? (
        <ResultChart page={first} />
      ) : (
        <VirtualTable
          label="Results"
          columns={columns}
          rows={rows}
          sort={sort}
          onSort={setSort}
          summary={() => count}
          empty="The query gave no rows."
        />
      )}
    </>
  );
}

/** Wide enough for the first rows. The table's own export would stop at the rows that are kept, so it has no values. */
function columnsOf({ columns, kinds, rows }: Page): Column<Cell[]>[] {
  const lengthOf = (cell: Cell) =>
    isObjectCell(cell)
      ? `${cell.classObjectOf ?? cell.className}`.split('.').at(-1)!.length +
        cell.address.length +
        (cell.text ?? cell.preview ?? '').length +
        8
      : // A number is drawn with a separator for every three digits.
        String(plainValueOf(cell)).length * (typeof cell === 'number' ? 4 / 3 : 1) + 2;
  return columns.map((title, place) => {
    const longest = Math.max(title.length + 3, ...rows.map((row) => lengthOf(row[place])));
    return {
      id: String(place),
      title,
      width: Math.min(WIDEST, Math.max(NARROWEST, Math.ceil(longest * CHARACTER_WIDTH) + 16)),
      numeric: kinds[place] === 'number',
      sortable: true,
      cell: (row) => <CellView cell={row[place]} />,
    };
  });
}

function ExportAll({ dump, sql }: { dump: OpenDump; sql: string }) {
  const [running, setRunning] = useState<AbortController>();
  async function start() {
    const stopping = new AbortController();
    setRunning(stopping);
    try {
      const { rows } = await sqlOf(dump).export(sql, csvDownload('query.csv'), {
        signal: stopping.signal,
        visibility: 'all',
      });
      toast(`Exported ${plural(rows, 'row')}.`);
    } catch (error) {
      if (!stopping.signal.aborted) reportFailure(error);
    } finally {
      setRunning(undefined);
    }
  }
  return (
    <Button kind="quiet" icon={Download} onClick={() => (running ? running.abort() : void start())}>
      {running ? 'Cancel export' : 'Export all as CSV'}
    </Button>
  );
}
