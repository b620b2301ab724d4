import {
  Adb,
  AdbDaemonTransport,
  AdbPublicKeyAuthenticator,
  AdbSignatureAuthenticator,
  raceSignal,
  type AdbAuthenticator,
  type AdbCredentialStore,
} from '@yume-chan/adb';
import { AdbDaemonWebUsbDevice, AdbDaemonWebUsbDeviceManager } from '@yume-chan/adb-daemon-webusb';
import { isRefusal, Refusal } from '../../heap/refusal';
import type { DeviceBus, DeviceEntry, DeviceLink } from '../bus';
import { ACCESS_DENIED, HELD, LOST, SILENT, USB_BLOCKED } from '../problems';

/** Until the device either accepts the key or starts to ask about it. */
const HANDSHAKE_MS = 20_000;
const GOODBYE_MS = 2000;

/** Speaks to a device's adb daemon itself, so nothing has to be installed. */
export class UsbBus implements DeviceBus {
  readonly noDevices =
    'No device has been connected to this page. Plug one in with USB debugging on, then click “Take heap dump…” and “Connect a device…” in the window: a browser lets only the person do that.';
  readonly #manager: AdbDaemonWebUsbDeviceManager;

  constructor(
    private readonly usb: USB,
    private readonly keys: AdbCredentialStore,
  ) {
    this.#manager = new AdbDaemonWebUsbDeviceManager(usb);
  }

  /** Those that are plugged in, and that the person has let this origin use. */
  async list(): Promise<DeviceEntry[]> {
    return (await this.#manager.getDevices().catch(explainBlocked)).map(entryOf);
  }

  /** Call from a click: it shows the browser's chooser. Undefined if the person chooses none. */
  async request(): Promise<DeviceEntry | undefined> {
    const device = await this.#manager.requestDevice().catch(explainBlocked);
    return device && entryOf(device);
  }

  /** Calls `onChange` whenever a device comes or goes, until the function that this returns is called. */
  watch(onChange: () => void): () => void {
    const events = ['connect', 'disconnect'];
    for (const event of events) this.usb.addEventListener(event, onChange);
    return () => events.forEach((event) => this.usb.removeEventListener(event, onChange));
  }

  async connect(serial: string, signal: AbortSignal, onAsking: () => void): Promise<DeviceLink> {
    const device = (await this.#manager.getDevices()).find((one) => one.serial === serial);
    if (!device) throw new Refusal('The device is not plugged in. Check the cable, and try again.');
    // This ends every transfer too. It fails for a device that has gone, which needs no closing.
    const release = () => device.raw.close().catch(() => undefined);
    const silence = new AbortController();
    const timer = setTimeout(() => silence.abort(new Refusal(SILENT)), HANDSHAKE_MS);
    const offerKey: AdbAuthenticator = async function* (keys, nextRequest) {
      clearTimeout(timer);
      onAsking();
      yield* AdbPublicKeyAuthenticator(keys, nextRequest);
    };
    try {
      const options = {
        serial,
        connection: await device.connect(),
        credentialStore: this.keys,
        authenticators: [AdbSignatureAuthenticator, offerKey],
      };
      const adb = new Adb(
        await raceSignal(() => AdbDaemonTransport.authenticate(options), signal, silence.signal),
      );
      // The device keeps a stream open until it is told, which it cannot be once it has gone.
      const tellDevice = () => raceSignal(() => adb.close(), AbortSignal.timeout(GOODBYE_MS));
      return { adb, close: () => tellDevice().then(release, release) };
    } catch (cause) {
      await release();
      if (isRefusal(cause) || signal.aborted) throw cause;
      if (cause instanceof AdbDaemonWebUsbDevice.DeviceBusyError) throw new Refusal(HELD, { cause });
      throw new Refusal((cause as Error).name === 'SecurityError' ? ACCESS_DENIED : LOST, { cause });
    } finally {
      clearTimeout(timer);
    }
  }
}

const entryOf = ({ serial, name }: AdbDaemonWebUsbDevice): DeviceEntry => ({ serial, model: name });

function explainBlocked(cause: Error): never {
  throw cause.name === 'SecurityError' ? new Refusal(USB_BLOCKED, { cause }) : cause;
}
