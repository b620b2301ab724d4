import { objectsOfShapes } from '../analyses/selection';
import type { Heap } from '../heap/heap';
import { SHAPE_KINDS, type ClassId, type ObjectId } from '../index/model';
import type { Task } from '../index/task';
import { perDump } from './per-dump';

const INSTANCE = SHAPE_KINDS.indexOf('instance');
/** A list this short is cached with the index, which saves a reopened dump from reading a whole column. */
const MOST_REMEMBERED = 20_000;

/** Reachable or not, in address order. Costs nothing when there are none. */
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
  return instancesWhere(
    heap,
    (classId) => [...ancestry(heap, classId)].some((name) => present.has(name)),
    task,
  );
}

export const isA = (heap: Heap, object: ObjectId | undefined, className: string): boolean =>
  object !== undefined && ancestry(heap, heap.classes.of(object).id).has(className);

const ancestries = perDump(() => new Map<ClassId, Set<string>>());

/** The names of a class and its ancestors, nearest first. */
export function ancestry(heap: Heap, classId: ClassId): Set<string> {
  const known = ancestries(heap);
  if (!known.has(classId))
    known.set(classId, new Set(heap.classes.lineageOf(classId).map(({ name }) => name)));
  return known.get(classId)!;
}
