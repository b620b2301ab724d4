/** The first answers come as a burst of questions, each of which waits for the one before. */
export const FIRST_LULL_MS = 400;
export const LULL_MS = 40;
/** An agent that never stops asking must not keep a dump out of the cache. */
const PATIENCE = 8;

/** Finds the gaps between questions, for work that should not delay them. */
export class Lulls {
  #running = 0;
  #lastEnded = 0;

  get isBusy(): boolean {
    return this.#running > 0;
  }

  async during<Result>(question: () => Promise<Result>): Promise<Result> {
    this.#running++;
    try {
      return await question();
    } finally {
      this.#running--;
      this.#lastEnded = performance.now();
    }
  }

  /** Resolves once nothing has been asked for this long, or after several times as long. */
  async next(quietMs: number): Promise<void> {
    for (const deadline = performance.now() + quietMs * PATIENCE; performance.now() < deadline;) {
      const wait = this.#running > 0 ? quietMs : this.#lastEnded + quietMs - performance.now();
      if (wait <= 0) return;
      await new Promise((resume) => setTimeout(resume, wait));
    }
  }
}
