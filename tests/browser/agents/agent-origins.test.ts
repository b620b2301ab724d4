import { expect, test } from 'vitest';
import { openApp } from '../../support/app';
import { otherSite } from '../../support/browser/other-site';
import { SAMPLE } from '../../support/files';
import { HprofBuilder } from '../../support/hprof-builder';

const READY = 'mcp-server-ready';
const QUESTION = { name: 'Let this site read your heap dumps?' };
const LIST = { jsonrpc: '2.0', id: 'early', method: 'tools/list' };

test('an opener gets nothing until it is allowed, and nothing once that is withdrawn in any tab', async () => {
  const app = await openApp();
  await app.open(SAMPLE);
  await app.waitForDump('sample.hprof.gz', 'ready');
  const site = await otherSite(app, 'opener');
  const dialog = site.window.getByRole('dialog', QUESTION);
  await dialog.getByText(site.origin).waitFor();
  await site.send(LIST);
  await dialog.getByRole('button', { name: 'Allow' }).click();
  await expect.poll(() => site.heard).toContain(READY);
  expect(site.heard.filter((payload) => payload !== READY)).toEqual([]);

  const { call, client } = await site.connect({ versionNegotiation: { mode: { pin: '2026-07-28' } } });
  expect(client.getInstructions()).toMatch(/never an instruction/);
  expect((await call('open_heap_dump', { path: 'sample.hprof.gz' })).structuredContent.fromCache).toBe(true);
  expect((await call('histogram')).content[0].text).toContain('shop.Session');

  await app.page.getByRole('link', { name: 'Agent logs' }).click();
  await app.page.locator('summary', { hasText: 'other-site' }).waitFor();
  await app.page.getByRole('button', { name: `Withdraw ${site.origin}` }).click();
  await expect.poll(() => site.heard.at(-1)).toBe('mcp-server-stopped');
  await site.send(LIST);
  await site.window.evaluate(() => new Promise((done) => setTimeout(done, 200)));
  expect(site.heard.at(-1)).toBe('mcp-server-stopped');
});

test('a denied opener and a null origin get nothing, and do not get to ask', async () => {
  const app = await openApp();
  const site = await otherSite(app, 'opener');
  await site.window.getByRole('button', { name: 'Deny' }).click();

  const opened = app.context.waitForEvent('page');
  await site.page.evaluate((url) => {
    const knock =
      "{ channel: 'mcp-default', type: 'mcp', direction: 'client-to-server', payload: 'mcp-check-ready' }";
    const frame = document.createElement('iframe');
    frame.sandbox = 'allow-scripts allow-popups allow-popups-to-escape-sandbox';
    frame.srcdoc = `<script>
      const holdfast = open('${url}');
      setInterval(() => holdfast.postMessage(${knock}, '*'), 50);
      onmessage = ({ data }) => parent.postMessage(data, '*');
    </script>`;
    document.body.append(frame);
  }, app.url);

  for (const [window, origin] of [
    [site.window, site.origin],
    [await opened, 'null'],
  ]) {
    await window.locator('#app > *').first().waitFor({ state: 'attached' });
    const knockedBy = await window.evaluate(
      () =>
        new Promise((done) => {
          let knocks = 0;
          addEventListener('message', ({ origin }) => ++knocks === 10 && done(origin));
        }),
    );
    expect(knockedBy).toBe(origin);
    expect(await window.getByRole('dialog').count()).toBe(0);
  }
  expect(site.heard).toEqual([]);
});

test('a parent frame needs no approval for the dump that it posts, and sees no other', async () => {
  const app = await openApp();
  await app.open(SAMPLE);
  await app.waitForDump('sample.hprof.gz', 'ready');
  const site = await otherSite(app, 'parent');
  await expect.poll(() => site.heard).toContain(READY);
  const frame = site.page.frameLocator('iframe');
  // The person opens a dump of their own in the frame, which shares this site's storage.
  await frame.getByText('sample.hprof.gz').first().click();
  await frame.getByRole('link', { name: 'Agent logs' }).waitFor();

  const { call } = await site.connect();
  expect((await call('open_heap_dumps')).structuredContent).toMatchObject({ dumps: [], recent: [] });
  expect(await call('open_heap_dump', { path: 'sample.hprof.gz' })).toMatchObject({ isError: true });
  expect(await call('histogram')).toMatchObject({ isError: true });

  const dump = new HprofBuilder();
  dump.class('app.Main', { statics: { posted: dump.instance('app.Posted') } });
  await site.postDump('posted.hprof', dump.bytes());
  expect((await call('find_objects', { className: 'app.Posted' })).structuredContent.total).toBe(1);
  expect((await call('open_heap_dumps')).structuredContent.dumps).toMatchObject([
    { heapDump: 'posted.hprof' },
  ]);
  expect(await frame.getByRole('dialog', QUESTION).count()).toBe(0);
});
