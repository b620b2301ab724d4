import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { androidApp } from '../../leaks/android-app';
import { openApp } from '../../support/app';
import { SAMPLE, temporaryFile } from '../../support/files';
import { HprofBuilder } from '../../support/hprof-builder';
import { dropAndWait, openShop, showObject, showScreen, textOf, writeNote } from './shop';

async function downloaded({ page }, button: string) {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: button }).click(),
  ]);
  return readFileSync(await download.path(), 'utf8');
}

test('the sample’s problems each have a screen, and go into a report', async () => {
  const app = await openApp();
  const { page } = app;
  const grid = () => textOf(page.getByRole('grid'));
  await dropAndWait(app, SAMPLE);
  await page.getByRole('link', { name: 'See what keeps it alive' }).click();
  await textOf(page.getByRole('article')).toMatch(
    /PriceFeed.listeners holds .* Shopfront.PRICES .* shop.Session × 1,175/,
  );

  expect(await downloaded(app, 'Export CSV')).toMatch(/"Retained"\s+"shop.Session",,1175,17196280/);

  await showScreen(app, 'Threads');
  await textOf(page.getByRole('region', { name: 'Stack' })).toMatch(
    /^order-export .*exportOrders\S+ ArrayList \S+ 86\d kB/,
  );
  await page.getByRole('link', { name: 'price-feed' }).click();
  await textOf(page.getByRole('region', { name: 'Stack' })).toContain('publishPrices');

  await showScreen(app, 'Duplicate strings');
  await grid().toMatch(/"shop.example.com" Session.headers 1,200/);
  await showScreen(app, 'Wasted space');
  await page.getByRole('button', { name: 'Sparse' }).click();
  await textOf(page.locator('.finding-sentence')).toMatch(/^Sparse collections/);
  expect(await downloaded(app, 'Export CSV')).toMatch(
    /"Session.attributes","java.util.HashMap","sparse",[\d.]+,1200,1219200/,
  );

  await showScreen(app, 'Retention');
  await page.getByRole('link', { name: 'byte[]' }).click();
  await textOf(page.locator('.finding-sentence')).toMatch(/^RenderedPage keeps the most/);
  await showScreen(app, 'Inspections');
  await page.getByRole('link', { name: /^System properties/ }).click();
  await grid().toContain('file.encoding UTF-8');

  await showScreen(app, 'Suspects');
  await writeNote(app, 'Sessions never unsubscribe.');
  await page.getByRole('button', { name: 'Report…' }).click();
  expect(await downloaded(app, 'Download')).toMatch(
    /PriceFeed.listeners holds[^]*Sessions never unsubscribe/,
  );
});

test('a leak is the first sentence on Android, and the largest suspect follows', async () => {
  const { dump, activity, keep } = androidApp();
  keep({ screen: activity(), images: dump.primitives('byte', 1_000_000) });
  const app = await openApp();
  await dropAndWait(app, temporaryFile('app.hprof', dump.bytes()));
  await textOf(app.page.locator('.headline')).toMatch(
    /^MainActivity has leaked, and holds 20.0 kB\. .*mDestroyed.* Held by Leaky.screen\./,
  );
  await textOf(app.page.locator('.notice')).toContain('Leaky.images holds 1.00 MB');
});

test('a narrow window names its screens until the side panes need the room', async () => {
  const { app, page, sessions } = await openShop({ viewport: { width: 1024, height: 700 } });
  const width = () =>
    expect.poll(async () => (await page.getByRole('navigation', { name: 'Screens' }).boundingBox()).width);
  await width().toBeGreaterThan(150);
  await showObject(app, sessions[0]);
  await width().toBeLessThan(50);
});

function shopWith(orders: number, hour: number) {
  const dump = new HprofBuilder({ takenAt: Date.UTC(2024, 0, 1, hour) });
  const all = Array.from({ length: orders }, () =>
    dump.instance('app.Order', { receipt: dump.primitives('byte', 10_000) }),
  );
  dump.class('app.Shop', { statics: { recentOrders: dump.arrayList(all) } });
  return temporaryFile('heap.hprof', dump.bytes());
}

test('three dumps of one name are compared, with a flame chart and a trend', async () => {
  const app = await openApp();
  const { page } = app;
  const open = async (orders, hour, size) => {
    await app.drop(shopWith(orders, hour));
    await textOf(page.locator('.headline')).toContain(`holds ${size}`);
    await showScreen(app, 'Compare');
  };
  await open(200, 2, '2.01 MB');
  await textOf(page.locator('.state')).toContain('Comparing takes two dumps');
  await open(100, 1, '1.00 MB');
  await textOf(page.locator('.notice')).toContain('The baseline is the later dump');
  await page.getByRole('link', { name: 'Swap them' }).click();
  await textOf(page.locator('.finding-sentence')).toMatch(/^Shop.recentOrders grew 1.00 MB/);

  // The oldest, and of another program, so neither the baseline nor a part of the trend.
  const stranger = new HprofBuilder({ takenAt: 1 });
  stranger.class('bank.Bank', {
    statics: { vault: stranger.instance('bank.Vault', { gold: stranger.primitives('byte', 9e6) }) },
  });
  await dropAndWait(app, temporaryFile('bank.hprof', stranger.bytes()));
  await open(400, 3, '4.01 MB');
  await textOf(page.locator('.finding-sentence')).toMatch(/^Shop.recentOrders grew 3.01 MB/);
  await textOf(page.getByRole('figure', { name: /^Trend/ })).toContain('Shop.recentOrders');
  await page
    .getByRole('application', { name: /^Flame chart/ })
    .getByRole('link')
    .press('ArrowDown');
  await textOf(page.getByRole('tooltip')).toMatch(/\+3.0\d MB, from 1.00 MB to 4.01 MB/);
  await page.getByRole('button', { name: 'By class' }).click();
  await textOf(page.getByRole('grid')).toContain('app.Order +300');
});
