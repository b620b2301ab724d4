import { passageFrom } from '../../heap/collections/passage';
import { fieldOfEdge } from '../../heap/edge-labels';
import type { Heap } from '../../heap/heap';
import { simpleName } from '../../heap/obj';
import type { Trail } from '../../heap/trail';
import { isMadeUp, type Edge, type ObjectId } from '../../index/model';
import { qualifiedNameOf, READ_AT_EACH_END } from './spread';

/** A reference as its author thinks of it: a collection holds its contents, whatever lies between. */
export interface Reference {
  /** Only the JVM can end an `implied` one: from an object to its class, or between a class and its loader. */
  kind: 'field' | 'static' | 'entry' | 'local' | 'implied';
  /** The class that declares the field, or else the source's. */
  owner: string;
  name: string;
}

/** A reference between two positions in a trail. */
export interface Link extends Reference {
  from: number;
  to: number;
}

/** Where the chain comes out of the object at a position, if that is to be treated as a collection. */
export type Collapse = (heap: Heap, trail: Trail, position: number) => number | undefined;

/** A thread local's entry can be stale, and so needs a verdict of its own. */
export const isCollapsed = (heap: Heap, collection: ObjectId): boolean =>
  heap.classes.of(collection).name !== 'java.lang.ThreadLocal$ThreadLocalMap';

export const throughCollection: Collapse = (heap, trail, position) =>
  isCollapsed(heap, trail.objects[position]) ? passageFrom(heap, trail, position)?.end : undefined;

export function referenceOf(heap: Heap, source: ObjectId, edge: Edge | undefined): Reference {
  const field = edge && fieldOfEdge(heap.reader, source, edge);
  const kind = edge?.via.kind ?? 'class';
  if (field) {
    const { name, declaredBy } = field;
    return {
      kind: isMadeUp(name) ? 'implied' : (kind as 'field' | 'static'),
      owner: declaredBy.name,
      name,
    };
  }
  if (kind === 'local') return { kind, owner: 'java.lang.Thread', name: '<local variable>' };
  const owner = qualifiedNameOf(heap, source);
  return kind === 'element'
    ? { kind: 'entry', owner, name: '[x]' }
    : { kind: 'implied', owner, name: `<${kind}>` };
}

/** The one spelling of a reference: `Holder.activity`, `ArrayList[x]`, `Object[][x]`, `Thread.<local variable>`. */
export const labelOf = ({ kind, owner, name }: Reference): string =>
  `${simpleName(owner)}${kind === 'entry' ? '' : '.'}${name}`;

/** Top down. The middle of a very long trail is left out, but for the links around its ascending `landmarks`. */
export function linksAlong(
  heap: Heap,
  trail: Trail,
  landmarks: number[] = [],
  collapse = throughCollection,
): Link[] {
  const links: Link[] = [];
  for (let from = 0; from < trail.length - 1;) {
    if (links.length >= READ_AT_EACH_END) {
      const landmark = landmarks.find((position) => position >= from) ?? Infinity;
      from = Math.max(from, Math.min(landmark - 1, trail.length - READ_AT_EACH_END));
    }
    const source = trail.objects[from];
    const exit = collapse(heap, trail, from);
    const reference: Reference =
      exit === undefined
        ? referenceOf(heap, source, trail.edgeInto(from + 1))
        : { kind: 'entry', owner: qualifiedNameOf(heap, source), name: '[x]' };
    links.push({ ...reference, from, to: exit ?? from + 1 });
    from = exit ?? from + 1;
  }
  return links;
}
