import { formatCount } from '../../../heap/wording';
import { hue, type PlotData } from './plot-model';
import { PointLabel, Swatch } from './point-label';

/** Horizontal, because class names are long, and made of elements, so that every label is a real link. */
export function Bars({ points, series }: PlotData) {
  // Series that are written alike share a scale. Bytes beside a count do not.
  const longest = series.map(({ format }) =>
    points
      .flatMap(({ values }) => values.filter((_, at) => series[at].format === format))
      .reduce((most: number, value) => Math.max(most, Math.abs(value ?? 0)), 0),
  );
  return (
    <>
      <figcaption class="plot-legend">
        {series.map(({ name }, at) => (
          <span>
            <Swatch color={hue(at)} /> {name}
          </span>
        ))}
      </figcaption>
      <ol class="plain-list">
        {points.map((point) => (
          <li>
            <PointLabel point={point} />
            {point.values.map(
              (value, at) =>
                value !== null && (
                  <span class="plot-track" title={`${series[at].name}: ${formatCount(value)}`}>
                    <span
                      class={value < 0 ? 'plot-fill negative' : 'plot-fill'}
                      style={{ '--hue': hue(at), '--share': String(Math.abs(value) / longest[at] || 0) }}
                    />
                    <span class="numeric">{series[at].format(value)}</span>
                  </span>
                ),
            )}
          </li>
        ))}
      </ol>
    </>
  );
}
