import { describe, expect, test } from 'vitest';
import { androidApp, SCENARIOS } from '../../leaks/android-app';
import {
  CACHE,
  hasTomcat,
  LISTENER,
  redeployedInTomcat,
  SHUTDOWN_HOOK,
  THREAD_LOCAL,
} from '../../leaks/programs';
import { openApp, type App } from '../../support/app';
import { temporaryFile } from '../../support/files';
import { hasJdk, javaDump } from '../../support/java';
import { chainPane, heading, notePane, objectPane, showObject, showScreen, textOf } from './shop';

async function record({ page }: App, badge, verdict: string, reason: string) {
  await badge.click();
  const dialog = page.getByRole('dialog', { name: /^Verdict on/ });
  await dialog.getByRole('button', { name: verdict, exact: true }).click();
  await dialog.getByLabel('Reason').fill(reason);
  await dialog.getByRole('button', { name: 'Record', exact: true }).click();
  return dialog;
}

async function blameHolderAndConclude(app: App, faultyReference: string) {
  const pane = chainPane(app);
  await record(
    app,
    pane.getByRole('button', { name: /^UNKNOWN/ }).last(),
    'EXPECTED',
    'It lives as long as the program.',
  );
  await textOf(pane.locator('.leak-solved')).toContain(`Leak solved ${faultyReference}`);
  await pane.getByRole('button', { name: 'Conclude…' }).click();
  await app.page.getByLabel('Root cause').fill('Nothing removes it.');
  await app.page.getByRole('button', { name: 'Write the note' }).click();
  await textOf(notePane(app)).toContain(`Faulty reference: ${faultyReference}`);
}

describe.skipIf(!hasJdk)('a person concludes', () => {
  test.each([
    ['a listener', LISTENER, 'Main$Session', 'ArrayList[x]'],
    ['a thread local', THREAD_LOCAL, 'Main$Request', 'ThreadLocal$ThreadLocalMap$Entry.value'],
    ['a cache', CACHE, 'Main$Report', 'ConcurrentHashMap[x]'],
  ])('on %s', async (_, source, className, faultyReference) => {
    const [app, dump] = [await openApp(), await javaDump(source)];
    await app.open(dump);
    const [{ address }] = (await app.call('find_objects', { className, exactMatch: true })).objects;
    await showObject(app, { hex: address });
    await record(app, objectPane(app).getByRole('button', { name: /^UNKNOWN/ }), 'STUCK', 'It is finished.');
    await blameHolderAndConclude(app, faultyReference);
  });

  test.skipIf(!hasTomcat)('on a web app in Tomcat (needs tomcat10-common)', async () => {
    const [app, dump] = [await openApp(), await redeployedInTomcat(SHUTDOWN_HOOK)];
    await app.open(dump);
    await showScreen(app, 'Leaks');
    await app.page.getByRole('button', { name: 'Investigate' }).click();
    await blameHolderAndConclude(app, 'IdentityHashMap[x]');
  });
});

test('a person and an agent share verdicts, which persist, and a contradiction is put to the person', async () => {
  const { dump, stuck, owner, key } = SCENARIOS['cache-never-evicts']();
  const app = await openApp();
  const file = temporaryFile('app.hprof', dump.bytes());
  await app.open(file);
  await showObject(app, stuck);
  const loader = (await app.call('chain_from_gc_root', { object: stuck.hex })).steps[1];
  await app.call('set_verdict', { object: loader.address, verdict: 'STUCK', reason: '<b>a hunch</b>' });
  await textOf(chainPane(app)).toContain('Leak solved ImageLoader.INSTANCE');

  const badge = chainPane(app).getByRole('button', { name: /verdict on CacheEntry/ });
  const dialog = await record(app, badge, 'EXPECTED', 'A cache keeps its entries.');
  await textOf(dialog.getByRole('alert')).toMatch(
    /ImageLoader 0x\w+ is above it.*"<b>a hunch<\/b>".*become EXPECTED/,
  );
  expect((await app.call('describe_object', { object: owner.hex })).verdict).toBe('UNKNOWN');
  await dialog.getByRole('button', { name: 'Overrule and record' }).click();
  await textOf(chainPane(app)).toContain(`Leak solved ${key}`);

  await chainPane(app).getByRole('button', { name: 'Ways it is held' }).click();
  await textOf(chainPane(app)).toContain('1 of 1');
  await chainPane(app).getByRole('button', { name: 'Plan a fix' }).click();
  await textOf(app.page.locator('.middle')).toMatch(/Clear 1 field to free 20\.\d kB.*CacheEntry\.activity/);

  await app.restart();
  await app.open(file);
  await showScreen(app, 'Leaks');
  await textOf(app.page.locator('.leak-card')).toContain(`${key} Leak solved`);
  await app.context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await app.page.getByRole('button', { name: 'Copy trace' }).click();
  await expect
    .poll(() => app.page.evaluate(() => navigator.clipboard.readText()))
    .toContain('╰→ com.example.MainActivity instance');
});

test('bitmaps are drawn in the list, the object pane and the map', async () => {
  const { dump, keep } = androidApp({ api: 25 });
  const magenta = Buffer.alloc(200 * 200 * 4, Buffer.from([255, 0, 255, 255]));
  const bitmap = () =>
    dump.instance('android.graphics.Bitmap', {
      mWidth: 200,
      mHeight: 200,
      mBuffer: dump.primitives('byte', magenta),
    });
  keep({ first: bitmap(), second: bitmap() });
  const app = await openApp();
  const showsMagenta = (canvas) =>
    expect
      .poll(() =>
        canvas.first().evaluate((element) => {
          const { data } = element.getContext('2d').getImageData(0, 0, element.width, element.height);
          return new Uint32Array(data.buffer).includes(0xffff00ff);
        }),
      )
      .toBe(true);
  await app.open(temporaryFile('app.hprof', dump.bytes()));
  await textOf(app.page.locator('.middle')).toMatch(/com\.example, version code 412.*Android 14, API 25/);
  await app.page.getByRole('link', { name: /2 bitmaps.*160 kB in duplicates/ }).click();
  await heading(app).toBe('Bitmaps');
  await showsMagenta(app.page.locator('.bitmap-grid canvas'));
  await app.page.locator('.bitmap-grid a').first().click();
  await showsMagenta(objectPane(app).locator('canvas'));
  await showScreen(app, 'Dominators');
  await showsMagenta(app.page.locator('.chart canvas'));
});
