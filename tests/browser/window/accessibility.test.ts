import axe from 'axe-core';
import { expect, test } from 'vitest';
import { formatLink } from '../../../src/investigation/link';
import type { Place } from '../../../src/investigation/place';
import { SCREENS } from '../../../src/ui/screens';
import { openApp } from '../../support/app';
import { SAMPLE, temporaryFile } from '../../support/files';
import { heading, textOf, writeNote } from './shop';

test('axe finds no serious problem on any screen, in either theme', async () => {
  const app = await openApp();
  const { page } = app;
  await page.evaluate(axe.source);
  const problems: string[] = [];
  async function check(name: string) {
    await expect.poll(() => page.locator('[aria-busy="true"]').count()).toBe(0);
    for (const colorScheme of ['light', 'dark'] as const) {
      await page.emulateMedia({ colorScheme });
      await page.locator(`html[data-theme=${colorScheme}]`).waitFor();
      // A theme changes nothing but colours.
      const runOnly = colorScheme === 'dark' ? ['color-contrast', 'link-in-text-block'] : undefined;
      const { violations } = await page.evaluate(
        (runOnly) => (window as any).axe.run({ resultTypes: ['violations'], ...(runOnly && { runOnly }) }),
        runOnly,
      );
      for (const { id, impact, nodes } of violations) {
        if (impact === 'serious' || impact === 'critical')
          problems.push(`${name}, ${colorScheme}: ${id} at ${nodes[0].target}: ${nodes[0].failureSummary}`);
      }
    }
  }

  await app.open(SAMPLE);
  const [{ address }] = (await app.call('find_objects', { className: 'shop.Session', exactMatch: true }))
    .objects;
  await app.call('take_note', {
    place: address,
    text: `A \`Session\` at ${address}\n\n- [x] read\n\n|a|\n|-|\n|b|`,
  });
  await writeNote(app, 'See the [histogram](histogram).');

  // A screen that needs a subject gets one here. The rest open as the sidebar opens them.
  const places: Partial<Record<string, Place>> = {
    retention: { kind: 'retention', of: 'byte[]' },
    object: { kind: 'object', address },
  };
  for (const kind of Object.keys(SCREENS)) {
    await page.goto(
      app.url + formatLink({ fileName: 'sample.hprof.gz', place: places[kind] ?? ({ kind } as Place) }),
    );
    await expect.poll(() => page.url()).toMatch(new RegExp(`~\\w+/${kind}`));
    await page.getByRole('heading', { level: 1 }).waitFor();
    if (kind === 'object') await page.getByRole('button', { name: 'Star', exact: true }).click();
    await check(kind);
  }

  await page.keyboard.press('Control+k');
  await page.getByRole('listbox').waitFor();
  await check('the palette');
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Keyboard shortcuts' }).click();
  await check('the shortcuts');
  await page.keyboard.press('Escape');
  await page.getByRole('link', { name: 'Holdfast start page' }).click();
  await page.getByRole('button', { name: /^Open dumps/ }).click();
  await check('the start page, with a menu');
  await page.keyboard.press('Escape');
  await app.drop(temporaryFile('empty.hprof', ''));
  await textOf(page.getByRole('alert')).toContain('did not open');
  await check('a failed open');
  await page.goto(`${app.url}#/empty.hprof/overview`);
  await heading(app).toBe('This link needs empty.hprof');
  await check('a link that needs its file');
  expect(problems).toEqual([]);
});
