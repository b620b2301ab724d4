import type { Heap } from '../heap/heap';

/**
 * Keeps a result that has names in it, and no heap values, with the cached index, so that a reopened dump gives it
 * without reading a column. Under a mapping the names are not the index's, and it is kept only while the dump is open.
 */
export function rememberNamed<Result>(heap: Heap, key: string, find: () => Promise<Result>): Promise<Result> {
  return heap.mapping ? heap.cached(key, find) : heap.index.remember(key, find);
}
