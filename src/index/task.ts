/** What long work is given, so that it can be watched and stopped. */
export interface Task {
  signal?: AbortSignal;
  /** From 0 to 1. */
  onProgress?: (fraction: number) => void;
}

/** Short enough that a cancellation or a click never waits noticeably. */
const LONGEST_TURN_MS = 15;
let turnStarted = 0;

/** Call between slices of long work. Lets waiting messages in now and then, and throws once cancelled. */
export async function checkpoint(task: Task, fraction?: number): Promise<void> {
  if (performance.now() - turnStarted > LONGEST_TURN_MS) {
    if (fraction !== undefined) task.onProgress?.(fraction);
    await nextTurn();
    turnStarted = performance.now();
  }
  task.signal?.throwIfAborted();
}

/** A message, because browsers delay nested timers by 4 ms. */
function nextTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}
