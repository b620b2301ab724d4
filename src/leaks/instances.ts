import type { Heap } from '../heap/heap';
import type { ClassId, ObjectId } from '../index/model';
import { perDump } from './per-dump';

export { instancesOf, instancesWhere } from '../analyses/listing/instances';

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
