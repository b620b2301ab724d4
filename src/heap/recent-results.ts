/** A result can take 4 bytes for each object in the heap, so few are kept. */
const MOST_RESULTS = 12;

/** The results used last. */
export class RecentResults {
  #byKey = new Map<string, unknown>();

  /**
   * A promise is kept only once it has succeeded. Sharing one that is still running would let one caller's
   * cancellation fail another's question.
   */
  get<Result>(key: string, make: () => Result): Result {
    if (this.#byKey.has(key)) return this.#keep(key, this.#byKey.get(key) as Result);
    const result = make();
    if (!(result instanceof Promise)) return this.#keep(key, result);
    result.then(
      () => void this.#keep(key, result),
      () => {},
    );
    return result;
  }

  #keep<Result>(key: string, result: Result): Result {
    this.#byKey.delete(key);
    this.#byKey.set(key, result);
    if (this.#byKey.size > MOST_RESULTS) this.#byKey.delete(this.#byKey.keys().next().value!);
    return result;
  }
}
