import AdbWebCredentialStore from '@yume-chan/adb-credential-web';
import { Refusal } from '../../heap/refusal';
import { browserCaptures } from '../../storage/browser/captures';
import type { Capture } from '../capture';
import { Devices } from '../devices';
import { NO_WEBUSB } from '../problems';
import { UsbBus } from './usb-bus';

export function usbDevices(onCapture: (capture: Capture) => void): Devices<UsbBus> {
  if (!navigator.usb) throw new Refusal(NO_WEBUSB);
  const bus = new UsbBus(navigator.usb, new AdbWebCredentialStore('Holdfast'));
  return new Devices(bus, browserCaptures, { onCapture });
}
