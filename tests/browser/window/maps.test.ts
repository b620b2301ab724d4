import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import axe from 'axe-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { App } from '../../support/app';
import { HprofBuilder } from '../../support/hprof-builder';

/** More than a table has slots for. */
const ITEMS = 60_000;

function shop() {
  const dump = new HprofBuilder();
  const sessions = Array.from({ length: 300 }, (_, i) =>
    dump.instance('shop.Session', {
      user: i === 7 ? '=cmd|calc' : `user ${i}`,
      buffer: dump.primitives('byte', 20_000),
    }),
  );
  const items = Array.from({ length: ITEMS }, () => dump.instance('stock.Item'));
  const store = dump.instance('shop.Store', {
    sessions: dump.arrayList(sessions),
    items: dump.array(items),
    cache: dump.reference('soft', dump.primitives('long', 100_000)),
  });
  dump.root(store);
  dump.primitives('char', 200_000);
  return { bytes: dump.bytes(), store, items };
}

const app = new App();
const folder = mkdtempSync(join(tmpdir(), 'holdfast-test-'));
const heap = shop();
beforeAll(async () => {
  writeFileSync(join(folder, 'shop.hprof'), heap.bytes);
  await app.start();
  await app.open(join(folder, 'shop.hprof'));
});
afterAll(() => app.stop().finally(() => rmSync(folder, { recursive: true })));

const link = (name) => app.page.getByRole('link', { name, exact: true }).first();
const button = (name) => app.page.getByRole('button', { name, exact: true });
const activeRow = () => app.page.locator('.vtable-row.active').innerText();
const rows = () => app.page.locator('.vtable-body').getByRole('row');
const footer = () => app.page.locator('.vtable-footer').innerText();
const crumb = () =>
  app.page.getByRole('navigation', { name: 'Breadcrumb' }).locator('[aria-current]').innerText();
const card = () => app.page.getByRole('tooltip').innerText();
const drawn = () => app.page.locator('.map-picture[aria-busy=false] .chart[data-blocks]').waitFor();

async function press(...keys) {
  for (const key of keys) await app.page.keyboard.press(key);
}

async function showMap(view) {
  await link('Dominators').click();
  await button(view).click();
  await expect.poll(crumb).toBe('Whole heap');
}

describe('the map', () => {
  test('describes what is pointed at, goes in on a click, and comes back', async () => {
    await showMap('Treemap');
    await drawn();
    const { x, y, width, height } = await app.page.locator('.chart').boundingBox();
    await app.page.mouse.move(x + width / 4, y + height / 2);
    await expect.poll(card).toMatch(/byte\[\] ×300[^]*6\.00 MB/);
    expect(decodeURIComponent(await app.page.locator('.chart a').getAttribute('href'))).toContain(
      'shop.Session;byte[]',
    );
    await app.page.mouse.click(x + width / 4, y + height / 2);
    await expect.poll(crumb).toBe('all byte[]');
    await drawn();
    await app.page.locator('.chart').click();
    await expect.poll(footer).toContain('300 rows');
    await button('2 more').click();
    await app.page.getByRole('navigation', { name: 'Breadcrumb' }).getByText('sessions: ArrayList').click();
    await expect.poll(crumb).toBe('sessions: ArrayList');
    await app.page.goBack();
    await expect.poll(crumb).toBe('all byte[]');
  });

  test.each(['Treemap', 'Rings', 'Flame'])('%s works by keyboard alone', async (view) => {
    await showMap(view);
    await drawn();
    await button('Table').focus();
    await press('Tab');
    await expect.poll(card).toMatch(/^Store/);
    await press('ArrowDown', 'ArrowRight');
    await expect.poll(card).toMatch(/^items: Object\[60000\]/);
    await press('Enter');
    await expect.poll(crumb).toBe('items: Object[60000]');
    await press('Backspace');
    await expect.poll(crumb).toBe('Store');
  });

  test('colours by strength, and leads into the garbage', async () => {
    await showMap('Flame');
    await app.page.getByLabel('Colour by', { exact: true }).selectOption('strength');
    await expect
      .poll(() => app.page.locator('.map-legend li').allInnerTexts())
      .toEqual(['strong', 'soft', 'unreachable']);
    const { x, y, width } = await app.page.locator('.chart').boundingBox();
    await app.page.mouse.click(x + width - 8, y + 2.5 * 34);
    await expect.poll(() => rows().allInnerTexts()).toEqual([expect.stringContaining('char[200000]')]);
  });

  test('has a pixel for each of a dense screen', async () => {
    await showMap('Treemap');
    const devtools = await app.context.newCDPSession(app.page);
    const screen = { width: 1400, height: 900, deviceScaleFactor: 2, mobile: false };
    await devtools.send('Emulation.setDeviceMetricsOverride', screen);
    const density = () =>
      app.page
        .locator('.chart canvas')
        .first()
        .evaluate((canvas) => canvas.width / canvas.clientWidth);
    await expect.poll(density).toBe(2);
    await devtools.detach();
    await app.page.setViewportSize({ width: 1440, height: 880 });
  });

  test('unfolds as a table', async () => {
    await showMap('Table');
    await expect.poll(() => rows().last().innerText()).toContain('Garbage');
    const before = await rows().count();
    await app.page.getByRole('treegrid').focus();
    for (const [keys, text] of [
      [['ArrowDown'], 'Store'],
      [['ArrowRight'], `${before + 3} rows`],
      [['ArrowDown', 'ArrowDown'], 'items: '],
      [['ArrowRight'], `${before + 4} rows`],
      [['ArrowRight'], 'Item ×60,000'],
      [['ArrowRight'], `60,00${before + 4} rows`],
      [['End'], 'Garbage'],
      [Array(before - 1).fill('ArrowUp'), 'cache: '],
      [['ArrowUp'], 'Item 0x'],
      [['ArrowLeft'], 'Item ×60,000'],
      [['ArrowLeft'], `${before + 4} rows`],
    ]) {
      await press(...keys);
      await expect.poll(text.endsWith('rows') ? footer : activeRow).toContain(text);
    }
    await app.page.evaluate(axe.source);
    expect(await app.page.evaluate(async () => (await (window as any).axe.run('.map')).violations)).toEqual(
      [],
    );
  });
});

