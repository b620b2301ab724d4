import { renameSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { dumpHolding } from '../../support/small-dumps';
import { openApp } from '../../support/app';
import { temporaryFile } from '../../support/files';
import { bytes, dropAgain, expectNothingLost, investigate, NAME, textIn } from './investigated';

const FATES = {
  deleted: (file) => rmSync(file),
  moved: (file) => renameSync(file, `${file}.old`),
  cut: (file) => truncateSync(file, 2000),
  'replaced by one of its size': (file) =>
    writeFileSync(file, dumpHolding('other text', 1 << 20, { takenAt: 1 }).bytes),
};

test.each(Object.keys(FATES))(
  'a file that is %s leaves the index, now and on the next visit',
  async (fate) => {
    const app = await openApp();
    const file = await investigate(app);
    FATES[fate](file);
    // The pages that were read before may still answer, with the old text.
    const { isError, content } = await app.result('find_objects', { text: ' text' });
    expect(content[0].text).toMatch(isError ? /Allow access/ : /first text/);
    await expectNothingLost(app);

    await app.page.goto(app.url);
    await app.page.reload();
    expect(await app.call('open_heap_dump', { path: NAME })).toMatchObject({ fromCache: true });
    await expectNothingLost(app);
    expect(await app.refusal('find_objects', { text: ' text' })).toMatch(/Allow access/);

    await dropAgain(app, temporaryFile(NAME, bytes));
    await expectNothingLost(app);
  },
);

test('when permission is denied the index goes on, and the file can still be picked', async () => {
  const app = await openApp();
  const file = await investigate(app);
  await app.restart();
  // The browser's own prompts cannot be driven, so these stand in for a person who answers no, then picks.
  await app.page.evaluate(() => {
    FileSystemHandle.prototype.requestPermission = async () => 'denied';
    delete window.showOpenFilePicker;
  });
  await app.call('open_heap_dump', { path: NAME });
  await app.call('show', { place: 'overview' });
  await app.refusal('find_objects', { text: ' text' });
  const choosing = app.page.waitForEvent('filechooser');
  await app.page.getByRole('button', { name: 'Allow access' }).first().click();
  const chooser = await choosing;
  await expectNothingLost(app);
  await chooser.setFiles(file);
  await expect.poll(() => textIn(app)).toBe('first text');
  await expectNothingLost(app);
});
