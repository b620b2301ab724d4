import type { Heap } from '../../heap/heap';
import { simpleName } from '../../heap/obj';
import { Refusal } from '../../heap/refusal';
import type { ObjectId } from '../../index/model';
import { nameFilter } from '../listing/name-filter';
import { Reach, shapesWhere } from '../listing/selection';

/** One of the two. */
export interface Choice {
  /** A class's qualified or simple name. Failing that, part of names or a regular expression. */
  className?: string;
  object?: string;
}

export type Chosen = { object: ObjectId } | { wantedByShape: Uint8Array; classNames: string[] };

export function choose(heap: Heap, { className, object }: Choice): Chosen {
  if (!className === !object) throw new Refusal('Give either a className or an object, and not both.');
  if (object) {
    const found = heap.resolve(object);
    if (heap.index.rankOf(found) !== undefined) return { object: found };
    throw new Refusal(
      `No GC root reaches ${object}. It is garbage, so nothing keeps it, and it keeps nothing.`,
    );
  }
  const wanted = className!.trim();
  const names = [...new Set(heap.classes.names)];
  let classNames = names.filter((name) => name === wanted);
  if (classNames.length === 0) classNames = names.filter((name) => simpleName(name) === wanted);
  if (classNames.length === 0) classNames = names.filter(nameFilter(wanted, names));
  if (classNames.length === 0)
    throw new Refusal(
      `No class in this dump matches "${wanted.slice(0, 200)}". The histogram lists them all.`,
    );
  const matched = new Set(classNames);
  return { wantedByShape: shapesWhere(heap, ({ name }) => matched.has(name), Reach.reachable), classNames };
}
