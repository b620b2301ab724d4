import type { Adb } from '@yume-chan/adb';

export interface DeviceEntry {
  serial: string;
  model?: string;
  /** Why it cannot be used, with the remedy, if that is known without connecting. */
  problem?: string;
}

export interface DeviceLink {
  adb: Adb;
  /** Lets other programs have the device. Never rejects. */
  close(): Promise<void>;
}

/** A way to reach Android devices: WebUSB, or the adb server. It refuses with the cause and its remedy. */
export interface DeviceBus {
  /** What to do when `list` is empty. */
  readonly noDevices: string;
  list(): Promise<DeviceEntry[]>;
  /** `onAsking` is called if the device starts to ask its owner whether to trust this computer. */
  connect(serial: string, signal: AbortSignal, onAsking: () => void): Promise<DeviceLink>;
}
