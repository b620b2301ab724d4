import { formatCount, formatPercent } from '../../../heap/wording';
import { Empty } from '../states';
import { hue, HUES, type PlotData, type Point } from './plot-model';
import { PointLabel, Swatch } from './point-label';

const valueOf = ({ values }: Point) => values[0] ?? 0;
const sumOf = (points: readonly Point[]) => points.reduce((sum, point) => sum + valueOf(point), 0);
/** Between slices, of a circumference of 100. */
const GAP = 0.4;

/** The first series as shares of its own sum. Slices that would repeat a colour are summed as the last. */
export function Pie({ points, series: [{ name, format }] }: PlotData) {
  if (points.some((point) => valueOf(point) < 0)) return <Empty>A pie cannot show negative figures.</Empty>;
  const sorted = points.toSorted((a, b) => valueOf(b) - valueOf(a));
  const rest = sorted.length > HUES ? sorted.splice(HUES - 1) : [];
  const others: Point = { label: `${formatCount(rest.length)} others`, values: [sumOf(rest)] };
  const slices = rest.length > 0 ? [...sorted, others] : sorted;
  const total = sumOf(slices);
  const percentOf = (value: number) => (100 * value) / total || 0;
  return (
    <>
      <svg viewBox="-50 -50 100 100" aria-hidden>
        {slices.map((slice, at) => (
          <circle
            r={41}
            pathLength={100}
            transform="rotate(-90)"
            stroke={hue(at)}
            stroke-dasharray={`${Math.max(0, percentOf(valueOf(slice)) - GAP)} 100`}
            stroke-dashoffset={-percentOf(sumOf(slices.slice(0, at)))}
          >
            <title>{`${slice.label}: ${format(valueOf(slice))}`}</title>
          </circle>
        ))}
        <text class="plot-total" y={2}>
          {format(total)}
        </text>
        <text y={12}>{name.slice(0, 16)}</text>
      </svg>
      <ol class="plain-list">
        {slices.map((slice, at) => (
          <li>
            <Swatch color={hue(at)} />
            <PointLabel point={slice} />
            <span class="numeric" title={`${name}: ${formatCount(valueOf(slice))}`}>
              {format(valueOf(slice))}
            </span>
            <span class="numeric muted">{formatPercent(valueOf(slice) / total)}</span>
          </li>
        ))}
      </ol>
    </>
  );
}
