import { viewOf } from '../../bytes/ranges';
import { readInFileOrder } from '../../heap/bulk-read';
import type { Heap } from '../../heap/heap';
import { SHAPE_KINDS, type ClassId } from '../../index/model';
import type { Task } from '../../index/task';
import { objectsOfShapes } from './selection';

const INSTANCE = SHAPE_KINDS.indexOf('instance');
/** A list this short is cached with the index, which saves a reopened dump from reading a whole column. */
const MOST_REMEMBERED = 20_000;

/** Reachable or not, in address order. Costs nothing when there are none. The caller must not change the list. */
export async function instancesWhere(
  { index }: Heap,
  isWanted: (classId: ClassId) => boolean,
  task: Task,
  arrays?: 'and arrays',
): Promise<Uint32Array> {
  const { kind, classId, objects } = index.shapes;
  const wanted = kind.map((own, shape) => Number((own === INSTANCE || !!arrays) && isWanted(classId[shape])));
  const shapes = [...wanted.keys()].filter((shape) => wanted[shape]);
  const count = shapes.reduce((sum, shape) => sum + objects[shape], 0);
  if (count === 0) return new Uint32Array();
  const list = () => objectsOfShapes(index, wanted, task);
  return count > MOST_REMEMBERED ? list() : index.remember(`instances of shapes ${shapes.join()}`, list);
}

/** Subclasses' too. */
export async function instancesOf(heap: Heap, classNames: string[], task: Task): Promise<Uint32Array> {
  const present = new Set(classNames.filter((name) => heap.classes.named(name).length > 0));
  if (present.size === 0) return new Uint32Array();
  const isAmong = heap.classes.inherited(({ name }) => present.has(name) || undefined);
  return instancesWhere(heap, (classId) => isAmong(classId) === true, task);
}

/** For each of the fields, its value in each of many instances, or 0. For decisions and sizes, whoever is asking. */
export async function numbersIn(
  { reader, index, classes }: Heap,
  objects: Uint32Array,
  names: string[],
  task: Task,
): Promise<Float64Array[]> {
  const columns = names.map(() => new Float64Array(objects.length));
  const read = (bytes: Uint8Array, place: number, shape: number) =>
    names.forEach((name, column) => {
      const field = classes.field(index.shapes.classId[shape], name);
      if (field && field.offset + classes.widthOf(field.type) <= bytes.length)
        columns[column][place] = Number(reader.decode(viewOf(bytes), field.offset, field.type));
    });
  if (objects.length > 0) await readInFileOrder(reader, objects, read, task);
  return columns;
}
