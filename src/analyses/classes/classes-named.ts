import type { Heap } from '../../heap/heap';
import { simpleName } from '../../heap/obj';

export interface ClassesNamedArgs {
  /** Qualified or simple. */
  names: string[];
}

/** For each name, the classes that have it: a name can repeat across packages and loaders. */
export type ClassesNamed = { className: string; address: string }[][];

export function classesNamed(heap: Heap, { names }: ClassesNamedArgs): ClassesNamed {
  const found = new Map(names.map((name) => [name, [] as ClassesNamed[number]]));
  for (const { name, object } of heap.classes.all) {
    for (const spelling of new Set([name, simpleName(name)]))
      found.get(spelling)?.push({ className: name, address: heap.addressOf(object) });
  }
  return names.map((name) => found.get(name)!);
}
