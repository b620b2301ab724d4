import type { Heap } from '../heap/heap';
import type { ClassRecord, ValueType } from '../index/model';
import { SqlProblem, type Span } from './model';
import { tableInSql } from './quoting';
import { frameCount } from './reading/frames';
import { closestTo, didYouMean } from './suggest';

export const CLASS = 'java.lang.Class';
export const FRAMES = 'native.ThreadStackFrames';
const SUBCLASSES = 'instanceof.';

/** What a column or a subscript holds. Java's narrower integers are all `int`, and a `char` is `text`. */
export type Kind = 'object' | 'int' | 'long' | 'float' | 'double' | 'boolean' | 'text';

export const KIND_BY_TYPE: Record<ValueType, Kind> = {
  object: 'object',
  byte: 'int',
  short: 'int',
  int: 'int',
  long: 'long',
  float: 'float',
  double: 'double',
  boolean: 'boolean',
  char: 'text',
};

export interface TableColumn {
  name: string;
  kind: Kind | 'objects';
  /** Java's type and the declaring class, for a column that is a field. */
  field?: { type: ValueType; declaredBy: string };
}

export interface Table {
  /** As a query writes it. */
  name: string;
  /** Undefined for the table of stack frames. */
  className: string | undefined;
  /** The classes whose reachable instances are its rows. */
  classes: readonly ClassRecord[];
  rows: number;
  columns: TableColumn[];
  warning?: string;
}

const FRAME_COLUMNS: TableColumn[] = [
  { name: 'thread', kind: 'object' },
  { name: 'depth', kind: 'int' },
  { name: 'text', kind: 'text' },
  { name: 'objects', kind: 'objects' },
];
const OBJECT_COLUMNS: TableColumn[] = [
  { name: 'this', kind: 'object' },
  { name: '@class', kind: 'object' },
];
const CLASS_COLUMNS: TableColumn[] = [
  { name: 'name', kind: 'text' },
  { name: '@super', kind: 'object' },
  { name: '@classLoader', kind: 'object' },
];

/** Reachable instances, by `ClassId`. */
export function instanceCounts(heap: Heap): Float64Array {
  return heap.cached('sql instance counts', () => {
    const { classId, reachableObjects } = heap.index.shapes;
    const counts = new Float64Array(heap.classes.all.length);
    classId.forEach((id, shape) => (counts[id] += reachableObjects[shape]));
    return counts;
  });
}

/** `name` has no quotes: `java.util.HashMap$Node`, `instanceof.long[]`. Refuses with suggestions. */
export function findTable(heap: Heap, name: string, span?: Span): Table {
  const { classes } = heap;
  if (name === FRAMES || (name === 'ThreadStackFrames' && classes.named(name).length === 0)) {
    const rows = heap.cached('sql frame count', () => frameCount(heap));
    return { name: FRAMES, className: undefined, classes: [], rows, columns: FRAME_COLUMNS };
  }
  const subclasses = name.startsWith(SUBCLASSES) && classes.named(name).length === 0;
  const className = subclasses ? name.slice(SUBCLASSES.length) : name;
  const namesakes = classes.named(className);
  if (namesakes.length === 0) throw noSuchTable(heap, className, subclasses, span);

  const isBelow = classes.inherited((ancestor) => ancestor.name === className || undefined);
  const members = subclasses ? classes.all.filter(({ id }) => isBelow(id)) : namesakes;
  const counts = instanceCounts(heap);
  const rows = members.reduce((sum, { id }) => sum + counts[id], 0);
  const special = className === CLASS ? [...OBJECT_COLUMNS, ...CLASS_COLUMNS] : OBJECT_COLUMNS;
  const fields = commonFields(heap, namesakes).filter(
    (field) => !special.some((it) => it.name === field.name),
  );
  return {
    name: tableInSql(className, subclasses),
    className,
    classes: members,
    rows,
    columns: [...special, ...fields],
    warning: rows === 0 ? whyEmpty(heap, namesakes[0], subclasses) : undefined,
  };
}

/** Several loaders may define one name differently. */
function commonFields({ classes }: Heap, namesakes: readonly ClassRecord[]): TableColumn[] {
  const { id } = namesakes[0];
  return classes
    .fieldsOf(id)
    .filter((field) => classes.field(id, field.name) === field)
    .filter(({ name, type }) => namesakes.every((other) => classes.field(other.id, name)?.type === type))
    .map(({ name, type, declaredBy }) => ({
      name,
      kind: KIND_BY_TYPE[type],
      field: { type, declaredBy: declaredBy.name },
    }));
}

function whyEmpty({ classes }: Heap, record: ClassRecord, subclasses: boolean): string | undefined {
  const empty = `${record.name} has no reachable instances`;
  if (classes.all.some(({ superclass }) => superclass === record.id))
    return subclasses
      ? undefined
      : `${empty} of its own. ${tableInSql(record.name, true)} adds its subclasses.`;
  const mayBeInterface = !record.elementType && classes.fieldsOf(record.id).length === 0;
  if (!mayBeInterface) return undefined;
  const [base] = classes.named(record.name.replace(/[^.]*$/, 'Abstract$&'));
  const instead = base ? tableInSql(base.name, true) : 'a class that implements it';
  return `${empty}. If it is an interface, a heap dump does not record who implements it: try ${instead}.`;
}

function noSuchTable({ classes }: Heap, className: string, subclasses: boolean, span?: Span): SqlProblem {
  const close = closestTo(className, [FRAMES, ...classes.names]);
  const advice = didYouMean(close.map((name) => tableInSql(name, subclasses)));
  return new SqlProblem(`This dump has no class ${className}, so there is no such table.${advice}`, span);
}
