import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { App } from '../../support/app';
import { SAMPLE } from '../../support/files';
import { showScreen, textOf } from '../window/shop';

const app = new App();
beforeAll(async () => {
  await (await app.start()).open(SAMPLE);
  await showScreen(app, 'SQL');
});
afterAll(() => app.stop());

const editor = () => app.page.getByRole('textbox', { name: 'SQL query' });
const results = () => app.page.getByRole('grid', { name: 'Results' });
const button = (name: string) => app.page.getByRole('button', { name, exact: true });

async function type(sql: string) {
  await editor().click();
  await app.page.keyboard.press('Control+a');
  await app.page.keyboard.insertText(sql);
}
async function run(sql: string) {
  await type(sql);
  await app.page.keyboard.press('Control+Enter');
}
async function complete(typed: string, option: string) {
  await app.page.keyboard.type(typed);
  await app.page.getByRole('option').filter({ hasText: option }).first().click();
}

test('classes, fields and functions are completed, and the schema browser quotes names', async () => {
  await type('SELECT 1 / 1 FROM');
  await complete(' HashMap$No', '"java.util.HashMap$Node"');
  await complete(' n WHERE n.has', 'hash');
  await complete(' < retainedS', 'retainedSize');
  await textOf(editor()).toBe('SELECT 1 / 1 FROM "java.util.HashMap$Node" n WHERE n.hash < retainedSize');

  await type('SELECT');
  await app.page.getByLabel('Filter tables').fill('byte[]');
  await button('Columns of byte[]').click();
  await app.page.getByTitle('Insert "@class"').click();
  await app.page.keyboard.type(' FROM');
  await app.page.getByTitle('Insert "byte[]"', { exact: true }).click();
  await textOf(editor()).toBe('SELECT "@class" FROM "byte[]"');
  await app.page.keyboard.press('Control+/');
  await textOf(editor()).toBe('-- SELECT "@class" FROM "byte[]"');
});

test('the selection runs, and an error is underlined at its place', async () => {
  await type('SELECT 1 AS one;\nSELECT sise FROM java.util.HashMap');
  await app.page.keyboard.press('Shift+Home');
  await app.page.keyboard.press('Control+Enter');
  await textOf(app.page.getByRole('alert')).toContain('Did you mean size?');
  await textOf(app.page.locator('.cm-lintRange-error')).toBe('sise');

  await run('SELECT s.@retainedHeapSize FROM shop.Session s');
  await button('Run that').click();
  await textOf(results()).toContain('retainedSize(s.this)');
  await button('Explain').click();
  await textOf(app.page.getByRole('region', { name: 'Plan' })).toContain('shop.Session');
});

test('results scroll, sort, link, chart and export', async () => {
  await run('SELECT this, row_number() OVER () AS n FROM shop.Session');
  await results().focus();
  await app.page.keyboard.press('End');
  await textOf(results().getByRole('row').last()).toMatch(/Session 0x\w+ 1200/);
  await results().getByRole('button', { name: 'n', exact: true }).click();
  await textOf(results().getByRole('row').nth(1)).toMatch(/ 1200$/);

  const [download] = await Promise.all([
    app.page.waitForEvent('download'),
    button('Export all as CSV').click(),
  ]);
  expect(
    readFileSync(await download.path(), 'utf8')
      .trimEnd()
      .split('\r\n'),
  ).toHaveLength(1201);
  await button('Chart').click();
  await app.page.getByRole('figure', { name: 'n by this, a bar chart' }).getByRole('link').first().click();
  await app.page.getByRole('region', { name: 'Object', exact: true }).waitFor();
  await app.page.goBack();
  await textOf(results()).toContain('Session 0x');
});

test('Stop ends a query, and the next one runs', async () => {
  await run('WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT 1 - i FROM n) SELECT COUNT(*) FROM n');
  await button('Stop').click();
  await run("SELECT '<b>done</b>' AS state");
  await textOf(results()).toContain('<b>done</b>');
});

test('a class and a selection of objects open in SQL', async () => {
  await showScreen(app, 'Histogram');
  await app.page.getByLabel('Filter classes').fill('^shop.Session$');
  await textOf(app.page.locator('.vtable-footer')).toContain('1 class');
  await app.page.getByRole('grid', { name: 'Histogram' }).getByRole('gridcell').last().click();
  await button('Open in SQL').click();
  await textOf(editor()).toContain('FROM shop.Session');
  await textOf(app.page.locator('.vtable-footer')).toContain('1,000 rows');

  await results().focus();
  for (const key of ['ArrowDown', 'Shift+ArrowDown']) await app.page.keyboard.press(key);
  await button('Open in SQL').click();
  await textOf(editor()).toContain('WHERE this IN');
  await textOf(app.page.locator('.vtable-footer')).toMatch(/^2 rows/);
});

test('Enter after an alias starts a new line', async () => {
  const { keyboard } = app.page;
  await type('SELECT count(*) ');
  for (const line of ['AS s', 'FROM java.lang.Thread t']) {
    await keyboard.type(line);
    // Time for a list to open, if one were to.
    await app.page.waitForTimeout(600);
    await keyboard.press('Enter');
  }
  await complete('WHERE t.contextCl', 'contextClassLoader');
  await textOf(editor()).toMatch(/AS s\s*FROM java.lang.Thread t\s*WHERE t.contextClassLoader$/);
});

test('saved queries and history outlive the browser', async () => {
  await run('SELECT 42 AS answer');
  await button('Save').click();
  await app.page.getByLabel('Name', { exact: true }).fill('The answer');
  await app.page.keyboard.press('Enter');
  await button('Saved').click();
  await button('Remove The answer').waitFor();
  await textOf(results()).toContain('42');

  await app.restart();
  await app.open(SAMPLE);
  await showScreen(app, 'SQL');
  await button('History').click();
  await textOf(app.page.locator('.sql-list')).toContain('SELECT 42 AS answer');
  await button('Saved').click();
  await app.page.getByRole('button', { name: /^The answer/ }).click();
  await textOf(results()).toContain('42');
});
