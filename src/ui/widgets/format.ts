const relative = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });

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

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