describe('the histogram', () => {
  test('filters, sorts and groups, and leads to the instances', async () => {
    await link('Histogram').click();
    await app.page.getByLabel('Filter classes').fill('^(shop|stock)');
    const names = () => rows().getByRole('link').allInnerTexts();
    await expect.poll(names).toEqual(['Store shop', 'Session shop', 'Item stock']);
    await button('Objects').click();
    await expect.poll(names).toEqual(['Item stock', 'Session shop', 'Store shop']);
    expect(await footer()).toContain('3 classes · 60,301 objects');
    await button('Package').click();
    await expect.poll(names).toEqual(['stock', 'shop']);
    await link('shop').click();
    await link('Session shop').click();
    await expect.poll(footer).toContain('300 objects');
  });

  test('says why a filter finds nothing', async () => {
    await link('Histogram').click();
    await app.page.getByLabel('Filter classes').fill('Nowhere');
    await app.page.getByText('No class matches “Nowhere”').waitFor();
    await app.page.getByLabel('Filter classes').fill('(unclosed');
    await expect
      .poll(() => app.page.locator('.vtable').getByRole('alert').innerText())
      .toContain('not a regular expression');
  });
});

describe('the object list', () => {
  test('finds by address and by text, and exports with formulas defused', async () => {
    await link('Objects').click();
    await app.page.getByLabel('Class or address').fill(heap.store.hex);
    await expect.poll(() => rows().allInnerTexts()).toEqual([expect.stringContaining('Store')]);
    await app.page.getByLabel('Class or address').fill('');
    await app.page.getByLabel('String contains').fill('cmd');
    await expect.poll(() => rows().allInnerTexts()).toEqual([expect.stringContaining('=cmd|calc')]);
    const [download] = await Promise.all([app.page.waitForEvent('download'), button('Export CSV').click()]);
    expect(readFileSync(await download.path(), 'utf8')).toMatch(
      /^\uFEFF"Address",.*\r\n"0x\w+","java.lang.String","'=cmd\|calc",24,56\r\n$/,
    );
  });

  test('scrolls through more rows than fit in an element, a row at a time', async () => {
    await link('Objects').click();
    await app.page.getByLabel('Class or address').fill('stock.Item');
    await expect.poll(footer).toContain('60,000 objects');
    const grid = app.page.getByRole('grid', { name: 'Objects' });
    const topRow = () =>
      grid.evaluate((element) => {
        const { left, top } = element.getBoundingClientRect();
        return Number(document.elementFromPoint(left + 5, top + 40).closest('[role=row]')?.ariaRowIndex);
      });
    await grid.evaluate((element) => (element.scrollTop = 0.75 * element.scrollHeight));
    await expect.poll(topRow).toBeGreaterThan(0.75 * ITEMS);
    const before = await topRow();
    await grid.hover();
    await app.page.mouse.wheel(0, 10 * 26);
    await expect.poll(topRow).toBe(before + 10);
    await grid.focus();
    await press('End');
    await expect.poll(activeRow).toContain(heap.items.at(-1).hex);
    await press('Shift+ArrowUp', 'Shift+ArrowUp');
    await expect.poll(footer).toContain('3 selected');
    await press('Enter');
    await expect.poll(() => app.page.url()).toContain(heap.items.at(-3).hex);
  });
});
