import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { DIST, openApp } from '../../support/app';
import { SAMPLE, temporaryFile, temporaryFolder } from '../../support/files';
import { HprofBuilder } from '../../support/hprof-builder';
import {
  command,
  dropAndWait,
  heading,
  objectPane,
  openShop,
  shopDump,
  showObject,
  textOf,
  untilCached,
} from './shop';

test('the start page needs under 100 kB of compressed script', () => {
  const scripts = readFileSync(join(DIST, 'index.html'), 'utf8').match(/assets\/[^"]+\.js/g)!;
  const bytes = scripts.reduce((sum, script) => sum + gzipSync(readFileSync(join(DIST, script))).length, 0);
  expect(bytes).toBeLessThan(100_000);
});

test('a first visit opens the sample and names its leak, and the sample keeps its values after a reload', async () => {
  const app = await openApp({ firstVisit: true });
  const { page } = app;
  await page.getByRole('button', { name: 'Kubernetes' }).click();
  await textOf(page.locator('pre')).toContain('kubectl cp');
  await page.getByRole('button', { name: 'Try a sample' }).click();
  await textOf(page.locator('.headline')).toMatch(
    /^The field PriceFeed.listeners holds .* 1,175 Session objects/,
  );

  await untilCached(app, 'sample.hprof.gz');
  await page.reload();
  await page.locator('.headline-main').waitFor();
  await command(app, 'shop.example.com');
  await textOf(page.getByRole('grid')).toContain('"shop.example.com"');
});

test('the file picker works in a browser without File System Access', async () => {
  const app = await openApp();
  await app.page.evaluate(() => delete (window as any).showOpenFilePicker);
  const chooser = app.page.waitForEvent('filechooser');
  await app.page.getByRole('button', { name: 'Open a heap dump…' }).click();
  await (await chooser).setFiles(shopDump().file);
  await textOf(app.page.locator('.headline')).toMatch(
    /^The field Registry.sessions holds .* 30 Session objects/,
  );
});

test('a file that is no dump is named for what it is, and harms no open dump', async () => {
  const { app, page } = await openShop();
  await app.drop(temporaryFile('empty.hprof', ''));
  await textOf(page.getByRole('alert')).toMatch(/empty\.hprof did not open .*empty/);
  await page.getByRole('button', { name: 'Close', exact: true }).click();
  await textOf(page.locator('.headline')).toContain('Registry.sessions holds');
  await app.drop(temporaryFolder());
  await textOf(page.getByRole('alert')).toContain('is a folder');
});

test('a dump that was cut short carries its warning on every view', async () => {
  const app = await openApp();
  await dropAndWait(app, temporaryFile('cut.hprof', readFileSync(shopDump().file).subarray(0, -20_000)));
  const [warning] = (await app.call('heap_overview')).warnings;
  for (const screen of ['Histogram', 'Notes', 'Overview']) {
    await command(app, screen);
    await heading(app).toBe(screen);
    await textOf(app.page.locator('.banners')).toContain(warning);
  }
});

test('an open shows its phases and an early histogram, and can be cancelled', async () => {
  const app = await openApp();
  const { page } = app;
  // Holds back the worker's word that it is done, so that a small dump stays on this screen as a large one would.
  await page.addInitScript(() => {
    const listen = Worker.prototype.addEventListener;
    Worker.prototype.addEventListener = function (type, listener) {
      listen.call(this, type, (event) => event.data?.value?.summary || listener(event));
    };
  });
  await page.reload();
  await app.drop(shopDump().file);
  await heading(app).toBe('Opening shop.hprof');
  await textOf(page.getByRole('row', { name: /Session/ })).toMatch(/shop\.Session 30 /);
  await expect
    .poll(() => page.getByRole('progressbar', { name: 'Reading the file' }).getAttribute('aria-valuenow'))
    .toBe('100');
  expect(await page.evaluate(() => document.getAnimations().length)).toBe(0);
  await page.getByRole('button', { name: 'Cancel' }).click();
  await heading(app).toBe('What is holding this memory?');
  expect((await app.call('open_heap_dumps')).dumps).toEqual([]);
});

test('several dumps stay open, each where it was left', async () => {
  const { app, page, settings } = await openShop();
  await showObject(app, settings);
  await dropAndWait(app, shopDump({ name: 'later.hprof', takenAt: 1 }).file);
  await page.getByRole('button', { name: 'Open dumps later.hprof' }).click();
  await page.getByRole('button', { name: /^shop\.hprof/ }).click();
  await heading(app).toBe('Settings');
  await command(app, 'close this dump');
  await heading(app).toBe('Overview');
  expect(page.url()).toContain('#/later.hprof~');
});

test('the accounting and the snapshot can be chosen, and a link keeps its snapshot', async () => {
  const dump = new HprofBuilder();
  const main = dump.class('app.Main', {
    statics: { held: dump.instance('app.Early', { data: dump.primitives('byte', 50_000) }) },
  });
  dump.snapshot();
  main.set({ held: dump.instance('app.Late', { data: dump.primitives('byte', 90_000) }) });
  const app = await openApp();
  const { page } = app;
  const headline = () => textOf(page.locator('.headline'));
  await dropAndWait(app, temporaryFile('two.hprof', dump.bytes()));
  await headline().toContain('Late.data holds');
  await untilCached(app, 'two.hprof');
  const lateLink = page.url();
  await page.getByLabel('Snapshot').selectOption('1');
  await headline().toContain('Early.data holds');
  await untilCached(app, 'two.hprof');
  const earlyLink = page.url();
  await page.goto(lateLink);
  await headline().toContain('Late.data holds');
  await page.goto(earlyLink);
  await headline().toContain('Early.data holds');
  await page.getByLabel('Accounting').selectOption('mat');
  await textOf(page.locator('.dump-facts')).toContain('As Eclipse MAT assumes');
});

test('a recent dump reopens from its index, and asks for its file only for values', async () => {
  const { app, file, settings } = await openShop();
  await untilCached(app);
  await app.restart();
  await app.page.getByRole('button', { name: /^shop\.hprof/ }).click();
  await textOf(app.page.locator('.headline')).toContain('Registry.sessions holds');
  await showObject(app, settings);
  await textOf(objectPane(app)).toMatch(/orders ArrayList.*Allow access to the file/);
  await app.drop(file);
  await textOf(objectPane(app)).toContain('seed 4611686018427387905');
});

test('a dropped mapping restores names, whatever it is called', async () => {
  const dump = new HprofBuilder();
  dump.class('a.a', { statics: { a: dump.instance('a.b', { c: dump.primitives('byte', 50_000) }) } });
  const file = temporaryFile('app.hprof', dump.bytes());
  const mapping = temporaryFile(
    'release-42.map',
    '\uFEFF# compiler: R8\r\napp.Main -> a.a:\r\napp.Gallery -> a.b:\r\n    byte[] pixels -> c\r\n',
  );
  const app = await openApp();
  await app.drop(mapping);
  await textOf(app.page.getByRole('alert')).toContain('Open its heap dump first');
  await dropAndWait(app, file);
  await textOf(app.page.locator('.headline')).toMatch(/^The field b.c holds/);
  await app.drop(mapping);
  await textOf(app.page.locator('.headline')).toMatch(/^The field Gallery.pixels holds/);
  await app.drop(temporaryFile('mapping.txt', 'not one\n'));
  await textOf(app.page.getByRole('alert')).toContain('not an R8 or ProGuard mapping');
  await textOf(app.page.locator('.headline')).toMatch(/Gallery.pixels holds/);
});

test.each(['before', 'during'])(
  'a drop is taken although the element under it was redrawn away %s it',
  async (moment) => {
    const app = await openApp();
    await app.page.getByRole('button', { name: 'Try a sample' }).waitFor();
    const devtools = await app.context.newCDPSession(app.page);
    const drag = { x: 700, y: 450, data: { files: [SAMPLE], items: [], dragOperationsMask: 1 } };
    await app.page.evaluate(() => {
      const cover = Object.assign(document.createElement('div'), { id: 'cover' });
      Object.assign(cover.style, { position: 'fixed', inset: 0 });
      document.body.append(cover);
    });
    for (const type of ['dragEnter', 'dragOver'] as const)
      await devtools.send('Input.dispatchDragEvent', { type, ...drag });
    await app.page.evaluate((moment) => {
      const cover = document.getElementById('cover')!;
      if (moment === 'before') return cover.remove();
      // The browser sends one more dragover with the drop.
      cover.addEventListener('dragover', () => cover.remove());
    }, moment);
    await devtools.send('Input.dispatchDragEvent', { type: 'drop', ...drag });
    await app.waitForDump('sample.hprof.gz', 'ready');
  },
);
