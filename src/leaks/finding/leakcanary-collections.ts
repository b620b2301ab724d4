import { within } from '../../heap/collections/layout';
import type { Heap } from '../../heap/heap';
import type { ObjectId } from '../../index/model';
import { referenceOf, throughCollection, type Collapse } from '../chains/links';

/** How LeakCanary looks through a collection. Arrays on the way are looked through too. */
interface Flattening {
  /** Fields that lead from the collection, or from one of its own objects, to another. */
  inner: string[];
  /** A node's fields that hold the contents. With none, the elements of the array are the contents. */
  contents: string[];
}

const MESSAGE_QUEUE = 'android.os.MessageQueue';
const HASHED = ['table', 'next', 'first', 'map', 'backingMap'];

/** By exact class. */
const FLATTENINGS = new Map<string, Flattening>(
  (
    [
      [
        within('java.util.', 'ArrayList concurrent.CopyOnWriteArrayList'),
        ['elementData', 'array', 'elements'],
        [],
      ],
      [['android.util.ArraySet'], ['mArray'], []],
      [['java.util.LinkedList'], ['first', 'voidLink', 'header', 'next'], ['item', 'data', 'element']],
      [
        within('java.util.', 'HashMap LinkedHashMap concurrent.ConcurrentHashMap'),
        HASHED,
        ['key', 'value', 'val'],
      ],
      [within('java.util.', 'HashSet LinkedHashSet'), HASHED, ['key']],
      [['java.util.WeakHashMap'], HASHED, ['value']],
      [
        within('androidx.arch.core.internal.', 'SafeIterableMap FastSafeIterableMap'),
        ['mStart', 'mNext'],
        ['mKey', 'mValue'],
      ],
      [[MESSAGE_QUEUE], ['mMessages', 'next'], []],
    ] as const
  ).flatMap(([names, inner, contents]) =>
    names.map((name) => [name, { inner: [...inner], contents: [...contents] }]),
  ),
);

/** One of a collection's own objects, and the way back up to the collection. */
interface Inside {
  object: ObjectId;
  above?: Inside;
}

/** What a collection holds, in LeakCanary's order, from the index alone. `inside` lists the objects between, bottom up. */
export function* contentsOf(
  heap: Heap,
  collection: ObjectId,
): Generator<{ target: ObjectId; inside(): ObjectId[] }> {
  const { reader } = heap;
  const { name } = heap.classes.of(collection);
  const flattening = FLATTENINGS.get(name);
  if (!flattening) return;
  const held = (target: ObjectId, last: Inside) => ({
    target,
    inside() {
      const objects: ObjectId[] = [];
      for (let at = last; at.above; at = at.above) objects.push(at.object);
      return objects;
    },
  });
  const seen = new Set<ObjectId>();
  const waiting: Inside[] = [{ object: collection }];
  for (let at; (at = waiting.pop());) {
    const { object, above } = at;
    if (seen.size === seen.add(object).size) continue;
    const fields = (names: string[]) => names.flatMap((field) => reader.reference(object, field) ?? []);
    const isArray = reader.isArray(object);
    const below = isArray ? [...reader.targetsOf(object)] : fields(flattening.inner);
    if (isArray && flattening.contents.length === 0) {
      for (const target of below) yield held(target, at);
      continue;
    }
    if (above && name === MESSAGE_QUEUE) yield held(object, above);
    const isCleared = name === 'java.util.WeakHashMap' && fields(['referent']).length === 0;
    if (above && !isCleared) for (const target of fields(flattening.contents)) yield held(target, at);
    for (const next of below.reverse()) waiting.push({ object: next, above: at });
  }
}

/** A running animator reads this weak reference at every frame, so the collector never clears it. */
export const animatedBy = ({ reader }: Heap, animator: ObjectId): ObjectId | undefined =>
  reader.reference(animator, 'android.animation.ObjectAnimator#mTarget');

/** Collapses the collections that LeakCanary does, and no others. */
export const asLeakCanary: Collapse = (heap, trail, position) => {
  const { name } = heap.classes.of(trail.objects[position]);
  if (name !== MESSAGE_QUEUE)
    return FLATTENINGS.has(name) ? throughCollection(heap, trail, position) : undefined;
  const nameInto = (step: number) =>
    step < trail.length && referenceOf(heap, trail.objects[step - 1], trail.edgeInto(step)).name;
  if (nameInto(position + 1) !== 'mMessages') return undefined;
  let end = position + 1;
  while (nameInto(end + 1) === 'next') end++;
  return end;
};
