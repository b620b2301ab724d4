import type { AndroidDevice } from './android-device';

/** The one folder that both `am` and adb may use. */
const FOLDER = '/data/local/tmp';
const OUR_FILE = /^holdfast-(\d+)-[0-9a-f]{8}\.hprof$/gm;
/** A younger file may belong to another Holdfast that shares the adb server. */
const ABANDONED_AFTER_MS = 3_600_000;

/** Files whose work has ended. A connection that breaks during `rm` looks like success, so none is struck off. */
const abandoned = new Set<string>();

export const randomTag = (): string => crypto.randomUUID().slice(0, 8);

/** Lends `work` a path on the device, and removes the file there however the work ends: a heap holds secrets. */
export async function withDeviceFile<Result>(
  device: AndroidDevice,
  signal: AbortSignal,
  work: (path: string) => Promise<Result>,
): Promise<Result> {
  const path = `${FOLDER}/holdfast-${Date.now()}-${randomTag()}.hprof`;
  // After a pulled cable or a closed tab, only the device itself can do it.
  const leave = await device.whenLeft(`rm -f ${path}`, signal);
  try {
    return await work(path);
  } finally {
    abandoned.add(path);
    await remove(device, path).catch(() => undefined);
    leave();
  }
}

/** For the files that even the device missed, as when it restarted. */
export async function removeLeftovers(device: AndroidDevice, signal: AbortSignal): Promise<void> {
  // Into a pipe, `ls` prints one plain name a line.
  const listing = await device.shell(`ls ${FOLDER} | cat`, signal);
  for (const [name, madeAt] of listing.matchAll(OUR_FILE)) {
    const path = `${FOLDER}/${name}`;
    if (abandoned.has(path) || Date.now() - Number(madeAt) > ABANDONED_AFTER_MS) await remove(device, path);
  }
}

const remove = (device: AndroidDevice, path: string) => device.shell(`rm -f ${path}`);
