// Whether the maps and lists keep up with the screen on a large dump.
import { basename } from 'node:path';
import { jvmDump } from '../dumps/jvm-dumps.mjs';
import { inSeconds, openAndAsk, ratio, secondsFor, table, withApp } from '../harness.mjs';

const FRAMES = 60;

export default async function maps({ seed }) {
  const path = await jvmDump('service', 24, { seed });
  await withApp(async (app) => {
    const { page } = app;
    const open = await openAndAsk(app, path);
    await app.waitForDump(basename(path), 'ready');
    const idle = await frameRate(page, 'body', 'nothing');
    const rate = async (selector, action) => {
      const frames = await frameRate(page, selector, action);
      return `${Math.round(frames)} (${ratio(frames, idle)} idle)`;
    };

    const reportRates = table('Frames a second');
    for (const view of ['treemap', 'rings', 'flame']) {
      await app.call('show', { place: `map?view=${view}` });
      await page.locator(`.map [aria-busy=false] .chart[aria-label^=${view} i][data-blocks]`).waitFor();
      reportRates({
        View: view,
        Pointing: await rate('.chart', 'point'),
        Resizing: await rate('.chart', 'resize'),
      });
    }
    await app.call('show', { place: 'objects' });
    await page.locator('.vtable-body a').first().waitFor();
    table('Frames a second in the object list')({ Scrolling: await rate('.vtable-scroller', 'scroll') });

    const reportTime = table('Answers');
    const time = async (What, work) => {
      const seconds = await secondsFor(work);
      reportTime({ What, Takes: inSeconds(seconds), 'Of the open': ratio(seconds, open) });
    };
    await time('Jumping to the last object', async () => {
      await page.getByRole('grid', { name: 'Objects' }).press('End');
      await page.locator('.vtable-row.active a').waitFor();
    });
    await app.call('close_heap_dump');
    await app.call('open_heap_dump', { path: basename(path) });
    await time('`dominator_tree` at depth 2, after reopening', () =>
      app.call('dominator_tree', { maxDepth: 2 }),
    );
  });
}

/** Does something to an element in every frame. */
function frameRate(page, selector, action) {
  return page.locator(selector).evaluate(
    async (element, [action, frames]) => {
      const { left, top, width, height } = element.getBoundingClientRect();
      const act = {
        nothing: () => {},
        scroll: () => (element.scrollTop += 100),
        resize: (frame) => (element.style.marginRight = `${frames - frame}px`),
        point(frame) {
          const clientX = left + width * (0.5 + 0.25 * Math.cos(frame / 7));
          const clientY = top + height * (0.35 + 0.3 * Math.sin(frame / 5));
          element.dispatchEvent(new PointerEvent('pointermove', { clientX, clientY }));
        },
      }[action];
      const start = await new Promise(requestAnimationFrame);
      let now = start;
      for (let frame = 1; frame <= frames; frame++) {
        act(frame);
        now = await new Promise(requestAnimationFrame);
      }
      return (1000 * frames) / (now - start);
    },
    [action, FRAMES],
  );
}
