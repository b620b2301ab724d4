import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { formatLink } from '../../../src/investigation/link';
import type { Place } from '../../../src/investigation/place';
import { SCREENS } from '../../../src/ui/screens';
import { type App, openApp } from '../../support/app';
import { SAMPLE, temporaryFile } from '../../support/files';
import { bytesOf } from '../../support/open-dump';
import { dumpWorkers } from './investigated';

const sample = bytesOf(SAMPLE);

/** Shows every screen, and calls `look` once each has nothing left to load. */
async function tour(app: App, fileName: string, look = async (_kind: string) => {}) {
  const { page } = app;
  const [{ address }] = (await app.call('find_objects', { heapDump: fileName })).objects;
  for (const kind of Object.keys(SCREENS)) {
    const place = (kind === 'object' ? { kind, address } : { kind }) as Place;
    await page.goto(app.url + formatLink({ fileName, place }));
    await expect.poll(() => page.url()).toMatch(new RegExp(`~\\w+/${kind}`));
    await page.getByRole('heading', { level: 1 }).waitFor();
    await expect.poll(() => page.locator('[aria-busy="true"]').count(), { message: kind }).toBe(0);
    await look(kind);
  }
}

test('a full tour makes no request to another origin, nor tries to', async () => {
  // From the first visit, when workers have no policy to stop them. An attempt that the policy stops is an error.
  const app = await openApp({ firstVisit: true });
  const urls: string[] = [];
  app.context.on('request', (request) => urls.push(request.url()));
  await app.open(SAMPLE);
  const foreign = 'http://localhost:9/picture.png';
  await app.call('take_note', {
    place: 'overview',
    text: `![a](${foreign}) <img src="${foreign}"> [b](${foreign})`,
  });
  await tour(app, 'sample.hprof.gz');
  await app.call('sql_query', { sql: 'SELECT COUNT(*) FROM shop.Session' });
  expect(urls.filter((url) => url.endsWith('.wasm'))).not.toEqual([]);
  expect(urls.filter((url) => new URL(url).origin !== app.host.origin)).toEqual([]);
});

test.each([
  ['cut.gz', readFileSync(SAMPLE).subarray(0, -60_000), /cut/],
  ['holed.hprof', sample.slice().fill(0xa7, 4e6, 6e6), /damaged/],
])('every screen answers on %s, under its warning', async (name, content, warning) => {
  const app = await openApp();
  await app.open(temporaryFile(name, content));
  await tour(app, name, async (kind) => {
    expect(await app.page.locator('.notice.warning').first().innerText(), kind).toMatch(warning);
    expect(await app.page.locator('.failed').allInnerTexts(), kind).toEqual([]);
  });
});

test.skipIf(process.platform === 'win32')(
  'opening and closing twenty dumps returns their memory',
  async () => {
    const app = await openApp();
    const [devtools, browser] = await Promise.all([
      app.context.newCDPSession(app.page),
      app.context.browser()!.newBrowserCDPSession(),
    ]);
    async function measure() {
      await devtools.send('HeapProfiler.collectGarbage');
      const { processInfo } = await browser.send('SystemInfo.getProcessInfo');
      const ids = processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => id);
      const kilobytes = String(execFileSync('ps', ['-o', 'rss=', '-p', ids.join()])).match(/\d+/g)!;
      return {
        megabytes: kilobytes.reduce((sum, each) => sum + Number(each), 0) / 1000,
        pageMegabytes: (await devtools.send('Runtime.getHeapUsage')).usedSize / 1e6,
        nodes: (await devtools.send('Memory.getDOMCounters')).nodes,
      };
    }
    async function openAndClose(number: number) {
      // The time in the header makes it another dump.
      const name = `${number}.hprof`;
      await app.open(temporaryFile(name, sample.with(30, number)));
      await app.page.locator('.headline-main').waitFor();
      if (number % 5 === 0) await app.call('sql_query', { sql: 'SELECT COUNT(*) FROM shop.Session' });
      if (number % 2 === 0) await app.waitForDump(name, 'ready');
      await app.call('close_heap_dump');
    }
    // The first loads the code.
    await openAndClose(0);
    const before = await measure();
    for (let number = 1; number <= 20; number++) await openAndClose(number);
    // One open dump takes about 40 MB, and its screen 400 nodes. The recent list accounts for 200.
    for (const [what, slack] of Object.entries({ megabytes: 120, pageMegabytes: 5, nodes: 600 }))
      await expect
        .poll(async () => (await measure())[what], { message: what })
        .toBeLessThan(before[what] + slack);
    await expect.poll(() => dumpWorkers(app).length, { message: 'the spare worker' }).toBe(1);
  },
);
