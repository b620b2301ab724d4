import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { formatBytes, formatCount } from '../../../src/heap/wording';
import { checkEvents } from '../../chat/conformance';
import { call } from '../../chat/model-server';
import { OLLAMA, startOllama, WITHOUT_OLLAMA } from '../../chat/ollama-server';
import type { App } from '../../support/app';
import { command, heading, shopDump, showObject, showScreen, textOf } from '../window/shop';
import { connect, conversation, openChat, press, replied, send, visuals } from './chatting';

const TOP_TEN = 'Show me the top 10 classes by retained heap as a bar chart';

async function expectTopTen(app: App) {
  const { rows } = await app.call('histogram', { limit: 10 });
  const bars = visuals(app.page)
    .getByRole('figure', { name: /bar chart/ })
    .getByRole('listitem');
  const titles = () =>
    bars.evaluateAll((items) =>
      items.map((item) => [...item.querySelectorAll<HTMLElement>('[title]')].map(({ title }) => title)),
    );
  await expect
    .poll(titles)
    .toEqual(rows.map((row) => [row.className, `Retained: ${formatCount(row.retainedBytes)}`]));
  const widths = await bars
    .locator('.plot-fill')
    .evaluateAll((fills) => fills.map((fill) => fill.getBoundingClientRect().width));
  rows.forEach((row, at) =>
    expect(widths[at] / widths[0]).toBeCloseTo(row.retainedBytes / rows[0].retainedBytes, 1),
  );
  return rows;
}

async function eventsOfRun(page: Page) {
  await press(page, 'Run details');
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download the events')]);
  await page.keyboard.press('Escape');
  return JSON.parse(readFileSync(await download.path(), 'utf8'));
}

test('the top ten are drawn from the dump before the model finishes, proved, and kept', async () => {
  const { app, page, server } = await openChat();
  const [{ retainedBytes, address }] = (await app.call('histogram', { limit: 1 })).rows;
  let finish!: () => void;
  const until = new Promise<void>((resolve) => (finish = resolve));
  const text = `The first retains **${formatBytes(retainedBytes)}** (${address}), not 7.7 GB at 0xbad.\n\n|a|b|\n|-|-|\n|1|2|\n\nFollow-up: And as a pie?`;
  server.script.push(
    call('histogram', { limit: 10 }),
    { text, until },
    {
      calls: [
        ['draw', { as: 'pie' }],
        ['draw', { as: 'line' }],
      ],
    },
    { text: 'A pie.' },
  );
  const document = await page.evaluate(() => performance.timeOrigin);
  await connect(page, server.url);
  await send(page, TOP_TEN);
  await textOf(conversation(page)).toContain('The first retains');
  await expectTopTen(app);
  finish();
  await replied(page, 1);
  expect(await page.evaluate(() => performance.timeOrigin), 'no reload').toBe(document);
  checkEvents(await eventsOfRun(page));

  await textOf(conversation(page).locator('mark')).toBe('7.7 GB unsupported 0xbad unsupported');
  expect(await conversation(page).getByRole('cell').allInnerTexts()).toEqual(['1', '2']);
  await conversation(page)
    .getByRole('link', { name: formatBytes(retainedBytes) })
    .click();
  await textOf(page.getByRole('region', { name: 'Tool call' }).locator('mark').first()).toBe(
    String(retainedBytes),
  );

  await press(page, 'And as a pie?');
  await replied(page, 2);
  await visuals(page)
    .getByRole('figure', { name: /pie chart/ })
    .waitFor();
  await visuals(page)
    .getByRole('figure', { name: /line chart/ })
    .locator('canvas')
    .waitFor();
  expect(server.chats[2].messages[1].content).toBe(TOP_TEN);

  await app.waitForDump('sample.hprof.gz', 'ready');
  await page.reload();
  await conversation(page).getByText(TOP_TEN).click();
  await expectTopTen(app);
  await conversation(page).getByRole('link', { name: address, exact: true }).click();
  await expect.poll(() => page.url()).toContain(`/object/${address}`);
  expect(JSON.stringify((await app.call('agent_log')).sessions)).toContain('coder');
});

test('a real Ollama draws the same chart', async ({ skip }) => {
  skip(!OLLAMA, WITHOUT_OLLAMA);
  const [url, { app, page }] = await Promise.all([startOllama(), openChat()]);
  await connect(page, url, 'toy:latest');
  await page.getByRole('button', { name: TOP_TEN }).click();
  await page.getByRole('button', { name: 'Run details' }).waitFor();
  await expectTopTen(app);
  checkEvents(await eventsOfRun(page));
});

test('any object can be asked about, Stop ends a stream, and hostile text stays text', async () => {
  const { file, settings } = shopDump();
  const { app, page, server } = await openChat([], { file });
  const bait = `${server.url}/bait`;
  const text = `![x](${bait}) <img src="${bait}"> [more](${bait}) ${bait} <b>9 GB</b> [8 GB](overview)`;
  server.script.push(
    call('describe_object', { object: settings.hex }),
    { calls: [['draw', { as: 'markdown', title: `<img src="${bait}">`, text }]] },
    { text: `${text} End`, ending: 'stall' },
  );
  await connect(page, server.url);
  await showObject(app, settings);
  await command(app, 'Ask about this');
  await heading(app).toBe('Chat');
  await textOf(conversation(page)).toMatch(new RegExp(`What is Settings ${settings.hex}.*End`));
  await textOf(visuals(page)).toContain('<img src=x onerror=alert(1)>');

  // A run goes on while the person is elsewhere.
  await showScreen(app, 'Histogram');
  await heading(app).toBe('Histogram');
  await showScreen(app, 'Chat');
  await press(page, 'Stop');
  await textOf(conversation(page)).toContain('Stopped.');
  await expect.poll(() => server.openStreams).toBe(0);
  expect(await page.locator('.chat :is(img, b, a[href*=bait])').count()).toBe(0);
  await textOf(conversation(page).locator('mark')).toBe('9 GB unsupported 8 GB unsupported');
  expect(server.requests.map(({ path }) => path)).not.toContain('/bait');
});
