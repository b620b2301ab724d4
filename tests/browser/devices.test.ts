import { readFileSync } from 'node:fs';
import axe from 'axe-core';
import { expect, test } from 'vitest';
import { startAdbServer } from '../support/android/adb-server';
import { Phone } from '../support/android/phone';
import { plugInto } from '../support/android/usb';
import { type App, openApp } from '../support/app';
import { newHome } from '../support/command';
import { command, textOf } from './window/shop';

const button = ({ page }: App, name: string | RegExp) => page.getByRole('button', { name, exact: true });
const dialog = ({ page }: App) => page.getByRole('dialog');
const openDumps = async (app: App) => (await app.call('open_heap_dumps')).dumps.map((one) => one.heapDump);

/** Every file in the captures folder, finished or not. */
const stored = ({ page }: App) =>
  page.evaluate(async () => {
    const folder = await (
      await navigator.storage.getDirectory()
    ).getDirectoryHandle('captures', { create: true });
    return (await Array.fromAsync(folder.keys())).sort();
  });

async function start(options: Partial<Phone> = {}) {
  const app = await openApp({ firstVisit: true });
  const phone = new Phone(options);
  return { app, page: app.page, phone, cable: await plugInto(app, phone) };
}

async function connect(app: App) {
  await button(app, 'Take heap dump…').click();
  await button(app, 'Connect a device…').click();
}

async function dumpShop(app: App) {
  await button(app, 'com.example.shop 4321').click();
  await dialog(app).waitFor({ state: 'detached' });
  await app.page.locator('.headline-main').waitFor();
  return (await openDumps(app)).at(-1);
}

async function expectAccessible({ page }: App) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => (window as any).axe.run({ resultTypes: ['violations'] }));
  expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([]);
}

test('from the button to an open dump, with each API level’s flags', async () => {
  const { app, page, phone, cable } = await start();
  const scripts = () =>
    page.evaluate(() =>
      performance
        .getEntriesByType('resource')
        .map(({ name }) => name)
        .join(),
    );
  expect(await scripts()).not.toContain('usb-devices');
  for (const [apiLevel, flags] of [
    [23, ''],
    [26, ''],
    [27, '-g '],
    [34, '-g '],
    [35, '-g -b png '],
  ] as const) {
    phone.apiLevel = apiLevel;
    await connect(app);
    const name = await dumpShop(app);
    expect(phone.commands.findLast((one) => one.startsWith('am'))).toContain(`dumpheap ${flags}4321 /data/`);
    expect(name).toMatch(/^com\.example\.shop-4321-\w{8}\.hprof$/);
    expect((await app.call('find_objects', { className: 'com.example.shop.Cart' })).total).toBe(1);
    expect(await page.getByText('cannot collect garbage').count()).toBe(flags ? 0 : 1);
    expect(phone.files.size).toBe(0);
    await expect.poll(() => cable.claimed).toBe(false);
    await app.call('close_heap_dump');
  }
  expect(await scripts()).toContain('usb-devices');
  expect(cable.daemon).toMatchObject({ questions: 1, signaturesAccepted: 4 });
  expect(phone.violations).toEqual([]);
});

test('a dump outlives the cache and the browser, is saved as a file, and goes only when it is deleted', async () => {
  const { app, phone } = await start();
  await connect(app);
  const name = await dumpShop(app);
  async function saved(click: () => Promise<void>) {
    const [download] = await Promise.all([app.page.waitForEvent('download'), click()]);
    return download.suggestedFilename() === name && readFileSync(await download.path()).equals(phone.heap);
  }
  expect(await saved(() => button(app, 'Save as a file').click())).toBe(true);
  expect(await saved(() => command(app, 'Save a dump taken'))).toBe(true);
  await app.waitForDump(name, 'ready');

  await app.restart();
  const showStorage = async () => {
    await app.page.getByRole('link', { name: 'Holdfast start page' }).click();
    await app.page.getByRole('link', { name: 'Storage' }).click();
  };
  await showStorage();
  await button(app, `Forget the index of ${name}`).click();
  await button(app, 'Forget index').click();
  await app.page.getByText(/^Freed/).waitFor();
  await app.page.getByRole('link', { name: 'Holdfast start page' }).click();
  await textOf(button(app, new RegExp(`^${name}`))).not.toContain('needs its file');
  await button(app, new RegExp(`^${name}`)).click();
  await app.waitForDump(name, 'ready');
  expect((await app.call('find_objects', { text: 'Ada' })).objects[0].text).toBe('Ada');

  await showStorage();
  await button(app, `Forget everything about ${name}`).click();
  await button(app, 'Forget everything').click();
  await app.page.getByText(/^Forgot/).waitFor();
  expect(await saved(() => button(app, `Save as a file: ${name}`).click())).toBe(true);
  await expectAccessible(app);
  await button(app, `Open ${name}`).click();
  await app.waitForDump(name, 'ready');

  await showStorage();
  await button(app, `Delete ${name}`).click();
  await textOf(dialog(app)).toContain('the only copy');
  await button(app, 'Cancel').click();
  expect(await stored(app)).toEqual([name]);
  await button(app, `Delete ${name}`).click();
  await button(app, 'Delete the dump').click();
  await expect.poll(() => stored(app)).toEqual([]);
  expect(await openDumps(app)).toEqual([]);
});

