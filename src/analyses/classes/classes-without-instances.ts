import type { Heap } from '../../heap/heap';
import { simpleName, type Obj } from '../../heap/obj';
import { closestTo } from '../../sql/suggest';
import { nameFilter } from '../listing/name-filter';

export interface ClassesWithoutInstancesArgs {
  /** As the histogram's filter. */
  filter: string;
  /** `filter` is a whole name, qualified or simple. */
  exactMatch?: boolean;
}

export interface ClassesWithoutInstances {
  /** Class objects: one of that very name first, then by retained size. */
  classes: Obj[];
  /** Unreachable instances of the classes that match. */
  garbage: number;
  /** When no class matches at all: the names that may have been meant. */
  meant?: string[];
}

const MOST_CLASSES = 5;

/** What a search for instances cannot find. A class that is never instantiated can hold the whole leak in a static field. */
export function classesWithoutInstances(
  heap: Heap,
  { filter, exactMatch }: ClassesWithoutInstancesArgs,
): ClassesWithoutInstances {
  const { index, classes } = heap;
  const { shapes } = index;
  const { names } = classes;
  const isNamed = (name: string) => name === filter.trim() || simpleName(name) === filter.trim();
  const matchesByClass = names.map(exactMatch ? isNamed : nameFilter(filter, names));
  if (!matchesByClass.includes(true)) return { classes: [], garbage: 0, meant: closestTo(filter, names) };

  const instantiated = new Set<number>();
  let garbage = 0;
  for (const [shape, classId] of shapes.classId.entries()) {
    if (!matchesByClass[classId]) continue;
    if (shapes.reachableObjects[shape] > 0) instantiated.add(classId);
    garbage += shapes.objects[shape] - shapes.reachableObjects[shape];
  }
  const found = classes.all
    .filter(({ id, elementType }) => matchesByClass[id] && !instantiated.has(id) && !elementType)
    .map(({ name, object }) => ({
      object,
      named: Number(isNamed(name)),
      bytes: index.retainedBytesOf(object),
    }))
    .sort((a, b) => b.named - a.named || b.bytes - a.bytes);
  return { classes: found.slice(0, MOST_CLASSES).map(({ object }) => heap.bareObj(object)), garbage };
}
