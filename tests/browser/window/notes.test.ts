import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openApp } from '../../support/app';
import { temporaryFile } from '../../support/files';
import {
  dropAndWait,
  heading,
  notePane,
  openShop,
  showObject,
  showScreen,
  textOf,
  untilCached,
  writeNote,
} from './shop';

test('class names, addresses and links in a note lead into the dump', async () => {
  const { app, page, settings } = await openShop();
  const pane = notePane(app);
  await writeNote(
    app,
    `**Every** Session is in \`shop.Registry.sessions\`. String theory, Nonesuch and 0xdead are not ${settings.hex}.\n` +
      `[Counts](histogram), ${app.url}#/shop.hprof/starred`,
  );
  await expect
    .poll(() => pane.locator('.markdown a').allInnerTexts())
    .toEqual(['Session', 'shop.Registry', settings.hex, 'Counts', 'Starred in shop.hprof']);
  await textOf(pane.locator('strong')).toBe('Every');
  for (const [name, title] of [
    ['Session', 'Objects'],
    [settings.hex, 'Settings'],
    ['Counts', 'Histogram'],
    ['Starred in shop.hprof', 'Starred'],
  ]) {
    await pane.getByRole('link', { name, exact: true }).click();
    await heading(app).toBe(title);
    await page.goBack();
  }

  const before = (await pane.boundingBox())!;
  await page.mouse.move(700, before.y);
  await page.mouse.down();
  await page.mouse.move(700, before.y - 100);
  await page.mouse.up();
  await expect.poll(async () => (await pane.boundingBox())!.height).toBe(before.height + 100);
});

test('a note stays text: no tags, no images and no script links', async () => {
  const { app } = await openShop();
  const markdown = notePane(app).locator('.markdown');
  await writeNote(
    app,
    '<script>alert(1)</script>\n\n<b>a</b> &lt;i&gt; ![pixel](pixel.png) [run](javascript:alert(1)) [bank](https://example.com/x)',
  );
  await textOf(markdown).toBe(
    '<script>alert(1)</script> <b>a</b> <i> ![pixel](pixel.png) [run](javascript:alert(1)) bank (example.com)',
  );
  expect(await markdown.locator('script, b, i, img').count()).toBe(0);
  expect(await markdown.locator('a').getAttribute('rel')).toBe('noopener noreferrer');
});

test('leaving in mid-sentence loses nothing, and neither does an agent writing meanwhile', async () => {
  const { app, page } = await openShop();
  await page.getByRole('button', { name: 'Add a note' }).click();
  await page.getByRole('textbox').fill('Mine');
  await app.call('take_note', { place: 'overview', text: 'Theirs' });
  await page.getByRole('textbox').pressSequentially(', unfinished');
  await showScreen(app, 'Notes');
  await textOf(page.locator('.note-card')).toMatch(/Theirs.*Mine, unfinished|Mine, unfinished.*Theirs/);
});

test('notes and stars outlive the browser, and merge into a colleague’s', async () => {
  const { app, file, settings, registry } = await openShop();
  await showObject(app, settings);
  await app.page.getByRole('button', { name: 'Star', exact: true }).click();
  await writeNote(app, 'From Ada');
  await untilCached(app);
  await app.restart();
  await dropAndWait(app, file);
  await showScreen(app, 'Notes');
  await textOf(app.page.locator('.note-card')).toMatch(/Settings .* From Ada/);
  await textOf(app.page.getByRole('main')).toContain('may evict');
  const downloading = app.page.waitForEvent('download');
  await app.page.getByRole('button', { name: 'Export', exact: true }).click();
  const download = await downloading;
  expect(download.suggestedFilename()).toBe('shop.hprof.holdfast.json');
  const exported = readFileSync(await download.path(), 'utf8');

  const other = await openApp();
  await dropAndWait(other, file);
  await showObject(other, registry);
  await other.page.keyboard.press('s');
  await showObject(other, settings);
  await writeNote(other, 'From Grace');
  await other.drop(temporaryFile('cut.holdfast.json', exported.slice(0, -20)));
  await textOf(other.page.getByRole('alert')).toContain('Nothing was imported');
  await other.drop(temporaryFile('attachment (1).txt', `\uFEFF${exported.replaceAll('\n', '\r\n')}`));
  await textOf(notePane(other)).toContain('From Ada From Grace');
  await showScreen(other, 'Starred');
  await textOf(other.page.getByRole('grid')).toMatch(/Settings .*Registry/);
});

/** A headless browser cannot show the picker, so the file is one in the origin's own file system. */
async function keepFileSaved(app) {
  const { page } = app;
  await page.evaluate(async () => {
    const handle = await (
      await navigator.storage.getDirectory()
    ).getFileHandle('kept.json', { create: true });
    window.showSaveFilePicker = async () => handle;
  });
  const read = () =>
    page.evaluate(async () => {
      const handle = await (await navigator.storage.getDirectory()).getFileHandle('kept.json');
      return (await handle.getFile()).text().catch(() => '');
    });
  const write = (text: string) =>
    page.evaluate(async (text) => {
      const stream = await (
        await (await navigator.storage.getDirectory()).getFileHandle('kept.json')
      ).createWritable();
      await stream.write(text);
      await stream.close();
    }, text);

  await showScreen(app, 'Notes');
  await page.getByRole('button', { name: 'Keep a file saved…' }).click();
  await textOf(page.getByRole('main')).toContain('also saved to kept.json');
  await writeNote(app, 'First');
  await expect.poll(read).toContain('First');
  return { read, write };
}

test('a saved file does not bring back a dump that was forgotten', async () => {
  const { app, page } = await openShop();
  const { read } = await keepFileSaved(app);
  await untilCached(app);
  await page.goto(app.url);
  await page.getByRole('link', { name: 'Storage' }).first().click();
  await page.getByRole('button', { name: /^Forget everything about/ }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Forget everything' }).click();
  await page.getByText(/^Forgot/).waitFor();
  const handles = () =>
    page.evaluate(
      () =>
        new Promise((counted) => {
          indexedDB.open('holdfast-autosave').onsuccess = ({ target }: any) =>
            (target.result.transaction('files').objectStore('files').count().onsuccess = (done) =>
              counted(done.target.result));
        }),
    );
  expect(await handles()).toBe(0);
  expect(await read()).toContain('First');
});

test('the investigation file is kept saved, and what someone else put in it is never overwritten', async () => {
  const { app, page } = await openShop();
  const { read, write } = await keepFileSaved(app);

  const saved = JSON.parse(await read());
  saved.records.push({ ...saved.records[0], id: 'theirs', place: 'overview', text: 'A colleague’s' });
  await write(JSON.stringify(saved));
  await untilCached(app);
  await page.reload();
  await textOf(page.locator('.note-card')).toContain('A colleague’s');
  await writeNote(app, 'Second');
  await expect.poll(read).toMatch(/A colleague’s.*Second/s);

  await write('<<<<<<< a merge conflict');
  await writeNote(app, 'Third');
  await textOf(page.locator('.banners')).toContain('Saving to kept.json is paused');
  expect(await read()).toBe('<<<<<<< a merge conflict');
});
