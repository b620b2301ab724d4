const bytes = (count: number) => count.toLocaleString('en-US');

/** What could not be read, put into words. */
export class Damage {
  /** Whether objects or roots may be missing, so that what is left could wrongly look like garbage. */
  lostSomething = false;
  #cut: string | undefined;
  #firstSkip: string | undefined;
  #skips = 0;
  #skippedBytes = 0;

  get skippedSomething(): boolean {
    return this.#skips > 0;
  }

  cut(offset: number, looksWhole: boolean): void {
    this.lostSomething ||= !looksWhole;
    this.#cut = looksWhole
      ? `The dump ends at byte ${bytes(offset)} without its closing record, so it may have been cut short.`
      : `The dump is cut short at byte ${bytes(offset)}. Only what comes before the cut is counted.`;
  }

  skipped(from: number, to: number, cause: string): void {
    this.lostSomething = true;
    this.#skips++;
    this.#skippedBytes += to - from;
    const extent = to === Infinity ? 'the rest of the file was' : `the next ${bytes(to - from)} bytes were`;
    this.#firstSkip ??= `The dump is damaged: at byte ${bytes(from)} there is ${cause}, and ${extent} skipped.`;
  }

  /** Bytes that are missing earlier have this effect too, and then it is no news. */
  endedEarly(offset: number): void {
    this.lostSomething = true;
    this.#skips ||= 1;
    this.#firstSkip ??= `The dump is damaged: a segment ends at byte ${bytes(offset)}, short of its stated length, so part of it may be missing.`;
  }

  get warnings(): string[] {
    const total =
      this.#skippedBytes === Infinity
        ? 'and nothing after the last could be read'
        : `with ${bytes(this.#skippedBytes)} bytes skipped in all`;
    const more = this.#skips > 1 ? ` It is damaged in ${bytes(this.#skips)} places, ${total}.` : '';
    return [this.#firstSkip && this.#firstSkip + more, this.#cut].filter((text) => text !== undefined);
  }
}
