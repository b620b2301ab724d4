import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { openApp } from '../../support/app';
import { inCache, limitQuota } from '../../support/browser/cache';
import { temporaryFile } from '../../support/files';
import { writeNote } from '../window/shop';
import { bytes, dropAgain, expectNothingLost, investigate, NAME } from './investigated';

test('with storage full, a new note is held, offered as a file, and stored once there is room', async () => {
  const app = await openApp();
  await limitQuota(app.page, 1000);
  const file = temporaryFile(NAME, bytes);
  await app.open(file);
  await app.waitForDump(NAME, 'ready');
  expect(await app.refusal('take_note', { place: 'starred', text: 'By an agent' })).toMatch(
    /storage refused/,
  );
  const text = 'Written while full';
  await writeNote(app, text);
  const downloading = app.page.waitForEvent('download');
  await app.page.getByRole('button', { name: 'Export them' }).click();
  expect(readFileSync(await (await downloading).path(), 'utf8')).toContain(text);

  const asked = app.page.waitForEvent('dialog');
  await app.page.close({ runBeforeUnload: true });
  await (await asked).dismiss();

  await limitQuota(app.page, 1e9);
  await app.page.getByRole('button', { name: 'Export them' }).waitFor({ state: 'detached' });
  await app.restart();
  await app.open(file);
  expect((await app.call('read_notes')).notes).toMatchObject([{ text: 'By an agent' }, { text }]);
});

const LOSSES = {
  'its chunks': (page) => inCache(page, 'chunks', 'clear'),
  'its manifest': (page) => inCache(page, 'manifests', 'clear'),
  'its entries': (page) => inCache(page, 'entries', 'clear'),
  'the unpacked copy': (page) =>
    page.evaluate(async () =>
      (await navigator.storage.getDirectory()).removeEntry('unpacked', { recursive: true }),
    ),
  'its whole database': (page) =>
    page.evaluate(
      () => new Promise((gone) => (indexedDB.deleteDatabase('holdfast-cache').onsuccess = () => gone(0))),
    ),
};

test('whatever part of the cache is evicted, the dump opens again with its notes and verdicts', async () => {
  const app = await openApp();
  const file = await investigate(app, gzipSync(bytes));
  for (const [part, evict] of Object.entries(LOSSES)) {
    await app.page.goto(app.url);
    await app.page.reload();
    // The workers of the last page may hold their files for a moment yet.
    await vi.waitFor(() => evict(app.page), { timeout: 20_000 });
    // With no file it opens or asks for the file, and never fails in any other way.
    const { isError, content } = await app.result('open_heap_dump', { path: NAME });
    if (isError) expect(content[0].text, part).toMatch(/drop (it|the file) on the window/);
    else await expectNothingLost(app);
    await dropAgain(app, file);
    await app.waitForDump(NAME, 'ready');
    await expectNothingLost(app);
  }
});
