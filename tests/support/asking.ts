import { answer } from '../../src/analyses/questions';
import { Heap } from '../../src/heap/heap';
import { isObj } from '../../src/heap/obj';

/** The address in one of a class's static fields. */
export const staticAddress = (heap: Heap, name: string, className = 'Main') =>
  heap.addressOf(heap.reader.staticReference(className, name));

/** As Java's `String.valueOf` would print a string, a boxed value or an enum. */
export const shown = (value) =>
  isObj(value) ? (value.text ?? value.preview ?? value.className) : String(value);

export async function contentsOf(heap: Heap, object: string, paging = {}) {
  const { entries, elements } = await answer(heap, 'collectionContents', { object, limit: 5000, ...paging });
  return entries?.map(({ key, value }) => `${shown(key)}=${shown(value)}`) ?? elements.map(shown);
}

/** The labels of a chain, without its root's. */
export async function chainTo(heap: Heap, object: string, collapse = true) {
  return (await answer(heap, 'chain', { object, collapse })).steps.slice(1).map((step) => step.reference);
}

export const withoutFile = (heap: Heap) => new Heap(heap.index, undefined).seenWith(heap.visibility);
