import { PlaceLink } from '../links';
import type { Point } from './plot-model';

export function PointLabel({ point: { label, place, title = label } }: { point: Point }) {
  return (
    <span class="plot-label truncate" title={title}>
      {place ? <PlaceLink place={place}>{label}</PlaceLink> : label}
    </span>
  );
}

export const Swatch = ({ color }: { color: string }) => (
  <span class="plot-swatch" style={{ background: color }} />
);
