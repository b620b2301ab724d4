// The browser releases a Web Lock when its tab or worker ends, which tells a leftover from work in progress.

/** Resolves, once the lock is held, to the function that releases it. */
export function acquire(name: string, mode: LockMode = 'exclusive'): Promise<() => void> {
  return new Promise((held, failed) => {
    navigator.locks
      .request(name, { mode }, () => new Promise<void>((release) => held(release)))
      .catch(failed);
  });
}

/** Runs `work` unless someone holds the lock, and says whether it did. */
export async function ifFree(name: string, work: () => Promise<unknown>): Promise<boolean> {
  return await navigator.locks.request(name, { ifAvailable: true }, async (lock) => {
    if (lock) await work();
    return lock !== null;
  });
}

/** Resolves once the worker that holds this lock for life has ended, and has let go of every other lock too. */
export async function holderGone(name: string): Promise<void> {
  const held = async () => (await navigator.locks.query()).held ?? [];
  const holder = (await held()).find((lock) => lock.name === name)?.clientId;
  await navigator.locks.request(name, () => undefined);
  while ((await held()).some(({ clientId }) => clientId === holder)) {
    await new Promise((resume) => setTimeout(resume, 10));
  }
}

export const writeLock = (key: string): string => `holdfast-writing:${key}`;
export const useLock = (key: string): string => `holdfast-using:${key}`;
