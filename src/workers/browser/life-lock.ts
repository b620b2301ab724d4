import { acquire } from '../../storage/browser/locks';

/** The page waits on this lock to learn that the worker has ended. */
export function holdLifeLock(): void {
  const lifeLock = `holdfast-worker:${crypto.randomUUID()}`;
  void acquire(lifeLock).then(() => postMessage({ lifeLock }));
}
