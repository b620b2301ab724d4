import { Download } from 'lucide-preact';
import { useEffect, useState } from 'preact/hooks';
import { formatCount } from '../../../heap/wording';
import { BYTE_ORDER_MARK } from '../../../tools/sql/destination';
import { Button } from '../buttons';
import { download } from '../download';
import { messageOf } from '../format';
import type { Column, LoadRows } from './table-model';

const PAGE_ROWS = 5_000;
/** As many as a spreadsheet opens, under the line of titles. */
const MOST_ROWS = 2 ** 20 - 1;

interface Props<Row> {
  name: string;
  total: number;
  columns: readonly Column<Row>[];
  load: LoadRows<Row>;
}

export function ExportCsv<Row>({ name, total, columns, load }: Props<Row>) {
  const [running, setRunning] = useState<AbortController>();
  const [fraction, setFraction] = useState(0);
  const [problem, setProblem] = useState<string>();
  useEffect(() => () => running?.abort(), [running]);

  async function run() {
    const stopping = new AbortController();
    const task = { signal: stopping.signal, onProgress: () => undefined };
    setRunning(stopping);
    setProblem(undefined);
    try {
      setFraction(0);
      const { toCsv } = await import('../../../analyses/listing/csv');
      const exported = columns.filter(({ value }) => value);
      const parts = [BYTE_ORDER_MARK, toCsv([exported.map(({ title }) => title)])];
      const end = Math.min(total, MOST_ROWS);
      for (let offset = 0; offset < end; offset += PAGE_ROWS) {
        setFraction(offset / end);
        const { rows } = await load({ offset, limit: Math.min(PAGE_ROWS, end - offset) }, task);
        task.signal.throwIfAborted();
        parts.push(toCsv(rows.map((row) => exported.map(({ value }) => value?.(row)))));
      }
      download(`${name}.csv`, new Blob(parts, { type: 'text/csv' }));
    } catch (error) {
      if (!task.signal.aborted) setProblem(`Not exported. ${messageOf(error)}`);
    } finally {
      setRunning(undefined);
    }
  }

  const label = total > MOST_ROWS ? `Export the first ${formatCount(MOST_ROWS)} as CSV` : 'Export CSV';
  return (
    <>
      {problem && <span role="alert">{problem}</span>}
      <Button
        kind="quiet"
        icon={Download}
        disabled={total === 0}
        onClick={() => (running ? running.abort() : void run())}
      >
        {running ? `Cancel export (${Math.floor(100 * fraction)}%)` : label}
      </Button>
    </>
  );
}
