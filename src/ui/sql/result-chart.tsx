import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import type { Cell, Page } from '../../sql/model';
import { dark } from '../theme/theme';
import { Segmented } from '../widgets/buttons';
import { Select } from '../widgets/inputs';
import { Empty } from '../widgets/states';
import { CellView } from './cell-view';

const FORMS = [
  { value: 'bars', label: 'Bars' },
  { value: 'line', label: 'Line' },
] as const;

/** One column of numbers, against another column. */
export function ResultChart({ page: { columns, kinds, rows, total } }: { page: Page }) {
  const all = columns.map((label, value) => ({ label, value }));
  const numeric = all.filter(({ value }) => kinds[value] === 'number');
  const [along, setAlong] = useState(
    Math.max(
      0,
      kinds.findIndex((kind) => kind !== 'number'),
    ),
  );
  const [measured, setMeasured] = useState(numeric.at(-1)?.value ?? 0);
  const [form, setForm] = useState<'bars' | 'line'>(kinds[along] === 'time' ? 'line' : 'bars');
  if (numeric.length === 0)
    return <Empty>A chart needs a column of numbers, such as COUNT(*) or retainedSize(this).</Empty>;

  const isOrdered = kinds[along] === 'time' || kinds[along] === 'number';
  const points = rows.map((row): [Cell, Cell] => [row[along], row[measured]]);
  return (
    <div class="sql-chart">
      <div class="row">
        <Select label="Values" options={numeric} value={measured} onChange={setMeasured} />
        by
        <Select label="Labels" options={all} value={along} onChange={setAlong} />
        {isOrdered && <Segmented label="Form" options={FORMS} value={form} onChange={setForm} />}
        {total > rows.length && <span class="muted">The first {rows.length} rows</span>}
      </div>
      {form === 'line' && isOrdered ? (
        <Line points={points} labels={[columns[along], columns[measured]]} isTime={kinds[along] === 'time'} />
      ) : (
        <Bars points={points} label={`${columns[measured]} by ${columns[along]}`} />
      )}
    </div>
  );
}

const finite = (cell: Cell) => (cell !== null && Number.isFinite(Number(cell)) ? Number(cell) : null);

/** Lying down, since labels are long and may be links. */
function Bars({ points, label }: { points: [Cell, Cell][]; label: string }) {
  const sizes = points.map(([, value]) => Math.abs(finite(value) ?? 0));
  const largest = Math.max(...sizes) || 1;
  return (
    <div class="sql-bars" role="list" aria-label={label} tabIndex={0}>
      {points.map(([name, value], row) => (
        <div role="listitem">
          <span class="truncate">
            <CellView cell={name} />
          </span>
          <span>
            <i
              class={Number(value) < 0 ? 'negative' : undefined}
              style={{ width: `${(100 * sizes[row]) / largest}%` }}
            />
          </span>
          <span class="numeric">
            <CellView cell={value} />
          </span>
        </div>
      ))}
    </div>
  );
}

function Line({ points, labels, isTime }: { points: [Cell, Cell][]; labels: string[]; isTime: boolean }) {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = host.current!;
    const colour = (name: string) => getComputedStyle(element).getPropertyValue(name);
    const xOf = (cell: Cell) =>
      finite(isTime ? Date.parse(`${String(cell).replace(' ', 'T')}Z`) / 1000 : cell);
    const placed = points.flatMap(([x, y]) => (xOf(x) === null ? [] : [[xOf(x)!, finite(y)] as const]));
    placed.sort((a, b) => a[0] - b[0]);
    const axis = {
      stroke: colour('--muted'),
      grid: { stroke: colour('--border'), width: 1 },
      ticks: { show: false },
    };
    const size = () => ({ width: element.clientWidth, height: Math.max(80, element.clientHeight - 36) });
    const plot = new uPlot(
      {
        ...size(),
        scales: { x: { time: isTime } },
        tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), 'UTC'),
        axes: [axis, { ...axis, size: 90 }],
        series: [{ label: labels[0] }, { label: labels[1], stroke: colour('--hue-1'), width: 2 }],
      },
      [placed.map(([x]) => x), placed.map(([, y]) => y)],
      element,
    );
    const observer = new ResizeObserver(() => plot.setSize(size()));
    observer.observe(element);
    return () => (observer.disconnect(), plot.destroy());
  }, [points, dark.value]);
  return <div class="sql-line" ref={host} role="img" aria-label={`${labels[1]} by ${labels[0]}`} />;
}
