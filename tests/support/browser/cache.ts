// Looks into, and damages, the app's cache from the outside.
import type { Page } from 'playwright-core';

/** Runs one request on one store of the cache's database. A `{ blob: text }` argument becomes a Blob. */
export function inCache(page: Page, store: string, method: string, ...args: unknown[]): Promise<any> {
  return page.evaluate(
    async ([store, method, args]: any) => {
      const settled = (request) =>
        new Promise<any>((resolve, reject) =>
          Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }),
        );
      const database = await settled(indexedDB.open('holdfast-cache'));
      const values = args.map((arg) => (arg.blob ? new Blob([arg.blob]) : arg));
      return settled(
        database
          .transaction(store, 'readwrite')
          .objectStore(store)
          [method](...values),
      ).finally(() => database.close());
    },
    [store, method, args],
  );
}

/** How many of each thing are stored. */
export async function cacheCounts(page: Page) {
  const unpacked = await page.evaluate(async () => {
    const folder = await (
      await navigator.storage.getDirectory()
    ).getDirectoryHandle('unpacked', { create: true });
    return (await Array.fromAsync(folder.keys())).length;
  });
  const count = (store) => inCache(page, store, 'count');
  return {
    entries: await count('entries'),
    chunks: await count('chunks'),
    recent: await count('recent'),
    unpacked,
  };
}

export const NOTHING_CACHED = { entries: 0, chunks: 0, recent: 0, unpacked: 0 };

export async function limitQuota(page: Page, quotaSize: number) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Storage.overrideQuotaForOrigin', { origin: new URL(page.url()).origin, quotaSize });
}
