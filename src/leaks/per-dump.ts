import type { Heap } from '../heap/heap';
import type { ObjectReader } from '../heap/object-reader';

/**
 * Works something out once for all viewers of a dump, so it must hold no gated values. A promise is kept only
 * once it has succeeded, so that one caller's cancellation does not fail another's question.
 */
export function perDump<Rest extends unknown[], Result>(
  make: (heap: Heap, ...rest: Rest) => Result,
): (heap: Heap, ...rest: Rest) => Result {
  const results = new WeakMap<ObjectReader, Result>();
  return (heap, ...rest) => {
    if (results.has(heap.reader)) return results.get(heap.reader)!;
    const result = make(heap, ...rest);
    const keep = () => void results.set(heap.reader, result);
    if (result instanceof Promise) result.then(keep, () => {});
    else keep();
    return result;
  };
}
