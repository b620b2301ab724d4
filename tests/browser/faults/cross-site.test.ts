import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { dumpHolding } from '../../support/small-dumps';
import { openApp } from '../../support/app';
import { otherSite } from '../../support/browser/other-site';
import { investigate } from './investigated';

test("in another site's frame a posted dump is read, and nothing of the person's own is within reach", async () => {
  const app = await openApp();
  await investigate(app);
  const site = await otherSite(app, 'parent', { hostname: 'localhost' });
  const { bytes, holder } = dumpHolding('posted text');
  // The second visit is served by the frame's own service worker.
  for (const visit of [1, 2]) {
    await expect.poll(() => site.heard.at(-1)).toBe('mcp-server-ready');
    const { call } = await site.connect();
    await site.postDump('posted.gz', gzipSync(bytes));
    expect((await call('find_objects', { text: ' text' })).content[0].text).toContain('posted text');
    expect((await call('sql_query', { sql: 'SELECT text FROM app.Holder' })).content[0].text).toContain(
      'posted text',
    );
    await call('take_note', { place: holder, text: `Visit ${visit}` });
    expect((await call('read_notes')).structuredContent.notes[0].text).toMatch(/^Visit 1/);

    const [, frame] = site.page.frames();
    await frame.getByRole('link', { name: 'Storage' }).first().click();
    await frame.getByRole('row', { name: /posted.gz/ }).waitFor();
    expect(await frame.getByText('heap.hprof').count()).toBe(0);
    if (visit === 2) break;
    await frame.waitForFunction(() => navigator.serviceWorker.controller);
    await frame.goto(app.url + '?again');
    await expect
      .poll(async () => (await site.send('mcp-check-ready'), site.heard.at(-1)))
      .toBe('mcp-server-ready');
  }
});
