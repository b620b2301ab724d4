import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Page } from 'playwright-core';
import { describe, expect, onTestFinished, test } from 'vitest';
import { type App, DIST, openApp } from '../support/app';
import { startStaticHost } from '../support/browser/static-host';
import { SAMPLE, temporaryFile } from '../support/files';
import { HprofBuilder } from '../support/hprof-builder';
import { expectNothingLost, investigate, NAME, newTab } from './faults/investigated';

const isIsolated = (page: Page) => page.evaluate(() => crossOriginIsolated);
const built = (name: string) => readFileSync(join(DIST, name), 'utf8');
const sessionsIn = async (app: App) =>
  (await app.call('histogram', { filter: 'shop.Session' })).rows.find(
    (row) => row.className === 'shop.Session',
  );

const cachedFiles = (app: App) =>
  app.page.evaluate(async (url) => {
    const requests = await (await caches.open(`holdfast ${url}`)).keys();
    return requests.map((request) => request.url.slice(url.length).split('?')[0]).sort();
  }, app.url);

const builtFiles = () =>
  readdirSync(DIST, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name !== 'service-worker.js')
    .map((entry) => relative(DIST, join(entry.parentPath, entry.name)).replaceAll('\\', '/'))
    .sort();

test('a first visit opens a dump without shared memory, and a reload brings it', async () => {
  const app = await openApp({ firstVisit: true });
  expect(await isIsolated(app.page)).toBe(false);
  await app.open(SAMPLE);
  const alone = await sessionsIn(app);
  expect(alone.objects).toBe(1200);

  await app.serviceWorkerReady();
  await app.page.reload();
  expect(await isIsolated(app.page)).toBe(true);
  expect(await app.page.getByText('A new version').count()).toBe(0);
});

test('the service worker is ready before large files arrive, and then stores every file', async () => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const app = await openApp({
    prepare: (host) => host.overrides.set('sample.hprof.gz', () => held.then(() => readFileSync(SAMPLE))),
  });
  expect(await isIsolated(app.page)).toBe(true);
  expect(await cachedFiles(app)).not.toContain('sample.hprof.gz');
  release();
  await expect.poll(() => cachedFiles(app)).toEqual(builtFiles());
});

test('with the host gone, a restarted browser reopens a dump from the cache and opens the sample', async () => {
  const app = await openApp();
  const dump = new HprofBuilder();
  dump.root(dump.instance('app.Offline', { buffer: dump.primitives('byte', 5000) }));
  await app.open(temporaryFile('offline.hprof', dump.bytes()));
  await app.waitForDump('offline.hprof', 'ready');
  const { rows } = await app.call('histogram');
  await expect.poll(() => cachedFiles(app)).toEqual(builtFiles());

  await app.restart({ offline: true });
  expect(await isIsolated(app.page)).toBe(true);
  await app.page
    .getByRole('button', { name: /sample/i })
    .first()
    .click();
  await app.waitForDump('sample.hprof.gz', 'ready');
  expect(await app.call('open_heap_dump', { path: 'offline.hprof' })).toMatchObject({ fromCache: true });
  expect((await app.call('histogram', { heapDump: 'offline.hprof' })).rows).toEqual(rows);
});

test('the app is installable, and once installed opens a dump from the desktop', async () => {
  const app = await openApp();
  const devtools = await app.context.newCDPSession(app.page);
  expect(await devtools.send('Page.getInstallabilityErrors')).toEqual({ installabilityErrors: [] });

  const manifestId = app.url;
  await devtools.send('PWA.install', { manifestId, installUrlOrBundleUrl: app.url });
  await devtools.send('PWA.changeAppUserSettings', { manifestId, displayMode: 'standalone' });
  const dump = new HprofBuilder();
  dump.root(dump.instance('app.Launched'));
  const launched = app.context.waitForEvent('page');
  await devtools.send('PWA.launchFilesInApp', {
    manifestId,
    files: [temporaryFile('launched.hprof', dump.bytes())],
  });
  app.page = await launched;
  await app.page.waitForURL((url) => url.href.startsWith(app.url));
  await app.waitForDump('launched.hprof', 'ready');
  expect(await app.call('find_objects', { className: 'app.Launched' })).toMatchObject({ total: 1 });
});

