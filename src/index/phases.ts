import type { IndexProgress } from './model';
import type { Task } from './task';

/** Hands each step of indexing a task whose progress counts towards its phase. */
export class Phases {
  /** For work beside the current phase, which can be cancelled but reports nothing. */
  readonly aside: Task;

  constructor(
    private readonly signal: AbortSignal | undefined,
    private readonly onProgress: ((progress: IndexProgress) => void) | undefined,
  ) {
    this.aside = { signal };
  }

  /** A step that takes the phase from one fraction to another. It may run several jobs, and never goes back. */
  enter(phase: IndexProgress['phase'], from: number, to: number): Task {
    // Shows in the browser's profiler, and is how the benchmark times phases.
    if (from === 0) performance.mark(`index ${phase}`);
    let highest = 0;
    const onProgress = (fraction: number) => {
      highest = Math.max(highest, fraction);
      this.onProgress?.({ phase, fraction: from + (to - from) * highest });
    };
    onProgress(0);
    return { signal: this.signal, onProgress };
  }
}
