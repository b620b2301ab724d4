// A write to IndexedDB that starts as a tab closes may not finish, and one to localStorage is done when it returns.
// So what is typed waits there, as the record that it will become, under a lock that its tab holds until it is saved.
import { records } from '../../investigation/browser-records';
import type { StoredRecord } from '../../storage/record-store';

const PREFIX = 'holdfast.draft.';
const releaseById = new Map<string, () => void>();

/** False if storage is blocked or full. */
export function keepDraft(record: StoredRecord): boolean {
  const key = PREFIX + record.id;
  if (!releaseById.has(record.id)) {
    const released = new Promise<void>((release) => releaseById.set(record.id, release));
    navigator.locks.request(key, () => released).catch(console.warn);
  }
  return attempt(() => localStorage.setItem(key, JSON.stringify(record)));
}

export function dropDraft(id: string): void {
  attempt(() => localStorage.removeItem(PREFIX + id));
  releaseById.get(id)?.();
  releaseById.delete(id);
}

/** Saves the drafts of tabs that have gone, and of those that go later. */
export function recoverDrafts(): void {
  attempt(() => Object.keys(localStorage).forEach(recover));
  window.addEventListener('storage', ({ key, oldValue }) => key && oldValue === null && recover(key));
}

function recover(key: string): void {
  if (!key.startsWith(PREFIX)) return;
  navigator.locks
    .request(key, async () => {
      const draft = localStorage.getItem(key);
      if (draft) await records.merge([JSON.parse(draft) as StoredRecord]);
      localStorage.removeItem(key);
    })
    .catch(console.warn);
}

function attempt(use: () => void): boolean {
  try {
    use();
    return true;
  } catch {
    return false;
  }
}
