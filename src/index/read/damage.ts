const bytes = (count: number) => count.toLocaleString('en-US');

/** What could not be read, put into words. */
export class Damage {
  /** Whether objects or roots may be missing, so that what is left could wrongly look like garbage. */
  lostSomething = false;
  #cut: string | undefined;
  #firstSkip: string | undefined;
  #skips = 0;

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
    const extent = to === Infinity ? 'the rest of the file was' : `the next ${bytes(to - from)} bytes were`;
    this.#firstSkip ??= `The dump is damaged: at byte ${bytes(from)} there is ${cause}, and ${extent} skipped.`;
  }

  get warnings(): string[] {
    const more = this.#skips > 1 ? ` There are ${bytes(this.#skips - 1)} more such places.` : '';
    return [this.#firstSkip && this.#firstSkip + more, this.#cut].filter((text) => text !== undefined);
  }
}
