// The real `Devices`, over each bus, with a fake phone at the far end and a folder for captures.
import { generateKeyPairSync } from 'node:crypto';
import { UsbBus } from '../../../src/device/browser/usb-bus';
import { Devices } from '../../../src/device/devices';
import { ServerBus } from '../../../src/device/node/server-bus';
import { FolderCaptures } from '../../../src/storage/node/folder-captures';
import { temporaryFolder } from '../files';
import { startAdbServer } from './adb-server';
import type { Phone } from './phone';
import { Cable, fakeUsb } from './usb';

const QUICK = { pollMs: 2 };

export function newKey() {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  return { buffer: new Uint8Array(privateKey.export({ type: 'pkcs8', format: 'der' })), name: 'test@here' };
}

let usualKey;

export function overUsb(phone: Phone, { key = (usualKey ??= newKey()), cable = new Cable(phone) } = {}) {
  const folder = temporaryFolder();
  const usb = fakeUsb((method, argument) => cable.call(method, argument));
  cable.granted = true;
  cable.onEvent = usb.announce;
  const bus = new UsbBus(usb, { generateKey: () => key, iterateKeys: () => [key] });
  return {
    cable,
    folder,
    devices: new Devices(bus, new FolderCaptures(folder), QUICK),
    unplug: () => cable.unplug(),
    plugIn: () => cable.plugIn(),
    isReleased: () => !cable.claimed && cable.daemon.streams.size === 0,
  };
}

export async function throughServer(phone: Phone, ...others: Phone[]) {
  const folder = temporaryFolder();
  const server = await startAdbServer(phone, ...others);
  return {
    server,
    folder,
    devices: new Devices(new ServerBus(server.port), new FolderCaptures(folder), QUICK),
    unplug: () => server.unplug(phone),
    plugIn: () => server.plugIn(phone),
    isReleased: () => server.sockets.size === 0,
  };
}
