import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openApp } from '../../support/app';
import { temporaryFile } from '../../support/files';
import { command, dropAndWait, heading, openShop, shopDump, showObject, textOf, untilCached } from './shop';

test('a link is short, leads into the open dump, and reopens it after a restart', async () => {
  const { app, page, settings } = await openShop();
  await app.context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await showObject(app, settings);
  await page.getByRole('button', { name: 'Copy a link to this place' }).click();
  await page.getByText('Copied the link').waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(link.replace(app.url, '')).toMatch(
    new RegExp(`^#/shop\\.hprof~[0-9a-f]{6}/object/${settings.hex}$`),
  );

  await page.goto(`${app.url}#/shop.hprof/histogram`);
  await heading(app).toBe('Histogram');
  await page.goto(`${app.url}#/shop.hprof/no-such-place`);
  await textOf(page.getByRole('alert')).toContain('names no place');
  await heading(app).toBe('Histogram');

  await untilCached(app);
  await app.restart({ offline: true });
  await app.page.goto(link);
  await heading(app).toBe('Settings');
  await app.page.goBack();
  await heading(app).toBe('What is holding this memory?');
});

test('a link without an identity asks which of two dumps it means', async () => {
  const { app, page } = await openShop();
  const first = /~(\w+)/.exec(page.url())![1];
  await app.drop(shopDump({ takenAt: 1 }).file);
  await expect.poll(() => page.url()).not.toContain(first);
  await command(app, '#/shop.hprof/notes');
  await heading(app).toBe('Which shop.hprof?');
  expect(await page.getByRole('main').getByRole('listitem').count()).toBe(2);
  await page.getByRole('button', { name: `shop.hprof~${first}` }).click();
  await heading(app).toBe('Notes');
  expect(page.url()).toContain(`~${first}/notes`);
});

test('a link to an unknown dump keeps its reason on screen until the right file comes, under any name', async () => {
  const { app: colleague, page: theirs, file, settings } = await openShop();
  await showObject(colleague, settings);
  const { hash } = new URL(theirs.url());

  const app = await openApp();
  await app.page.goto(app.url + hash);
  await heading(app).toBe('This link needs shop.hprof');
  await app.drop(temporaryFile('shop.hprof', 'not a dump'));
  await textOf(app.page.locator('.banners')).toMatch(/still needs shop\.hprof.*did not open/);
  await dropAndWait(app, shopDump({ takenAt: 1 }).file);
  await textOf(app.page.locator('.banners')).toMatch(/still needs shop\.hprof.*another dump/);
  await app.drop(temporaryFile('renamed.hprof', readFileSync(file)));
  await heading(app).toBe('Settings');
  await textOf(app.page.locator('.banners')).toBe('');
});

test('a dump that failed to open does not count as open', async () => {
  const app = await openApp();
  await app.drop(temporaryFile('shop.hprof', ''));
  await heading(app).toBe('shop.hprof did not open');
  await app.page.goto(`${app.url}#/shop.hprof/histogram`);
  await heading(app).toBe('This link needs shop.hprof');
  await textOf(app.page.getByRole('alert')).toContain('empty');
  await app.drop(shopDump().file);
  await heading(app).toBe('Histogram');
});
