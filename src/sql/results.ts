import type { Table, Vector } from 'apache-arrow';
import { unmarked } from './dialect/names';
import { REFERENCE_TYPE, type References } from './engine/references';
import type { Cell, ColumnKind } from './model';
import type { QueryReader } from './reading/query-reader';

export interface ResultColumn {
  name: string;
  kind: ColumnKind;
  /** Of a list's items, and otherwise the same as `kind`. */
  itemKind: ColumnKind;
}

/** A cell shows less than these, and a page must not carry a whole `byte[]`. An export has everything. */
const LONGEST_TEXT = 10_000;
const LONGEST_CELL_LIST = 100;

const KINDS: [RegExp, ColumnKind][] = [
  [/\]$/, 'text'],
  [new RegExp(`^${REFERENCE_TYPE}$`), 'object'],
  [/^(?:U?(?:TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL.*)$/, 'number'],
  [/^BOOLEAN$/, 'boolean'],
  [/^(?:TIMESTAMP.*|DATE)$/, 'time'],
];
const JAVA_NUMBERS: Record<string, string> = {
  nan: 'NaN',
  '-nan': 'NaN',
  inf: 'Infinity',
  '-inf': '-Infinity',
};

/** From the answer to DESCRIBE. */
export function columnsDescribedBy(description: Table): ResultColumn[] {
  return description.toArray().map(({ column_name: name, column_type: type }: Record<string, string>) => {
    const itemType = type.replace(/\[\d*\]$/, '');
    const itemKind = KINDS.find(([pattern]) => pattern.test(itemType))?.[1] ?? 'text';
    return { name: unmarked(name), kind: itemType === type ? itemKind : 'list', itemKind };
  });
}

/** Every value leaves the engine as text, which is exact for any type that it has. */
export function textSelection(columns: ResultColumn[], purpose: 'page' | 'export'): string {
  const selected = columns.map(({ kind }, place) => {
    const column = `c${place}`;
    if (purpose === 'export')
      return kind === 'object' ? `heap$toString(${column})` : `CAST(${column} AS VARCHAR)`;
    if (kind === 'list') return `CAST(${column}[:${LONGEST_CELL_LIST + 1}] AS VARCHAR[])`;
    return `left(CAST(${column} AS VARCHAR), ${LONGEST_TEXT + 1})`;
  });
  return selected.map((expression, place) => `${expression} AS text${place}`).join(', ');
}

/** Goes after the query that `textSelection` reads, whose own names may repeat. */
export const numberedColumns = (columns: ResultColumn[]): string =>
  `result(${columns.map((_, place) => `c${place}`).join(', ')})`;

/** Turns the engine's text back into values and objects. */
export class Cells {
  constructor(
    private readonly reader: QueryReader,
    private readonly references: References,
  ) {}

  forPage(value: string | Vector | null, kind: ColumnKind): Cell {
    if (value === null) return null;
    if (typeof value !== 'string') {
      const items = [...value].map((item: string | null) => this.forPage(item, kind));
      return items.length > LONGEST_CELL_LIST ? [...items.slice(0, LONGEST_CELL_LIST), '…'] : items;
    }
    const { heap, labels } = this.reader;
    const object = this.references.objectIn(value);
    if (object !== undefined && this.reader.isObject(object))
      return { ...heap.obj(object), label: cut(labels.forCell(object, LONGEST_TEXT + 1)) };
    const plain = this.plain(value, kind);
    return typeof plain === 'string' ? cut(plain) : plain;
  }

  plain(text: string | null, kind: ColumnKind): string | number | boolean | null {
    if (text === null) return null;
    if (kind === 'number') return numberIn(text);
    return kind === 'boolean' ? text === 'true' : this.labelled(text);
  }

  /** With any reference that the engine printed as its label. */
  labelled(text: string): string {
    const { reader } = this;
    return this.references.replaceIn(text, (object) =>
      reader.isObject(object) ? reader.labels.forCell(object) : '?',
    );
  }
}

const cut = (text: string) => (text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text);

function numberIn(text: string): number | string {
  const number = Number(text);
  if (!Number.isFinite(number)) return JAVA_NUMBERS[text] ?? text;
  if (/^-?\d+$/.test(text)) return Number.isSafeInteger(number) ? number : text;
  // A double is printed with as many digits as it needs. A decimal may have more than a double holds.
  return text.includes('e') || String(number) === text.replace(/\.?0*$/, '') || text.length < 16
    ? number
    : text;
}
