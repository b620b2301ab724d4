import { useMemo, useState } from 'preact/hooks';
import { formatBytes, formatCount, isBytes, nameOf } from '../../heap/wording';
import { isObjectCell, plainValueOf, type Cell, type ColumnKind, type Page } from '../../sql/model';
import { Segmented } from '../widgets/buttons';
import { Select } from '../widgets/inputs';
import { Plot } from '../widgets/plot/plot';
import type { Point } from '../widgets/plot/plot-model';
import { Empty } from '../widgets/states';

const FORMS = [
  { value: 'bar', label: 'Bars' },
  { value: 'line', label: 'Line' },
  { value: 'pie', label: 'Pie' },
] as const;

/** One column of numbers, against another column. */
export function ResultChart({ page: { columns, kinds, rows, total } }: { page: Page }) {
  const all = columns.map((label, value) => ({ label, value }));
  const numeric = all.filter(({ value }) => kinds[value] === 'number');
  const [along, setAlong] = useState(all.find(({ value }) => kinds[value] !== 'number')?.value ?? 0);
  const [measured, setMeasured] = useState(numeric.at(-1)?.value ?? 0);
  const [form, setForm] = useState<(typeof FORMS)[number]['value']>(kinds[along] === 'time' ? 'line' : 'bar');
  const { points, series } = useMemo(() => {
    const name = columns[measured];
    const points = rows.map((row) => pointOf(row[along], kinds[along], row[measured]));
    if (form === 'line') points.sort((a, b) => (a.x ?? 0) - (b.x ?? 0));
    return { points, series: [{ name, format: isBytes(name) ? formatBytes : formatNumber }] };
  }, [rows, along, measured, form]);
  if (numeric.length === 0)
    return <Empty>A chart needs a column of numbers, such as COUNT(*) or retainedSize(this).</Empty>;
  return (
    <div class="sql-chart" tabIndex={0}>
      <div class="row">
        <Segmented label="Form" options={FORMS} value={form} onChange={setForm} />
        <Select label="Values" options={numeric} value={measured} onChange={setMeasured} />
        by
        <Select label="Labels" options={all} value={along} onChange={setAlong} />
        {total > rows.length && <span class="muted">Of the first {rows.length} rows</span>}
      </div>
      <Plot kind={form} label={`${columns[measured]} by ${columns[along]}`} points={points} series={series} />
    </div>
  );
}

const formatNumber = (value: number) =>
  Number.isInteger(value) ? formatCount(value) : String(Number(value.toPrecision(4)));

const finite = (value: unknown) =>
  value !== null && Number.isFinite(Number(value)) ? Number(value) : undefined;

function pointOf(name: Cell, kind: ColumnKind, value: Cell): Point {
  const label = String(plainValueOf(name));
  const values = [finite(value) ?? null];
  if (isObjectCell(name)) {
    const short = name.text ?? name.preview ?? `${nameOf(name)} ${name.address}`;
    return { label: short, title: label, values, place: { kind: 'object', address: name.address } };
  }
  const x = kind === 'time' ? Date.parse(`${label.replace(' ', 'T')}Z`) : kind === 'number' ? name : null;
  return { label, values, x: finite(x) };
}
