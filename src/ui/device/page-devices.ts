import { signal } from '@preact/signals';
import type { UsbBus } from '../../device/browser/usb-bus';
import type { Capture } from '../../device/capture';
import type { Devices } from '../../device/devices';

/** Taken in this visit, by the person or an agent, until their notice is dismissed. */
export const freshCaptures = signal<readonly Capture[]>([]);

let devices: Promise<Devices<UsbBus>> | undefined;

/** The page's devices. The ADB libraries load with the first call. */
export const loadDevices = (): Promise<Devices<UsbBus>> =>
  (devices ??= import('../../device/browser/usb-devices').then(({ usbDevices }) =>
    usbDevices((capture) => (freshCaptures.value = [...freshCaptures.value, capture])),
  ));
