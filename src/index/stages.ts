import { checkpoint, type Task } from './task';

const BATCH = 1 << 14;

/** Splits a task's progress among stages, by their weights. */
export function stagesOf(task: Task, ...weights: number[]): Task[] {
  const whole = weights.reduce((sum, weight) => sum + weight);
  let done = 0;
  return weights.map((weight) => {
    const before = done;
    done += weight;
    return { ...task, onProgress: (fraction) => task.onProgress?.((before + weight * fraction) / whole) };
  });
}

/** Runs a loop over `0..count` in parts, between which it reports progress and can be cancelled. */
export async function inBatches(
  count: number,
  task: Task,
  run: (from: number, to: number) => void,
): Promise<void> {
  for (let from = 0; from < count; from += BATCH) {
    run(from, Math.min(count, from + BATCH));
    await checkpoint(task, from / count);
  }
}
