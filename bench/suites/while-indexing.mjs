// What a person sees while a large dump opens.
import { setTimeout as sleep } from 'node:timers/promises';
import { jvmDump } from '../dumps/jvm-dumps.mjs';
import { inSeconds, pageIn, secondsFor, table, withApp } from '../harness.mjs';

const inMs = (seconds) => `${Math.round(1000 * seconds)} ms`;

export default async function whileIndexing({ seed }) {
  const path = await jvmDump('service', 24, { seed });
  await pageIn(path);
  const { histogram, done, longest } = await withApp((app) => watch(app, path));
  table('While indexing')({
    'Histogram on screen': inSeconds(histogram),
    'Index done': inSeconds(done),
    'Longest main-thread task': longest ? inMs(longest) : 'under 50 ms',
  });

  const report = table('Cancel, until the indexing screen and its workers are gone');
  for (const share of [0.1, 0.3, 0.5, 0.8]) {
    report({ At: `${100 * share}%`, Takes: inMs(await withApp((app) => cancel(app, path, share * done))) });
  }
}

async function watch(app, path) {
  await app.page.evaluate(() => {
    const seen = (window.seen = { longest: 0 });
    addEventListener('drop', () => (seen.start = performance.now()), true);
    const since = () => (performance.now() - seen.start) / 1000;
    new MutationObserver(() => {
      const screen = document.querySelector('.phases')?.parentElement;
      if (screen?.querySelector('table')) seen.histogram ??= since();
      if (!screen && seen.histogram) seen.done ??= since();
    }).observe(document.body, { childList: true, subtree: true });
    new PerformanceObserver((tasks) => {
      for (const { duration } of tasks.getEntries())
        if (!seen.done) seen.longest = Math.max(seen.longest, duration / 1000);
    }).observe({ type: 'longtask' });
  });
  await app.drop(path);
  return (
    await app.page.waitForFunction(() => window.seen.done && window.seen, null, { polling: 200, timeout: 0 })
  ).jsonValue();
}

async function cancel(app, path, afterSeconds) {
  const { page } = app;
  await app.drop(path);
  await sleep(1000 * afterSeconds);
  const gone = page.workers().map((worker) => new Promise((closed) => worker.once('close', closed)));
  const button = await page.getByRole('button', { name: 'Cancel' }).elementHandle();
  return secondsFor(async () => {
    await button.evaluate((element) => element.click());
    await Promise.all([page.locator('.phases').waitFor({ state: 'detached' }), ...gone]);
  });
}
