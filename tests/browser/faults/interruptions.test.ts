import { expect, test } from 'vitest';
import { type App, openApp } from '../../support/app';
import { cacheCounts } from '../../support/browser/cache';
import { otherSite } from '../../support/browser/other-site';
import { temporaryFile } from '../../support/files';
import { notePane, showObject, textOf } from '../window/shop';
import {
  bytes,
  dumpWorkers,
  expectNothingLost,
  holder,
  investigate,
  NAME,
  newTab,
  record,
  textIn,
} from './investigated';

const ENDINGS = {
  async 'the tab closes'(app: App) {
    const closing = app.page;
    app.page = await newTab(app);
    await closing.close();
  },
  async 'the worker dies'(app: App) {
    for (const worker of dumpWorkers(app)) await worker.evaluate(() => void setTimeout(close));
    await app.waitForDump(NAME, 'failed');
    expect(await app.refusal('histogram')).toMatch(/worker that held this dump stopped/);
  },
};

test.each(Object.keys(ENDINGS))('%s while the index is being saved', async (ending) => {
  const app = await openApp();
  const file = temporaryFile(NAME, bytes);
  await expect.poll(() => dumpWorkers(app).length).toBe(1);
  // The save gets as far as its first chunk, and no further.
  await dumpWorkers(app)[0].evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (...args): any {
      const request = put.apply(this, args);
      return this.name === 'chunks' ? new Promise(() => {}) : request;
    };
  });
  await app.open(file);
  await record(app);
  await expect.poll(async () => (await cacheCounts(app.page)).chunks).toBe(1);
  await app.waitForDump(NAME, 'saving');
  await ENDINGS[ending](app);

  await app.drop(file);
  await app.waitForDump(NAME, 'ready');
  expect(await app.call('open_heap_dump', { path: NAME })).toMatchObject({ fromCache: false });
  await expectNothingLost(app);
  expect(await textIn(app)).toBe('first text');
  await app.restart();
  expect(await app.call('open_heap_dump', { path: NAME })).toMatchObject({ fromCache: true });
  await expectNothingLost(app);
  const { entries, chunks } = await cacheCounts(app.page);
  expect(chunks).toBe(entries);
});

test.each(['crashes', 'closes'])(
  'a verdict and a note in mid-sentence outlive a tab that %s',
  async (ending) => {
    const app = await openApp();
    await investigate(app);
    await app.call('show', { place: 'overview' });
    await notePane(app).getByRole('button', { name: 'Add a note' }).click();
    // From here on, no write to the log finishes before the tab has gone.
    await app.page.evaluate(() => {
      IDBDatabase.prototype.transaction = () => {
        throw new Error('The tab is going.');
      };
    });
    await app.page.getByRole('textbox', { name: 'Note, in markdown' }).pressSequentially('The cause is');
    if (ending === 'closes') await app.page.close();
    else {
      const devtools = await app.context.newCDPSession(app.page);
      await Promise.race([app.page.waitForEvent('crash'), devtools.send('Page.crash').catch(() => {})]);
    }
    app.page = await newTab(app);
    await app.call('open_heap_dump', { path: NAME });
    await expectNothingLost(app);
    await app.call('show', { place: 'overview' });
    await textOf(notePane(app).locator('.markdown')).toBe('The cause is');
    await expect.poll(() => app.page.evaluate(() => Object.keys(localStorage).join())).not.toContain('draft');
  },
);

test('an agent that goes away amid a thousand calls leaves whole notes, and the dump usable', async () => {
  const app = await openApp();
  await investigate(app);
  const site = await otherSite(app, 'opener');
  await site.window.getByRole('button', { name: 'Allow' }).click();
  const { call } = await site.connect();
  await call('open_heap_dump', { path: NAME });
  await site.page.evaluate(() => {
    for (let id = 1000; id < 2000; id++) {
      const params = { name: 'take_note', arguments: { reason: 'a burst', place: 'starred', text: `${id}` } };
      const payload = { jsonrpc: '2.0', id, method: 'tools/call', params };
      window.holdfast.postMessage(
        { channel: 'mcp-default', type: 'mcp', direction: 'client-to-server', payload },
        '*',
      );
    }
  });
  await expect.poll(() => site.heard.some(({ id }) => id === 1005), { interval: 5 }).toBe(true);
  await site.page.close();
  await site.window.getByRole('button', { name: /agents? connected/i }).waitFor({ state: 'detached' });

  app.page = site.window;
  const [{ text }] = (await app.call('read_notes', { place: 'starred' })).notes;
  const written = text.split('\n\n');
  expect(written).toEqual(written.map((_, place) => `${1000 + place}`));
  expect(written.length).toBeGreaterThanOrEqual(site.heard.filter(({ id }) => id >= 1000).length);
  await expectNothingLost(app);
  await showObject(app, { hex: holder });
});

test('two tabs that edit one note in the window keep both texts', async () => {
  const app = await openApp();
  await investigate(app);
  const tabs = [app.page, await newTab(app)];
  for (const [place, tab] of tabs.entries()) {
    await tab.goto(`${app.url}#/${NAME}/object/${holder}`);
    await tab.getByRole('button', { name: 'Edit note' }).click();
    await tab.getByRole('textbox', { name: 'Note, in markdown' }).fill(`Draft ${place}`);
  }
  for (const [place, tab] of tabs.entries()) {
    await tab.getByRole('textbox', { name: 'Note, in markdown' }).pressSequentially(` from tab ${place}`);
    await tab.keyboard.press('Escape');
  }
  for (const page of tabs) await textOf(notePane({ page })).toMatch(/from tab 0.*from tab 1/);
  await app.restart();
  await app.page.goto(`${app.url}#/${NAME}/object/${holder}`);
  await textOf(notePane(app)).toMatch(/from tab 0.*from tab 1/);
});
