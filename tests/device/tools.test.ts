import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { deviceFunctions } from '../../src/cli/window/device-functions';
import { dumpHeap, listDevices } from '../../src/tools/definitions/devices';
import { listingOf } from '../../src/tools/registry/registry';
import { startAdbServer } from '../support/android/adb-server';
import { throughServer } from '../support/android/devices';
import { Phone } from '../support/android/phone';
import { newHome } from '../support/command';
import { startTools } from '../support/tools';

async function start(...phones: [Phone, ...Phone[]]) {
  const tools = startTools();
  const reach = await throughServer(...phones);
  tools.host.devices = async () => reach.devices;
  return { ...tools, ...reach };
}

test('an agent lists devices and processes, takes a dump, and reads it', async () => {
  const phone = new Phone({ apiLevel: 26 });
  const { call, refusal } = (await start(new Phone({ serial: 'emulator-5554' }), phone)).agent();
  expect((await call('list_devices')).devices).toEqual([
    { device: 'emulator-5554', model: 'Pixel Fake' },
    { device: 'FAKE0001', model: 'Pixel Fake' },
  ]);
  expect(await call('list_devices', { device: 'FAKE0001' })).toMatchObject({
    apiLevel: 26,
    processes: [{ process: 'com.example.shop', pid: 4321 }, { process: 'com.example.shop:sync' }],
    note: expect.stringContaining('not debuggable: 2'),
  });
  expect(await refusal('dump_heap', { process: 4321 })).toContain('emulator-5554, FAKE0001');
  const { heapDump, path, warnings } = await call('dump_heap', {
    device: 'FAKE0001',
    process: 'com.example.shop',
  });
  expect(readFileSync(path).equals(phone.heap)).toBe(true);
  expect(warnings).toEqual([expect.stringContaining('cannot collect garbage')]);
  expect((await call('find_objects', { heapDump, className: 'com.example.shop.Cart' })).total).toBe(1);
});

test('a call that is cancelled leaves no dump, here or on the device', async () => {
  const phone = new Phone({ survivesHangUp: false });
  const { agent, dumps, isReleased } = await start(phone);
  const stop = new AbortController();
  phone.whilePulling = () => void stop.abort();
  expect((await agent().result('dump_heap', { process: 4321 }, stop.signal)).isError).toBe(true);
  await expect.poll(isReleased).toBe(true);
  expect([phone.files.size, dumps.open.value.length]).toEqual([0, 0]);
});

test('with no device, both tools say what to do', async () => {
  const { agent, unplug } = await start(new Phone());
  unplug();
  expect((await agent().call('list_devices')).note).toContain('USB debugging');
  expect(await agent().refusal('dump_heap', { process: 4321 })).toContain('USB debugging');
});

test('a page that embeds Holdfast cannot reach the person’s devices', async () => {
  const phone = new Phone();
  const { refusal } = (await start(phone)).agent({ scope: () => false });
  expect(await refusal('list_devices')).toContain('cannot reach devices');
  expect(await refusal('dump_heap', { process: 4321 })).toContain('cannot reach devices');
  expect(phone.commands).toEqual([]);
});

test('the two definitions take under 1,500 characters', () => {
  expect(JSON.stringify([listDevices, dumpHeap].map(listingOf)).length).toBeLessThan(1500);
});

test('the command takes a dump, exits, and finds it again after its cache is gone', async () => {
  const phone = new Phone();
  const { call, home } = newHome();
  const options = { env: { ANDROID_ADB_SERVER_PORT: (await startAdbServer(phone)).port } };
  const { heapDump, path } = await call('dump_heap', { process: 4321 }, options);
  expect([path, phone.files.size]).toEqual([join(home, 'captures', heapDump), 0]);
  rmSync(join(home, 'cache'), { recursive: true });
  expect((await call('find_objects', { heapDump, text: 'Ada' })).objects[0].text).toBe('Ada');
});

test('a paired window gets no dump but the one that an agent’s running call asks for', async () => {
  const call = { agent: { session: 's' }, tool: 'dump_heap', args: { process: 'com.example.shop' } };
  const { dumpHeap, listDevices } = deviceFunctions(new Map([[1, call]]), undefined);
  const unasked = [
    dumpHeap('s', null, 'com.example.bank'),
    dumpHeap('s', 'another device', 'com.example.shop'),
    dumpHeap('another session', null, 'com.example.shop'),
    listDevices('s'),
  ];
  await Promise.all(unasked.map((asked) => expect(asked).rejects.toThrow('No running call')));
});
