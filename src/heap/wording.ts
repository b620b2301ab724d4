// How sizes, counts and objects are written, in the window, in an analysis's sentences and in a report.
import { simpleName, type Obj } from './obj';

const UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];
/** Made on first use: it takes 10 ms, which a `holdfast call` would notice. */
let counts: Intl.NumberFormat | undefined;

export const formatCount = (count: number): string =>
  (counts ??= new Intl.NumberFormat('en-US')).format(count);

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

/** `+410 MB`, `−12 kB`. */
export const formatGrowth = (bytes: number): string => (bytes > 0 ? '+' : '') + formatBytes(bytes);

/** Would break a line, hide, or turn the text around it backwards. Joiners stay, because scripts and emoji need them. */
const UNSEEN = /(?![\u200c\u200d])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** A Java string literal, in which every character can be seen. */
export const quoted = (text: string): string =>
  JSON.stringify(text).replace(UNSEEN, (character) =>
    character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );

/** Drops the address that the JVM puts in a hidden class's name: `Session$$Lambda+0x00007f0a4c086000`. */
export const withoutHiddenSuffix = (text: string): string => text.replace(/(?<=[\w$])[+/]0x[\da-f]{16}/, '');

/** `Session`, `byte[4096]`, `class Session`. */
export function nameOf({
  className,
  classObjectOf,
  length,
  address,
}: Omit<Obj, 'shallowBytes' | 'retainedBytes' | 'strength'>): string {
  if (address === '0x0') return 'Boot loader';
  if (classObjectOf) return `class ${simpleName(classObjectOf)}`;
  const name = withoutHiddenSuffix(simpleName(className));
  return length === undefined ? name : name.replace('[]', `[${length}]`);
}

/** Whether a field or a column is a size in bytes. A query's columns are named by whoever wrote it. */
export const isBytes = (key: string): boolean =>
  /bytes|(retained|shallow|wasted)_?(size|heap|total|sum)?\b|heap_?size/i.test(key) &&
  !/count\(|[kmg]i?b\b/i.test(key.replace(/_/g, ' '));
