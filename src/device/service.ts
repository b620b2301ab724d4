import type { DeviceEntry } from './bus';
import type { Capture } from './capture';
import type { Devices } from './devices';
import type { DeviceSurvey } from './processes';

/** What agents may do with devices. Its answers are plain data, so the command can do it for a paired window. */
export interface DeviceService {
  list(): Promise<{ devices: DeviceEntry[]; note?: string }>;
  survey(device: string): Promise<DeviceSurvey>;
  /** `path` is the file's, where it has one. */
  dumpHeap(device: string | undefined, process: string | number): Promise<Capture & { path?: string }>;
}

export const serviceOf = (devices: Devices, signal: AbortSignal): DeviceService => ({
  async list() {
    const all = await devices.bus.list();
    return { devices: all, note: all.length === 0 ? devices.bus.noDevices : undefined };
  },
  survey: async (device) => devices.survey((await devices.choose(device)).serial, { signal }),
  async dumpHeap(device, process) {
    const capture = await devices.dumpHeap((await devices.choose(device)).serial, process, { signal });
    const { file } = capture.picked;
    return { ...capture, path: typeof file === 'string' ? file : undefined };
  },
});
