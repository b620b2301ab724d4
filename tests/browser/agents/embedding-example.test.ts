import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openApp } from '../../support/app';
import { startStaticHost } from '../../support/browser/static-host';
import { PROJECT, SAMPLE, temporaryFile } from '../../support/files';

test('the example page embeds the app from another origin, and drives it', async () => {
  const { page, url } = await openApp({ firstVisit: true });
  const site = await startStaticHost();
  onTestFinished(site.stop);
  site.overrides.set(
    'index.html',
    readFileSync(join(PROJECT, 'docs/examples/embedding.html'), 'utf8').replace('../../dist/', url),
  );
  await page.goto(site.url);

  await page.getByLabel('Heap dump').setInputFiles(SAMPLE);
  const suspect = page.getByRole('listitem').filter({ hasText: 'PriceFeed.listeners' });
  await suspect.getByRole('button', { name: 'Show' }).click();
  await expect.poll(() => page.frames()[1].url()).toMatch(/sample\.hprof\.gz~\w+\/object\/0x/);

  await page.getByLabel('Heap dump').setInputFiles(temporaryFile('notes.hprof', 'not a dump'));
  await expect.poll(() => page.getByRole('status').textContent()).toMatch(/heap dump|HPROF/);
});
