import { expect, test } from 'vitest';
import { chainPane, command, heading, objectPane, openShop, showObject, showScreen, textOf } from './shop';

test('an object is shown between its chain and its fields', async () => {
  const { app, page, sessions, settings, garbage } = await openShop();
  const pane = objectPane(app);
  await showObject(app, sessions[3]);
  await textOf(chainPane(app)).toMatch(/class Main .*Main\.registry Registry .*sessions\["s3"\] Session/);
  await textOf(chainPane(app)).not.toContain('HashMap$Node');
  await page.getByLabel('Show the insides of collections').check();
  await textOf(chainPane(app)).toContain('HashMap$Node.value');
  await textOf(pane.getByRole('group', { name: 'Fields' })).toMatch(
    /id 3 user "user-3".*buffer byte\[10003\]/,
  );
  await textOf(pane.getByRole('group', { name: 'Incoming references' })).toContain('HashMap$Node.value');
  await pane.getByRole('button', { name: 'Outgoing references' }).click();
  await textOf(pane.getByRole('group', { name: 'Outgoing references' })).toContain('Session.buffer');

  await showObject(app, settings);
  await textOf(pane).toMatch(
    /motto "<img src=x onerror=alert\(1\)>".*retries 7 Integer.*seed 4611686018427387905/,
  );
  await pane.getByRole('button', { name: 'Expand orders' }).click();
  await textOf(pane).toContain('[19] "order-19"');

  await showObject(app, garbage);
  await textOf(chainPane(app)).toContain('No GC root reaches this object');
  await command(app, '0x1234');
  await textOf(page.locator('.middle')).toContain('No object is at 0x1234');
  await textOf(page.locator('.panes')).not.toContain('Try again');
});

test('arrays page as values, hex or text, and collections show their contents', async () => {
  const { app, bytes, orders, registry } = await openShop();
  const pane = objectPane(app);
  await showObject(app, bytes);
  await textOf(app.page.locator('.screen-head')).toContain(
    'retains only itself; this is its dominator, Settings',
  );
  await textOf(pane.locator('pre')).toMatch(/^ ?0 48 65 6c 6c 6f 2c 20 68 Hello, h 8 65/);
  await pane.getByRole('button', { name: 'Next page' }).click();
  await textOf(pane.locator('pre')).toMatch(/^128 21 20 48/);
  await pane.getByRole('button', { name: 'Values' }).click();
  await textOf(pane).toContain('[128] 33 [129] 32');
  await pane.getByRole('button', { name: 'Text' }).click();
  await pane.getByLabel('First index').fill('384');
  await app.page.keyboard.press('Enter');
  await textOf(pane.locator('pre')).toBe('heap! ');

  await showObject(app, orders);
  await pane.getByRole('button', { name: 'Next page' }).click();
  await textOf(pane).toMatch(/Elements 45 \[20\] "order-20"/);
  await showObject(app, registry);
  await pane.getByRole('button', { name: 'Expand sessions' }).click();
  await textOf(pane).toMatch(/"s16" → Session/);
});

test('panes resize by dragging and by keys, fold, and stay so after a reload', async () => {
  const { app, page, settings } = await openShop();
  await showObject(app, settings);
  const widthOf = async (pane) => (await pane(app).boundingBox()).width;
  const before = await widthOf(chainPane);
  const edge = (await chainPane(app).getByRole('separator').boundingBox())!;
  await page.mouse.move(edge.x + 2, 400);
  await page.mouse.down();
  await page.mouse.move(edge.x + 62, 400);
  await page.mouse.up();
  await chainPane(app).getByRole('separator').press('ArrowLeft');
  await expect.poll(() => widthOf(chainPane)).toBe(before + 60 - 24);
  await page.getByRole('button', { name: 'Fold the pane: Object' }).click();
  await app.waitForDump('shop.hprof', 'ready');
  await page.reload();
  await heading(app).toBe('Settings');
  expect(await widthOf(chainPane)).toBe(before + 60 - 24);
  expect(await widthOf(objectPane)).toBeLessThan(40);
});

test('each tab keeps its own history, and the browser’s goes through them all', async () => {
  const { app, page, settings, orders } = await openShop();
  const tabs = page.locator('.tab');
  await showObject(app, settings);
  await objectPane(app)
    .getByRole('link', { name: `ArrayList ${orders.hex}` })
    .click({ button: 'middle' });
  await expect.poll(() => tabs.count()).toBe(2);
  await heading(app).toBe('Settings');
  await tabs.last().click();
  await heading(app).toBe('ArrayList');
  await showScreen(app, 'Histogram');
  await tabs.first().click();
  await page.getByRole('button', { name: 'Back in this tab' }).click();
  await heading(app).toBe('Overview');

  for (const title of ['Settings', 'Histogram', 'ArrayList', 'Settings', 'Overview']) {
    await page.goBack();
    await heading(app).toBe(title);
  }
  await page.goForward();
  await heading(app).toBe('Settings');
  await tabs
    .first()
    .getByRole('button', { name: /^Close the tab/ })
    .click();
  await heading(app).toBe('ArrayList');
  await page.getByRole('button', { name: 'Forward in this tab' }).click();
  await heading(app).toBe('Histogram');
  expect(app.context.pages()).toHaveLength(1);
});

test('an investigation takes no mouse', async () => {
  const { app, page, sessions } = await openShop();
  const { keyboard } = page;
  await command(app, 'Session');
  await textOf(page.getByRole('grid')).toContain(sessions[25].hex);
  await keyboard.press('2');
  await keyboard.press('ArrowDown');
  await textOf(objectPane(app)).toContain('"user-25"');
  await keyboard.press('s');
  await keyboard.press('Enter');
  await heading(app).toBe('Session');
  await keyboard.press('n');
  await page.getByRole('textbox').waitFor();
  await keyboard.type('the worst one');
  await keyboard.press('Escape');
  await keyboard.press('1');
  await keyboard.press('Tab');
  await keyboard.press('Enter');
  await heading(app).toBe('class Main');
  await keyboard.press('[');
  await heading(app).toBe('Session');
  await keyboard.press('t');
  await command(app, 'starred');
  await textOf(page.getByRole('grid')).toMatch(new RegExp(`Session ${sessions[25].hex} the worst one`));
  await keyboard.press('w');
  await heading(app).toBe('Session');
  await keyboard.press('?');
  await textOf(page.getByRole('dialog')).toContain('Close this tab W');
  await keyboard.press('Escape');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
});
