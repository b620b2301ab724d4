import type { Place } from '../../../investigation/place';

export interface Point {
  label: string;
  /** One for each series. Null is a gap. */
  values: (number | null)[];
  /** Where the label leads. */
  place?: Place;
  /** Shown on hover, when the label is an abbreviation. */
  title?: string;
  /** A line's position. Unless every point has one, they are spaced evenly, in order. */
  x?: number;
}

export interface Series {
  name: string;
  format(value: number): string;
}

export interface PlotData {
  /** Names the chart to a screen reader. */
  label: string;
  /** Memoise these two: a line is drawn again for another array. */
  points: readonly Point[];
  series: readonly Series[];
}

/** The theme's last hue is a grey, for whatever sums up the rest. */
export const HUES = 8;
export const hueVariable = (at: number): string => `--hue-${(at % HUES) + 1}`;
export const hue = (at: number): string => `var(${hueVariable(at)})`;
