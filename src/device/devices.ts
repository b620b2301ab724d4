import { raceSignal } from '@yume-chan/adb';
import { Refusal } from '../heap/refusal';
import type { CaptureStore } from '../storage/captures';
import { AndroidDevice } from './android-device';
import type { DeviceBus, DeviceEntry } from './bus';
import { type Capture, capture, type CaptureProgress } from './capture';
import { removeLeftovers } from './device-files';
import { POLL_MS } from './dump-writing';
import { UNAUTHORISED } from './problems';
import { chooseProcess, type DeviceSurvey, survey } from './processes';

/** How long a caller that cannot show the person anything waits for them to accept the device's question. */
const ASKING_MS = 5000;

export interface DeviceTask {
  signal: AbortSignal;
  /** The device asks whether to trust this computer. With this, the task waits for the answer until aborted. */
  onAsking?(): void;
}

/** A device takes one USB connection, so the window and the agents share it. */
interface SharedConnection {
  device: Promise<AndroidDevice>;
  asking: Promise<void>;
  users: number;
  stop: AbortController;
  closed: Promise<void>;
}

interface DevicesOptions {
  pollMs?: number;
  onCapture?(capture: Capture): void;
}

/** The Android devices on a bus. The window and the tools both go through this. */
export class Devices<Bus extends DeviceBus = DeviceBus> {
  readonly #connections = new Map<string, SharedConnection>();

  constructor(
    readonly bus: Bus,
    private readonly store: CaptureStore,
    private readonly options: DevicesOptions = {},
  ) {}

  /** The device with this serial number, or without one the only device. */
  async choose(serial: string | undefined): Promise<DeviceEntry> {
    const all = await this.bus.list();
    if (all.length === 0) throw new Refusal(this.bus.noDevices);
    const found = all.filter((entry) => serial === undefined || entry.serial === serial);
    if (found.length === 1) return found[0];
    const problem = serial === undefined ? 'Name a device.' : `There is no one device ${serial}.`;
    throw new Refusal(`${problem} The devices are: ${all.map((entry) => entry.serial).join(', ')}.`);
  }

  survey(serial: string, task: DeviceTask): Promise<DeviceSurvey> {
    return this.#use(serial, task, (device) => survey(device, task.signal));
  }

  /** `wanted` is a process's name or pid. */
  dumpHeap(
    serial: string,
    wanted: string | number,
    task: DeviceTask & { onProgress?(progress: CaptureProgress): void },
  ): Promise<Capture> {
    const { signal, onProgress = () => undefined } = task;
    const { pollMs = POLL_MS, onCapture } = this.options;
    return this.#use(serial, task, async (device) => {
      const { build, processes } = await survey(device, signal);
      // One that does not look dumpable is tried too: the device has the last word.
      const process = chooseProcess(processes, wanted);
      const taken = await capture({ device, build, process, signal, pollMs }, this.store, onProgress);
      onCapture?.(taken);
      return taken;
    });
  }

  /** Stays connected until `signal` aborts, because without "Always allow" a device asks at every connection. */
  hold(serial: string, signal: AbortSignal): void {
    const task = { signal, onAsking: () => undefined };
    // The tasks that share the connection report its failures.
    this.#use(serial, task, ({ lost }) => raceSignal(() => new Promise(() => {}), signal, lost)).catch(
      () => undefined,
    );
  }

  /** Lets go of the device as soon as nobody uses it, so that adb can have it back. */
  async #use<Result>(
    serial: string,
    { signal, onAsking }: DeviceTask,
    work: (device: AndroidDevice) => Promise<Result>,
  ): Promise<Result> {
    signal.throwIfAborted();
    const shared = this.#connect(serial);
    shared.users++;
    const unanswered = new AbortController();
    let waiting = true;
    void shared.asking.then(() => {
      if (!onAsking) setTimeout(() => unanswered.abort(new Refusal(UNAUTHORISED)), ASKING_MS);
      // A question that was answered before this task came is old news.
      else setTimeout(() => waiting && onAsking());
    });
    try {
      const connecting = raceSignal(() => shared.device, signal, unanswered.signal);
      return await work(await connecting.finally(() => (waiting = false)));
    } finally {
      if (--shared.users === 0) shared.stop.abort();
    }
  }

  #connect(serial: string): SharedConnection {
    const earlier = this.#connections.get(serial);
    if (earlier && !earlier.stop.signal.aborted) return earlier;
    const stop = new AbortController();
    const stopped = new Promise((resolve) => stop.signal.addEventListener('abort', resolve));
    let onAsking!: () => void;
    const asking = new Promise<void>((resolve) => (onAsking = resolve));
    const link = Promise.resolve(earlier?.closed).then(() => this.bus.connect(serial, stop.signal, onAsking));
    const device = link.then(async ({ adb }) => {
      const connected = new AndroidDevice(adb);
      connected.lost.addEventListener('abort', () => stop.abort(connected.lost.reason));
      await removeLeftovers(connected, stop.signal);
      return connected;
    });
    device.catch(() => stop.abort());
    const closed = link.then(
      ({ close }) => stopped.then(close),
      () => undefined,
    );
    const shared = { device, asking, users: 0, stop, closed };
    this.#connections.set(serial, shared);
    return shared;
  }
}
