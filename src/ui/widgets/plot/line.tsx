import { useEffect, useRef } from 'preact/hooks';
import uPlot from 'uplot';
import { formatCount } from '../../../heap/wording';
import { hueVariable, type PlotData } from './plot-model';
import 'uplot/dist/uPlot.min.css';

const HEIGHT = 240;
const LONGEST_TICK = 16;

export function Line({ points, series }: PlotData) {
  const host = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = host.current!;
    const plot = drawLine(element, { points, series });
    const resized = new ResizeObserver(() => plot.setSize({ width: element.clientWidth, height: HEIGHT }));
    resized.observe(element);
    // A canvas keeps the colours that it was painted in.
    const themed = new MutationObserver(() => plot.redraw(true, true));
    themed.observe(document.documentElement, { attributeFilter: ['data-theme'] });
    return () => {
      resized.disconnect();
      themed.disconnect();
      plot.destroy();
    };
  }, [points, series]);
  return <div ref={host} />;
}

function drawLine(element: HTMLElement, { points: given, series }: Omit<PlotData, 'label'>): uPlot {
  const isPlaced = given.every(({ x }) => x !== undefined);
  const points = isPlaced ? given.toSorted((a, b) => a.x! - b.x!) : given;
  const xs = points.map(({ x }, at) => (isPlaced ? x! : at));
  const variable = (name: string) => getComputedStyle(element).getPropertyValue(name);
  const rule = { stroke: () => variable('--border'), width: 1 };
  const axis = { stroke: () => variable('--muted'), font: `11px ${variable('--sans')}`, ticks: rule };
  const labelAt = (x: number) => points[xs.indexOf(x)]?.label ?? '';
  const tick = (label: string) => (label.length > LONGEST_TICK ? `${label.slice(0, LONGEST_TICK)}…` : label);
  /** The points that have room for their labels. */
  const labelled = (plot: uPlot) => {
    const room = ((xs.at(-1)! - xs[0]) * 110 * devicePixelRatio) / plot.bbox.width;
    let last = -Infinity;
    return xs.filter((x) => x - last >= room && ((last = x), true));
  };
  // What is not written like the first series is measured on the right.
  const other = series.find(({ format }) => format !== series[0].format);
  const values = (format = formatCount) => ({
    ...axis,
    size: 64,
    values: (_: uPlot, ticks: number[]) => ticks.map(format),
  });
  const fromZero: uPlot.Scale = {
    range: (_, least, most) => [Math.min(0, least * 1.05), Math.max(0, most * 1.05) || 1],
  };
  const options: uPlot.Options = {
    width: element.clientWidth,
    height: HEIGHT,
    padding: [10, other ? 0 : 48, 0, 0],
    cursor: { y: false, drag: { x: false, y: false } },
    scales: { x: { time: false }, y: fromZero, other: fromZero },
    axes: [
      {
        ...axis,
        size: 30,
        grid: { show: false },
        splits: labelled,
        values: (_, ticks) => ticks.map(labelAt).map(tick),
      },
      { ...values(series[0].format), grid: rule },
      ...(other ? [{ ...values(other.format), scale: 'other', side: 1, grid: { show: false } }] : []),
    ],
    series: [
      { label: 'At', value: (_, x) => labelAt(x) || '–' },
      ...series.map(({ name, format }, at): uPlot.Series => ({
        label: name,
        scale: format === series[0].format ? 'y' : 'other',
        width: 2,
        stroke: () => variable(hueVariable(at)),
        fill: series.length === 1 ? () => `${variable(hueVariable(at))}22` : undefined,
        points: { fill: () => variable('--bg') },
        value: (_, value) => (value === null ? '–' : format(value)),
      })),
    ],
  };
  return new uPlot(options, [xs, ...series.map((_, at) => points.map(({ values }) => values[at]))], element);
}
