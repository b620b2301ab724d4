import type { Locator } from 'playwright-core';
import { expect } from 'vitest';
import { type App, type AppOptions, openApp } from '../../support/app';
import { temporaryFile } from '../../support/files';
import { HprofBuilder } from '../../support/hprof-builder';

/** A registry that holds thirty sessions, and one object with a field of every kind. */
export function shopDump({ name = 'shop.hprof', takenAt = Date.UTC(2024, 0, 1) } = {}) {
  const dump = new HprofBuilder({ takenAt });
  const sessions = Array.from({ length: 30 }, (_, id) =>
    dump.instance('shop.Session', { id, user: `user-${id}`, buffer: dump.primitives('byte', 10_000 + id) }),
  );
  const bytes = dump.primitives('byte', Buffer.from('Hello, heap! '.repeat(30)));
  const orders = dump.arrayList(Array.from({ length: 45 }, (_, at) => `order-${at}`));
  const settings = dump.instance('shop.Settings', {
    motto: '<img src=x onerror=alert(1)>',
    retries: dump.instance('java.lang.Integer', { value: 7 }),
    seed: 2n ** 62n + 1n,
    bytes,
    orders,
  });
  const registry = dump.instance('shop.Registry', {
    sessions: dump.hashMap(Object.fromEntries(sessions.map((session, id) => [`s${id}`, session]))),
  });
  dump.class('shop.Main', { statics: { registry, settings } });
  const garbage = dump.instance('shop.Receipt', { total: 1 });
  const file = temporaryFile(name, dump.bytes());
  return { dump, file, sessions, bytes, orders, settings, registry, garbage };
}

export async function openShop(options?: AppOptions) {
  const shop = shopDump();
  const app = await openApp(options);
  await dropAndWait(app, shop.file);
  return { ...shop, app, page: app.page };
}

export async function dropAndWait(app: App, file: string) {
  await app.drop(file);
  await app.page.locator('.headline-main').waitFor();
}

export const textOf = (locator: Locator) =>
  expect.poll(async () => (await locator.allInnerTexts()).join(' ').replace(/\s+/g, ' '));

export const chainPane = ({ page }: App) => page.getByRole('region', { name: 'Chain from a GC root' });
export const objectPane = ({ page }: App) => page.getByRole('region', { name: 'Object', exact: true });
export const notePane = ({ page }: App) => page.getByRole('region', { name: 'Note', exact: true });
export const heading = ({ page }: App) => textOf(page.getByRole('heading', { level: 1 }));

export const showScreen = ({ page }: App, name: string) =>
  page.getByRole('navigation', { name: 'Screens' }).getByRole('link', { name, exact: true }).click();

/** Types into the command palette and takes its first choice. */
export async function command({ page }: App, text: string) {
  await page.keyboard.press('Control+k');
  await page.getByRole('combobox', { name: 'Go to' }).fill(text);
  await page.keyboard.press('Enter');
  await page.getByRole('dialog', { name: 'Command palette' }).waitFor({ state: 'detached' });
}

export async function showObject(app: App, { hex }: { hex: string }) {
  await command(app, hex);
  await textOf(objectPane(app).locator('.object-heading .mono')).toBe(hex);
}

export async function writeNote(app: App, text: string) {
  await notePane(app)
    .getByRole('button', { name: /Add a note|Edit note/ })
    .click();
  await app.page.getByRole('textbox', { name: 'Note, in markdown' }).fill(text);
  await app.page.keyboard.press('Escape');
}

/** Waits until the dump is in the cache and the recent list. */
export const untilCached = (app: App, name = 'shop.hprof') => app.waitForDump(name, 'ready');
