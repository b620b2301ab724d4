import { quoted } from '../../heap/wording';
import { isRecord } from '../../investigation/fields';

type Fields = Record<string, unknown>;

/** Keys that hold the heap's own text, or a person's. It is always quoted, so it cannot pass for anything else. */
const QUOTED = new Set(['text', 'preview', 'value', 'key', 'elements', 'label']);

/** Any answer as compact text: a line for each fact, a table for rows that are flat, an outline for the rest. */
export function textForm(answer: Fields): string {
  return linesOf(answer, '').join('\n');
}

function linesOf(fields: Fields, indent: string): string[] {
  return Object.entries(fields).flatMap(([key, value]) => {
    if (key === 'leftOut') return [];
    if (isFlat(value)) return [`${indent}${key}: ${inline(value, key)}`];
    const inner = Array.isArray(value)
      ? listLines(value, key, indent)
      : linesOf(value as Fields, `${indent}  `);
    return [`${indent}${key}:`, ...inner];
  });
}

function listLines(rows: unknown[], key: string, indent: string): string[] {
  if (rows.every((row): row is Fields => isRecord(row) && Object.values(row).every(isFlat))) {
    const columns = [...new Set(rows.flatMap(Object.keys))];
    const cells = rows.map((row) =>
      columns.map((column) => (column in row ? inline(row[column], column) : '')),
    );
    return [columns, ...cells].map((line) => indent + line.join(' | ').replace(/( \| )+$/, ''));
  }
  return rows.flatMap((row) => {
    if (!isRecord(row)) return [`${indent}- ${inline(row, key)}`];
    const having = (flat: boolean) =>
      Object.fromEntries(Object.entries(row).filter(([, v]) => isFlat(v) === flat));
    return [`${indent}- ${inline(having(true), key)}`, ...linesOf(having(false), `${indent}  `)];
  });
}

/** A value on one line. An object reads `java.lang.String 0x7f0 shallowBytes=24 retainedBytes=64 text="a"`. */
export function inline(value: unknown, key = ''): string {
  if (typeof value === 'string') return QUOTED.has(key) || needsQuotes(value) ? quoted(value) : value;
  if (Array.isArray(value)) return `[${value.map((item) => inline(item, key)).join(', ')}]`;
  if (!isRecord(value)) return String(value);
  const { className, address, ...rest } = value;
  const pairs = Object.entries(rest).map(([name, item]) =>
    isRecord(item) ? `${name}=(${inline(item)})` : `${name}=${inline(item, name)}`,
  );
  return [...[className, address].filter(Boolean).map((part) => inline(part)), ...pairs].join(' ');
}

// A class or a field can be named anything, a line break and a forged row included.
const needsQuotes = (text: string) => /^$|[|\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u.test(text);

/** Holds no list of records, so it reads well on one line. */
function isFlat(value: unknown): boolean {
  if (Array.isArray(value)) return value.length <= 20 && value.every((item) => typeof item !== 'object');
  return !isRecord(value) || Object.values(value).every(isFlat);
}
