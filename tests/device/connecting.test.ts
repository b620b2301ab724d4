import { expect, test } from 'vitest';
import { ServerBus } from '../../src/device/node/server-bus';
import { newKey, overUsb, throughServer } from '../support/android/devices';
import { Phone } from '../support/android/phone';

const task = { signal: new AbortController().signal };

test('a key is offered once, proves itself by signature after that, and is no use to another computer', async () => {
  const phone = new Phone();
  const { devices, cable, isReleased } = overUsb(phone);
  await devices.survey(phone.serial, task);
  expect(cable.daemon).toMatchObject({ questions: 1, signaturesAccepted: 0 });
  await devices.survey(phone.serial, task);
  expect(cable.daemon).toMatchObject({ questions: 1, signaturesAccepted: 1 });
  await expect.poll(isReleased).toBe(true);
  await overUsb(phone, { key: newKey(), cable }).devices.survey(phone.serial, task);
  expect(cable.daemon).toMatchObject({ questions: 2, signaturesAccepted: 1 });
  expect(phone.violations).toEqual([]);
});

test('a device that asks is waited for, and asks once while it is held', async () => {
  const phone = new Phone();
  const { devices, cable, isReleased } = overUsb(phone);
  cable.daemon.acceptsKeys = false;
  const leaving = new AbortController();
  let told = 0;
  const patient = { ...task, onAsking: () => told++ };
  devices.hold(phone.serial, leaving.signal);
  const surveyed = devices.survey(phone.serial, patient);
  await expect.poll(() => [told, cable.daemon.asking]).toEqual([1, 'test@here']);
  expect(phone.commands).toEqual([]);
  cable.daemon.accept({ always: false });
  await surveyed;
  await devices.dumpHeap(phone.serial, 4321, patient);
  expect([told, cable.daemon.questions]).toEqual([1, 1]);
  leaving.abort();
  await expect.poll(isReleased).toBe(true);
});

test('an agent is told of a question that nobody answers, and the device is let go', async () => {
  const phone = new Phone();
  const { devices, cable, isReleased } = overUsb(phone);
  cable.daemon.acceptsKeys = false;
  await expect(devices.survey(phone.serial, task)).rejects.toThrow(/not authorised.*Allow USB debugging/);
  await expect.poll(isReleased).toBe(true);
});

test.each([
  [{ claim: 'NetworkError' }, /Another program holds.*adb kill-server/],
  [{ open: 'SecurityError' }, /denies access.*udev/],
])('a USB device that refuses with %o works once it is free', async (refusals, remedy) => {
  const phone = new Phone();
  const { devices, cable } = overUsb(phone);
  cable.refusals = refusals;
  await expect(devices.survey(phone.serial, task)).rejects.toThrow(remedy);
  cable.refusals = {};
  expect((await devices.survey(phone.serial, task)).build.apiLevel).toBe(35);
});

test('a page that may not use USB', async () => {
  const { devices, cable } = overUsb(new Phone());
  cable.refusals = { list: 'SecurityError' };
  await expect(devices.bus.list()).rejects.toThrow('a tab of its own');
});

test.each([
  ['unauthorized', /not authorised/],
  ['offline', /reconnect offline/],
  ['no permissions (missing udev rules? user is in the plugdev group)', /udev rules/],
])(
  'a device that the adb server calls %s is listed with its remedy, and never queried',
  async (state, remedy) => {
    const phone = new Phone();
    const { devices, server } = await throughServer(phone);
    server.states.set(phone, state);
    expect((await devices.bus.list())[0].problem).toMatch(remedy);
    await expect(devices.survey(phone.serial, task)).rejects.toThrow(remedy);
    expect(phone.commands).toEqual([]);
  },
);

test('an adb server that is killed during a pull', async () => {
  const phone = new Phone();
  const { devices, server } = await throughServer(phone);
  phone.whilePulling = () => void server.dropConnections();
  await expect(devices.dumpHeap(phone.serial, 4321, task)).rejects.toThrow('was lost');
});

test('no adb server, and a port that is no number', async () => {
  const { devices, server } = await throughServer(new Phone());
  server.stop();
  await expect(devices.bus.list()).rejects.toThrow(new RegExp(`port ${server.port}.*adb start-server`));
  expect(() => new ServerBus('none')).toThrow('must be a port number');
});
