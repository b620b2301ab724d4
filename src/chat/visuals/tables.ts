// Any tool's answer as tables and figures, by its shape, so that a new tool draws without a word here.
import { isObjRow, simpleName, type Obj } from '../../heap/obj';
import { isBytes, nameOf, quoted, withoutHiddenSuffix } from '../../heap/wording';
import { isRecord } from '../../investigation/fields';
import { formatPlace, placeOfPackage } from '../../investigation/place';
import type { Cards, Cell, Link, Table, TableColumn } from './catalog';

type Fields = Record<string, unknown>;

/** What an object's own cell shows already, and what only a program would read. */
const PART_OF_OBJECT = ['address', 'className', 'classObjectOf', 'length', 'text', 'textLength', 'preview'];
const PLUMBING = [
  'group',
  'fingerprint',
  'declaredBy',
  'total',
  'nextOffset',
  'idSize',
  'snapshot',
  'snapshots',
];

/** Every list in a result, by its key, the main one first. */
export function tablesOf(answer: Fields, { groupBy }: Fields = {}): Map<string, Table> {
  const { columns, rows } = answer;
  if (Array.isArray(columns) && Array.isArray(rows) && rows.every(Array.isArray)) {
    const keys = columns.map((column) => String(isRecord(column) ? column.name : column));
    return new Map([
      [
        'rows',
        tableOf(
          keys,
          rows.map((row) => row.map(cellOf)),
        ),
      ],
    ]);
  }
  const tables = Object.entries(answer).flatMap(([key, value]): [string, Table][] => {
    const list = Array.isArray(value) ? value : talliesIn(value);
    // Other lists of plain words, such as superclasses, are asides.
    if (!list.some((row) => isRecord(row) || key === 'elements')) return [];
    const records = list.map((row) => cellsOf(isRecord(row) ? row : { [key]: row }, groupBy));
    if (key === 'children' && isRecord(answer.remainder)) {
      records.push({
        name: `${answer.remainder.children} more`,
        retainedBytes: cellOf(answer.remainder.retainedBytes),
      });
    }
    const keys = [...new Set(records.flatMap(Object.keys))];
    return [
      [
        key,
        tableOf(
          keys,
          records.map((record) => keys.map((name) => record[name] ?? null)),
        ),
      ],
    ];
  });
  return new Map(tables.sort(([a], [b]) => Number(b === 'rows') - Number(a === 'rows')));
}

/** `{strong: {objects, bytes}, weak: …}` is a list too. */
function talliesIn(value: unknown): Fields[] {
  const entries = isRecord(value) ? Object.entries(value) : [];
  const isTally = (tally: unknown) => isRecord(tally) && typeof tally.bytes === 'number';
  if (!entries.every(([, tally]) => isTally(tally))) return [];
  return entries
    .map(([name, tally]) => ({ name, ...(tally as Fields) }))
    .filter((row: Fields) => row.bytes !== 0);
}

function tableOf(keys: string[], rows: Cell[][]): Table {
  const columns = keys.map((key, at): TableColumn => {
    const cells = rows.map((row) => row[at]).filter((cell) => cell !== null);
    const isNumeric = cells.length > 0 && cells.every((cell) => typeof cell === 'number');
    return { key, kind: !isNumeric ? 'text' : isBytes(key) ? 'bytes' : 'number' };
  });
  return { columns, rows };
}

/** What a row is about comes first. Lists inside it are left to the call's own text. */
function cellsOf(row: Fields, groupBy: unknown): Record<string, Cell> {
  const { className, address } = row;
  const cells: Record<string, Cell> = {};
  const skipped = [...PLUMBING];
  if (isObjRow(row) || (groupBy === 'loader' && typeof className === 'string' && address)) {
    cells.name = objectLink(row as unknown as Obj);
    skipped.push(...PART_OF_OBJECT);
  } else if (typeof className === 'string') {
    cells['name' in row ? 'class' : 'name'] =
      groupBy === 'package' ? packageLink(className) : classLink(className);
    skipped.push('className', 'address');
  }
  for (const [key, value] of Object.entries(row)) {
    const isNested = typeof value === 'object' && value !== null && !isObjRow(value);
    if (!isNested && !skipped.includes(key)) cells[key] = cellOf(value);
  }
  return cells;
}

function cellOf(value: unknown): Cell {
  if (isObjRow(value)) return objectLink(value);
  if (Array.isArray(value)) return `[${value.map((item) => textOf(cellOf(item))).join(', ')}]`;
  return isRecord(value) ? JSON.stringify(value) : ((value ?? null) as Cell);
}

export const textOf = (cell: Cell): string => (isRecord(cell) ? cell.text : String(cell ?? ''));

function objectLink(obj: Obj): Link {
  const value = obj.text === undefined ? obj.preview : quoted(obj.text);
  const title = `${obj.classObjectOf ?? obj.className} ${obj.address}`;
  return { text: nameOf(obj), place: obj.address, title, ...(value && { value }) };
}

/** A name in brackets stands for what has no class, such as the GC roots. */
const classLink = (className: string): Cell =>
  className.startsWith('(')
    ? className
    : {
        text: withoutHiddenSuffix(simpleName(className)),
        place: formatPlace({ kind: 'objects', className }),
        title: className,
      };

const packageLink = (name: string): Link => ({ text: name, place: formatPlace(placeOfPackage(name)) });

/** A result's own figures, and those of its tallies. */
export function cardsOf(answer: Fields): Cards {
  return Object.entries(answer).flatMap(([key, value]): Cards => {
    if (typeof value === 'number' && !PLUMBING.includes(key))
      return [{ key, value, kind: isBytes(key) ? 'bytes' : 'number' }];
    if (!isRecord(value) || typeof value.bytes !== 'number') return [];
    return cardsOf({ [`${key}Bytes`]: value.bytes, [`${key}Objects`]: value.objects });
  });
}

/** Every chain in a result, wherever it is, with the record that holds it. */
export function chainsIn(value: unknown, holder: Fields = {}): { steps: unknown[]; holder: Fields }[] {
  if (isRecord(value)) {
    return Object.entries(value).flatMap(([key, inner]) =>
      /^(steps|chain|paths|suspects)$/.test(key) ? chainsIn(inner, value) : [],
    );
  }
  if (!Array.isArray(value) || value.length === 0) return [];
  const isChain = value.every((step) => isObjRow(step) && typeof step.reference === 'string');
  return isChain ? [{ steps: value, holder }] : value.flatMap((inner) => chainsIn(inner, holder));
}

/** `retainedBytes` and `retained_bytes` read "Retained bytes". */
export function wordsFor(key: string): string {
  if (!/^\w+$/.test(key)) return key;
  const words = key
    .replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ')
    .trim()
    .toLowerCase()
    .replace(/\bgc\b|\bsql\b/, (word) => word.toUpperCase());
  return words.charAt(0).toUpperCase() + words.slice(1);
}
