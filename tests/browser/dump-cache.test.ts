import { writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { dumpHolding } from '../support/small-dumps';
import { openApp } from '../support/app';
import { cacheCounts, inCache, limitQuota, NOTHING_CACHED } from '../support/browser/cache';
import { gzipInMembers, temporaryFile } from '../support/files';

const { bytes } = dumpHolding('first text');
const FIND_TEXT = ['find_objects', { text: ' text' }] as const;
const textIn = async (app) => (await app.call(...FIND_TEXT)).objects[0].text;

async function cache(app, name, content) {
  const file = temporaryFile(name, content);
  await app.open(file);
  await app.waitForDump(name, 'ready');
  return file;
}

it('reopens after a restart with no permission, and takes the file when it is dropped again', async () => {
  const app = await openApp();
  const file = await cache(app, 'heap.hprof', bytes);
  const { rows } = await app.call('histogram');
  await app.restart({ offline: true });
  expect(await app.call('open_heap_dump', { path: 'heap.hprof' })).toMatchObject({ fromCache: true });
  expect((await app.call('histogram')).rows).toEqual(rows);
  expect(await app.refusal(...FIND_TEXT)).toMatch(/access/);
  await app.page
    .getByRole('button', { name: /Allow access/ })
    .first()
    .waitFor();
  await app.drop(file);
  await expect.poll(() => textIn(app)).toBe('first text');
  expect((await app.call('open_heap_dumps')).dumps).toMatchObject([
    { heapDump: 'heap.hprof', state: 'ready' },
  ]);
});

it('never reads a changed file through the old index', async () => {
  const app = await openApp();
  const file = await cache(app, 'heap.hprof', dumpHolding('first text', 1 << 20).bytes);
  await app.call('close_heap_dump');
  await app.page.goto(app.url);
  await app.drop(file);
  await app.waitForDump('heap.hprof', 'ready');
  writeFileSync(file, dumpHolding('other text').bytes);
  expect(await app.refusal(...FIND_TEXT)).toMatch(/access/);
  expect((await app.call('histogram', { filter: 'byte[]' })).rows[0].shallowBytes).toBeGreaterThan(1 << 20);
  await app.drop(file);
  await expect.poll(async () => (await app.call('open_heap_dumps')).dumps.length).toBe(2);
  const { heapDump } = (await app.call('open_heap_dumps')).dumps[1];
  expect((await app.call('find_objects', { heapDump, text: ' text' })).objects[0].text).toBe('other text');
});

it('indexes again when a chunk of the cache is gone', async () => {
  const app = await openApp();
  await cache(app, 'heap.hprof', bytes);
  await app.call('close_heap_dump');
  const [chunk] = await inCache(app.page, 'chunks', 'getAllKeys');
  await inCache(app.page, 'chunks', 'delete', chunk);
  expect(await app.call('open_heap_dump', { path: 'heap.hprof' })).toMatchObject({ fromCache: false });
  expect(await textIn(app)).toBe('first text');
});

it('stays usable when storage is full, and says what was not kept', async () => {
  const app = await openApp();
  await limitQuota(app.page, 1000);
  await cache(app, 'heap.hprof', bytes);
  expect(await textIn(app)).toBe('first text');
  await app.page.getByText('could not be cached, because storage is full').waitFor();
  await app.call('close_heap_dump');
  const { warnings } = await app.open(temporaryFile('heap.gz', gzipInMembers(bytes, 500)));
  expect(warnings).toEqual([
    expect.stringMatching(/could not be unpacked into storage, because storage is full/),
  ]);
  expect((await app.call('histogram', { filter: 'app.Holder' })).rows).toMatchObject([{ objects: 1 }]);
  expect(await app.refusal(...FIND_TEXT)).toMatch(/storage is full/);
});

it('evicts what was used longest ago, and sweeps only what nobody is writing', async () => {
  const app = await openApp();
  await app.page.locator('#app > *').first().waitFor();
  await cache(app, 'first.hprof', bytes);
  const { quota } = await app.page.evaluate(() => navigator.storage.estimate());
  const plant = async (key, entry) => {
    await inCache(app.page, 'entries', 'put', {
      key,
      kind: 'index',
      bytes: quota * 0.3,
      complete: true,
      ...entry,
    });
    await inCache(app.page, 'chunks', 'put', { blob: 'bytes' }, [key, 0]);
  };
  await app.page.evaluate(
    () =>
      new Promise((held) =>
        navigator.locks.request('holdfast-writing:live_1_jvm', () => new Promise(() => held(0))),
      ),
  );
  await plant('old_1_jvm', { usedAt: 1 });
  await plant('new_1_jvm', { usedAt: 2 });
  await plant('live_1_jvm', { usedAt: 0, bytes: 5, complete: false });
  await plant('dead_1_jvm', { usedAt: 3, bytes: 5, complete: false });
  await cache(app, 'second.hprof', dumpHolding('other text').bytes);
  const keys = (await inCache(app.page, 'chunks', 'getAllKeys')).map(([key]) => key);
  expect(keys.filter((key) => key.endsWith('_1_jvm'))).toEqual(['live_1_jvm', 'new_1_jvm']);
  expect(keys).toHaveLength(4);
});

it('lists what is stored, and forgets an index or everything only when confirmed', async () => {
  const app = await openApp();
  const { page } = app;
  const file = await cache(app, 'heap.gz', gzipInMembers(bytes, 500));
  await app.call('take_note', { place: 'overview', text: 'Keep me' });
  const forget = async (what, answer) => {
    await page.getByRole('link', { name: 'Storage' }).first().click();
    await page.getByRole('button', { name: `Forget ${what} heap.gz` }).click();
    await page.getByRole('dialog').getByRole('button', { name: answer }).click();
  };
  await forget('everything about', 'Cancel');
  await expect
    .poll(() => page.getByRole('row', { name: /heap.gz/ }).innerText())
    .toMatch(/(\d k?B\s+.*){3}/s);
  expect(await cacheCounts(page)).toEqual({ entries: 2, chunks: 1, recent: 1, unpacked: 1 });

  await forget('the index of', 'Forget index');
  await expect.poll(() => cacheCounts(page)).toEqual({ ...NOTHING_CACHED, recent: 1 });
  await page.getByRole('row', { name: /heap.gz.*none none/ }).waitFor();
  expect(await app.open(file)).toMatchObject({ fromCache: false });
  expect((await app.call('read_notes')).notes).toMatchObject([{ text: 'Keep me' }]);

  await forget('everything about', 'Forget everything');
  await expect.poll(() => cacheCounts(page)).toEqual(NOTHING_CACHED);
  await app.open(file);
  expect((await app.call('read_notes')).notes).toEqual([]);
});

it('forgets the records that belong to no listed dump', async () => {
  const app = await openApp();
  const { page } = app;
  await cache(app, 'heap.hprof', bytes);
  await app.call('take_note', { place: 'overview', text: 'Keep me' });
  await app.call('open_heap_dumps');
  await page.getByRole('link', { name: 'Storage' }).first().click();
  const other = page.getByRole('button', { name: 'Forget them…' });
  await other.click();
  await page.getByRole('dialog').getByRole('button', { name: 'Forget them' }).click();
  await other.waitFor({ state: 'detached' });
  expect((await app.call('read_notes')).notes).toMatchObject([{ text: 'Keep me' }]);
});

it('lists a dump as recent although the cache would not open when the page started', async () => {
  const app = await openApp();
  const upgradeOrDelete = (version?: number) =>
    app.page.evaluate(
      (version) =>
        new Promise((done) => {
          const name = 'holdfast-cache';
          const request = version ? indexedDB.open(name, version) : indexedDB.deleteDatabase(name);
          request.onsuccess = () => done(request.result?.close());
        }),
      version,
    );
  await upgradeOrDelete(2);
  await app.page.reload();
  expect((await app.call('open_heap_dumps')).recent).toEqual([]);
  await upgradeOrDelete();
  await cache(app, 'heap.hprof', bytes);
  expect((await app.call('open_heap_dumps')).recent).toMatchObject([{ heapDump: 'heap.hprof' }]);
});
