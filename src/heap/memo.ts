import type { Heap } from './heap';
import type { ObjectReader } from './object-reader';

/** A result can take 4 bytes for each object in the heap, so few are kept. */
const MOST_RECENT = 12;

/** The results used last. */
export class RecentResults {
  #byKey = new Map<string, unknown>();

  get<Result>(key: string, make: () => Result): Result {
    if (this.#byKey.has(key)) return this.#keep(key, this.#byKey.get(key) as Result);
    return keepOnceSound(make(), (result) => this.#keep(key, result));
  }

  #keep<Result>(key: string, result: Result): Result {
    this.#byKey.delete(key);
    this.#byKey.set(key, result);
    if (this.#byKey.size > MOST_RECENT) this.#byKey.delete(this.#byKey.keys().next().value!);
    return result;
  }
}

/** Works something small out once for all viewers of a dump, so it must hold no gated values. */
export function perDump<Rest extends unknown[], Result>(
  make: (heap: Heap, ...rest: Rest) => Result,
): (heap: Heap, ...rest: Rest) => Result {
  const results = new WeakMap<ObjectReader, Result>();
  return (heap, ...rest) =>
    results.has(heap.reader)
      ? results.get(heap.reader)!
      : keepOnceSound(make(heap, ...rest), (result) => results.set(heap.reader, result));
}

/** Sharing a promise that is still running would let one caller's cancellation fail another's question. */
function keepOnceSound<Result>(result: Result, keep: (result: Result) => unknown): Result {
  if (result instanceof Promise)
    result.then(
      () => void keep(result),
      () => {},
    );
  else keep(result);
  return result;
}
