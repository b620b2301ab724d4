import { AdbServerClient, raceSignal } from '@yume-chan/adb';
import { AdbServerNodeTcpConnector } from '@yume-chan/adb-server-node-tcp';
import { Refusal } from '../../heap/refusal';
import type { DeviceBus, DeviceEntry, DeviceLink } from '../bus';
import { LOST, NO_PERMISSION, OFFLINE, UNAUTHORISED } from '../problems';

const DEFAULT_PORT = 5037;
/** The server answers from memory. Whatever is slower is some other program. */
const PATIENCE_MS = 10_000;

/** By the first word of the state that `adb devices` shows. A device in recovery runs no apps, and is left out. */
const PROBLEM_BY_STATE: Record<string, string | undefined> = {
  device: undefined,
  unauthorized: UNAUTHORISED,
  authorizing: UNAUTHORISED,
  offline: OFFLINE,
  connecting: OFFLINE,
  no: NO_PERMISSION,
};

/** Goes through this machine's adb server, which holds the devices and the key, and reaches emulators too. */
export class ServerBus implements DeviceBus {
  readonly noDevices =
    'The adb server knows no device. Plug one in with USB debugging on, or start an emulator. A browser tab that is using a device keeps it from adb.';
  readonly #port: number;
  readonly #client: AdbServerClient;

  constructor(port: string | undefined) {
    this.#port = port ? Number(port) : DEFAULT_PORT;
    if (!Number.isInteger(this.#port) || this.#port < 1 || this.#port > 65_535)
      throw new Refusal(`ANDROID_ADB_SERVER_PORT must be a port number, not "${port}".`);
    this.#client = new AdbServerClient(
      new AdbServerNodeTcpConnector({ host: '127.0.0.1', port: this.#port }),
    );
  }

  async list(): Promise<DeviceEntry[]> {
    return (await this.#devices()).map(({ serial, model, state }) => ({
      serial,
      model: model?.replaceAll('_', ' '),
      problem: PROBLEM_BY_STATE[state],
    }));
  }

  async connect(serial: string): Promise<DeviceLink> {
    const device = (await this.#devices()).find((one) => one.serial === serial);
    const problem = device ? PROBLEM_BY_STATE[device.state] : LOST;
    if (!device || problem) throw new Refusal(problem);
    const adb = await patiently(() => this.#client.createAdb(device)).catch((cause: unknown) => {
      throw new Refusal(LOST, { cause });
    });
    return { adb, close: () => adb.close().catch(() => undefined) };
  }

  #devices(): Promise<AdbServerClient.Device[]> {
    const states = Object.keys(PROBLEM_BY_STATE) as AdbServerClient.ConnectionState[];
    return patiently(() => this.#client.getDevices(states)).catch((cause: Error) => {
      throw new Refusal(
        `No adb server answers on port ${this.#port} (${cause.message}). Run “adb start-server”, from Android’s platform tools, or set ANDROID_ADB_SERVER_PORT to its port.`,
        { cause },
      );
    });
  }
}

const patiently = <Result>(ask: () => Promise<Result>) => raceSignal(ask, AbortSignal.timeout(PATIENCE_MS));
