import { Empty } from '../states';
import { Bars } from './bars';
import { Line } from './line';
import { Pie } from './pie';
import type { PlotData } from './plot-model';
import './plot.css';

const KINDS = { bar: Bars, line: Line, pie: Pie };

/** A chart of a few dozen labelled figures, or a line of thousands. It is as wide as its parent. */
export function Plot({ kind, ...data }: PlotData & { kind: keyof typeof KINDS }) {
  const Kind = KINDS[kind];
  if (data.points.length === 0) return <Empty>There is nothing to draw.</Empty>;
  return (
    <figure class={`plot plot-${kind}`} aria-label={`${data.label}, a ${kind} chart`}>
      <Kind {...data} />
    </figure>
  );
}
