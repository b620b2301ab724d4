import { expect, test } from 'vitest';
import { command, heading, openShop, showObject, showScreen, textOf, untilCached } from './shop';

const SMALL = { viewport: { width: 1024, height: 400 } };
const scrollOf = (locator) => expect.poll(() => locator.evaluate((element) => element.scrollTop));
const scroll = (locator, top) => locator.evaluate((element, top) => (element.scrollTop = top), top);

test('Back finds a list, a tree and a page as they were left', async () => {
  const { app, page, settings } = await openShop(SMALL);
  const body = page.locator('.screen-body');
  await page.getByText('What it is made of').waitFor();
  await scroll(body, 150);
  await showScreen(app, 'Objects');
  const list = page.getByRole('grid', { name: 'Objects' });
  await list.getByRole('link').first().waitFor();
  await scroll(list, 3000);
  const row = list.locator('[aria-rowindex="120"]');
  await row.getByRole('gridcell').last().click();
  await row.getByRole('link').click();
  await list.waitFor({ state: 'detached' });
  await page.goBack();
  await scrollOf(list).toBe(3000);
  await expect.poll(() => row.getAttribute('aria-selected')).toBe('true');
  await page.goBack();
  await scrollOf(body).toBe(150);

  // A new visit starts at the top.
  await showScreen(app, 'Objects');
  await list.locator('[aria-rowindex="2"]').getByRole('link').waitFor();
  await scrollOf(list).toBe(0);

  await app.call('show', { place: 'map?view=table' });
  const first = page.getByRole('treegrid').locator('[aria-rowindex="2"]');
  await first.getByRole('button').click();
  await expect.poll(() => first.getAttribute('aria-expanded')).toBe('true');
  await showObject(app, settings);
  await page.goBack();
  await expect.poll(() => first.getAttribute('aria-expanded')).toBe('true');
});

test('a reload keeps the tabs, the one in sight, and their histories', async () => {
  const { app, page } = await openShop();
  await showScreen(app, 'Histogram');
  await page.getByRole('button', { name: 'New tab' }).click();
  await showScreen(app, 'Objects');
  await showScreen(app, 'Starred');
  await untilCached(app);
  await page.reload();
  await heading(app).toBe('Starred');
  const labels = textOf(page.locator('.tab-label'));
  await labels.toBe('Histogram Starred');
  await page.goBack();
  await labels.toBe('Histogram Objects');
  await page.getByRole('button', { name: 'Histogram' }).first().click();
  await page.getByRole('button', { name: 'Back in this tab' }).click();
  await labels.toBe('Overview Objects');
});

test('a class that has only static fields can be found', async () => {
  const { app, page } = await openShop();
  await command(app, 'Main');
  await heading(app).toBe('class Main');
  await app.call('show', { place: 'objects:shop.Main' });
  await page.locator('.vtable-message').getByRole('link', { name: 'class Main' }).click();
  await heading(app).toBe('class Main');
});