describe('an update', () => {
  const versionOf = (page: Page) => page.evaluate(() => document.documentElement.dataset.version ?? 'old');
  const acceptButton = (page: Page) => page.getByRole('button', { name: 'Update and reload' });

  /** The new version has another page, and one file renamed. Returns that file's old name. */
  async function publish(app: App, { whole = true } = {}) {
    const renamed = builtFiles().find((name) => name.endsWith('.wasm'))!;
    const worker = built('service-worker.js').replace(/"revision":"\w+"/g, '"revision":"new"');
    app.host.overrides.set('service-worker.js', worker.replace(renamed, 'assets/new.wasm'));
    app.host.overrides.set('index.html', built('index.html').replace('<html', '<html data-version="new"'));
    if (whole) app.host.overrides.set('assets/new.wasm', 'new');
    await app.page.evaluate(async () => {
      const { installing } = (await (await navigator.serviceWorker.ready).update()) as any;
      await new Promise((settled) => installing.addEventListener('statechange', settled));
    });
    return renamed;
  }

  test('waits until the person accepts, and leaves other tabs working', async () => {
    const app = await openApp();
    const oldFile = await publish(app);
    await acceptButton(app.page).waitFor();
    await app.page.reload();
    expect(await versionOf(app.page)).toBe('old');

    const other = await app.context.newPage();
    await other.goto(app.url);
    await Promise.all([other.waitForEvent('load'), acceptButton(other).click()]);
    expect([await versionOf(other), await versionOf(app.page)]).toEqual(['new', 'old']);
    app.host.stop();
    await app.open(SAMPLE);
    expect((await sessionsIn(app)).objects).toBe(1200);

    await other.close();
    await Promise.all([app.page.waitForEvent('load'), acceptButton(app.page).click()]);
    expect(await versionOf(app.page)).toBe('new');
    await expect.poll(() => cachedFiles(app)).not.toContain(oldFile);
  });

  test('accepted in one tab loses nothing that another is typing, and the two still share notes', async () => {
    const app = await openApp();
    await investigate(app);
    await app.page.getByRole('button', { name: 'Add a note' }).click();
    const editor = app.page.getByRole('textbox', { name: 'Note, in markdown' });
    await editor.fill('Before');
    await publish(app);
    const other = (app.page = await newTab(app));
    await Promise.all([other.waitForEvent('load'), acceptButton(other).click()]);
    expect(await versionOf(other)).toBe('new');
    await editor.pressSequentially(' and after');
    await editor.press('Escape');

    await app.call('open_heap_dump', { path: NAME });
    const overview = async () => (await app.call('read_notes', { place: 'overview' })).notes[0]?.text;
    await expect.poll(overview).toBe('Before and after');
    await expectNothingLost(app);
  });

  test('is not offered while a file of it is missing', async () => {
    const app = await openApp();
    await publish(app, { whole: false });
    expect(await app.page.evaluate(async () => (await navigator.serviceWorker.ready).waiting)).toBeNull();
    await app.restart({ offline: true });
    expect(await versionOf(app.page)).toBe('old');
    await app.open(SAMPLE);
  });
});

test('the page connects to no other origin, from the first visit on, until the person sets one up', async () => {
  const [wanted, other] = [await startStaticHost(), await startStaticHost()];
  onTestFinished(() => [wanted, other].forEach((host) => host.stop()));
  const app = await openApp({ firstVisit: true });
  async function originsReached() {
    for (const { url } of [wanted, other]) await app.page.evaluate((url) => fetch(url).catch(() => {}), url);
    return [wanted, other]
      .filter(({ requests }) => requests.splice(0).length > 0)
      .map(({ origin }) => origin);
  }
  expect(await originsReached()).toEqual([]);
  await app.serviceWorkerReady();
  await app.page.reload();
  expect(await originsReached()).toEqual([]);

  // The stored form must keep working in every later release. What is not one plain origin is ignored.
  await app.page.evaluate(
    async (origins) => {
      const opening = indexedDB.open('holdfast-connections');
      await new Promise((opened) => (opening.onsuccess = opened));
      const writing = opening.result.transaction('origins', 'readwrite');
      for (const origin of origins) writing.objectStore('origins').put({ allowedAt: 0 }, origin);
      await new Promise((written) => (writing.oncomplete = written));
    },
    [wanted.origin, 'http://127.0.0.1:*', '*'],
  );
  await app.page.reload();
  expect(await originsReached()).toEqual([wanted.origin]);

  await expect.poll(() => app.errors.length).toBe(5);
  expect(app.errors.splice(0).every((error) => error.includes('connect-src blocked'))).toBe(true);
});
