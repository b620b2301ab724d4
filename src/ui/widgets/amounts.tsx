import { formatBytes, formatPercent, plural } from '../../heap/wording';
import './widgets.css';

/** Rounded, with the exact figure on hover. */
export function Bytes({ value }: { value: number }) {
  return (
    <span class="numeric" title={plural(value, 'byte')}>
      {formatBytes(value)}
    </span>
  );
}

export function ShareBar({ fraction }: { fraction: number }) {
  return (
    <span class="share-bar" role="img" aria-label={formatPercent(fraction)} title={formatPercent(fraction)}>
      <span style={{ width: `${Math.min(1, fraction || 0) * 100}%` }} />
    </span>
  );
}