test('each failure is explained with its remedy, and leaves nothing behind', async () => {
  const { app, page, phone, cable } = await start();
  const alert = textOf(dialog(app).getByRole('alert'));
  async function expectNothingLeft() {
    await expect.poll(async () => [...phone.files.keys(), ...(await stored(app))]).toEqual([]);
    expect(await openDumps(app)).toEqual([]);
  }

  cable.refusals = { claim: 'NetworkError' };
  await connect(app);
  await alert.toMatch(/Another program holds the device.*adb kill-server/);

  cable.refusals = {};
  cable.daemon.acceptsKeys = false;
  await button(app, 'Try again').click();
  await textOf(dialog(app)).toMatch(/has not authorised this computer.*Allow USB debugging/);
  await expect.poll(() => cable.daemon.asking).toMatch(/^Holdfast@/);
  cable.daemon.accept({ always: true });

  await dialog(app).getByText('Not debuggable: 2').click();
  await button(app, 'com.example.bank 5000').click();
  await alert.toMatch(/com.example.bank is not debuggable.*debug build/);
  await expectAccessible(app);
  await expectNothingLeft();

  phone.whilePulling = () => void cable.unplug();
  await button(app, 'com.example.shop 4321').click();
  await alert.toMatch(/connection to the device was lost.*plug it in again/);
  await expectNothingLeft();

  cable.plugIn();
  phone.whilePulling = () => new Promise(() => {});
  phone.survivesHangUp = false;
  await button(app, 'com.example.shop 4321').click();
  await textOf(dialog(app)).toMatch(/Copying the dump… 131 kB of 30\d kB/);
  await button(app, 'Cancel').click();
  await expectNothingLeft();

  // A tab that closes during a pull gets no chance to tidy up.
  await button(app, 'com.example.shop 4321').click();
  await textOf(dialog(app)).toContain('131 kB of');
  expect(await stored(app)).not.toEqual([]);
  await page.reload();
  await page.getByRole('link', { name: 'Storage' }).click();
  await expect.poll(() => stored(app)).toEqual([]);
  expect(await page.getByText('Taken from devices').count()).toBe(0);
  expect(phone.violations).toEqual([]);
});

test('an agent uses a device once the person has connected it', async () => {
  const { app, page, phone } = await start();
  expect((await app.call('list_devices')).note).toContain('Connect a device…');
  await connect(app);
  await button(app, 'com.example.shop 4321').waitFor();
  await page.keyboard.press('Escape');
  expect((await app.call('list_devices')).devices).toEqual([{ device: phone.serial, model: phone.model }]);
  const { heapDump } = await app.call('dump_heap', {
    device: phone.serial,
    process: 'com.example.shop:sync',
  });
  expect(await stored(app)).toEqual([heapDump]);
  await button(app, 'Save as a file').waitFor();
});

test('a browser without WebUSB', async () => {
  const app = await openApp({ firstVisit: true });
  await app.page.evaluate(() => delete (Navigator.prototype as any).usb);
  await button(app, 'Take heap dump…').click();
  await textOf(dialog(app).getByRole('alert')).toMatch(/no WebUSB.*Chrome or Edge.*with adb/);
  expect(await app.refusal('list_devices')).toContain('no WebUSB');
});

test('the command’s agent goes through the adb server, and its dump opens in the paired window', async () => {
  const app = await openApp({ firstVisit: true });
  const phone = new Phone({ serial: 'emulator-5554', survivesHangUp: false });
  const { port } = await startAdbServer(phone);
  const { mcp, link } = newHome();
  const agent = await mcp([], { env: { ANDROID_ADB_SERVER_PORT: port } });
  const [{ devices }] = await Promise.all([
    agent.call('list_devices'),
    link().then((url) => app.page.goto(url)),
  ]);
  expect(devices).toMatchObject([{ device: 'emulator-5554' }]);
  expect((await agent.call('list_devices', { device: 'emulator-5554' })).total).toBe(2);
  expect(await agent.refusal('dump_heap', { process: 5000 })).toContain('not debuggable');
  const { heapDump, path } = await agent.call('dump_heap', { process: 'com.example.shop' });
  expect(readFileSync(path).equals(phone.heap)).toBe(true);
  expect(await openDumps(app)).toEqual([heapDump]);

  const stop = new AbortController();
  phone.whilePulling = () => new Promise(() => stop.abort());
  await expect(agent.result('dump_heap', { process: 4321 }, { signal: stop.signal })).rejects.toThrow();
  await expect.poll(() => phone.files.size).toBe(0);
});
