const UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];
const counts = new Intl.NumberFormat('en-US');
const relative = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });

export const formatCount = (count: number): string => counts.format(count);

/** Three significant digits, in powers of 1,000. */
export function formatBytes(bytes: number): string {
  let value = Math.abs(bytes);
  let unit = 0;
  for (; value >= 999.5 && unit < UNITS.length - 1; unit++) value /= 1000;
  return `${bytes < 0 ? '−' : ''}${unit === 0 ? Math.round(value) : value.toPrecision(3)} ${UNITS[unit]}`;
}

/** A part never rounds to nothing or to everything. */
export function formatPercent(fraction: number): string {
  if (!(fraction > 0)) return '0%';
  if (fraction < 0.001) return '<0.1%';
  if (fraction >= 0.995 && fraction < 1) return '>99%';
  return `${(fraction * 100).toFixed(fraction < 0.0995 ? 1 : 0)}%`;
}

/** `1 object`, `2,048 objects`. */
export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${formatCount(count)} ${count === 1 ? one : many}`;

export const formatTime = (time: number | string): string =>
  new Date(time).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

export function formatAgo(time: number | string): string {
  const minutes = Math.floor((Date.now() - new Date(time).getTime()) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return relative.format(-minutes, 'minute');
  if (minutes < 24 * 60) return relative.format(-Math.floor(minutes / 60), 'hour');
  if (minutes < 14 * 24 * 60) return relative.format(-Math.floor(minutes / (24 * 60)), 'day');
  return formatTime(time);
}

/** Drops the address that the JVM puts in a hidden class's name: `Session$$Lambda+0x00007f0a4c086000`. */
export const withoutHiddenSuffix = (text: string): string => text.replace(/(?<=[\w$])[+/]0x[\da-f]{16}/, '');

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
