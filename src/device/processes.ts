import { Refusal } from '../heap/refusal';
import type { AndroidDevice } from './android-device';

export interface DeviceBuild {
  model: string;
  apiLevel: number;
  fingerprint: string;
  /** A userdebug or eng build, on which any app can be dumped. */
  debuggable: boolean;
}

export interface RunningProcess {
  pid: number;
  /** An app chooses this, so it never goes into a command. */
  name: string;
}

export interface AppProcess extends RunningProcess {
  dumpable: boolean;
  system: boolean;
}

export interface DeviceSurvey {
  build: DeviceBuild;
  /** System apps last. */
  processes: AppProcess[];
}

/** Android 8, where `ps` changed from toolbox's to toybox's. */
const FIRST_API_WITH_PS_OPTIONS = 26;

export async function survey(device: AndroidDevice, signal: AbortSignal): Promise<DeviceSurvey> {
  const build = await readBuild(device, signal);
  const [running, packages, installed, debuggable] = await Promise.all([
    runningProcesses(device, build, signal),
    device.shell('pm list packages', signal).then(packagesIn),
    device.shell('pm list packages -3', signal).then(packagesIn),
    debuggablePids(device, signal),
  ]);
  const packageOf = (name: string) => name.split(':')[0];
  const processes = running
    // An app can give a process any name, and then only the debugger's list shows that it runs Java.
    .filter(({ pid, name }) => packages.has(packageOf(name)) || debuggable.has(pid))
    .map(({ pid, name }) => ({
      pid,
      name,
      dumpable: build.debuggable || debuggable.has(pid),
      system: packages.has(packageOf(name)) ? !installed.has(packageOf(name)) : build.debuggable,
    }))
    .sort((a, b) => Number(a.system) - Number(b.system) || a.name.localeCompare(b.name) || a.pid - b.pid);
  return { build, processes };
}

async function readBuild(device: AndroidDevice, signal: AbortSignal): Promise<DeviceBuild> {
  const lines = (await device.shell('getprop', signal)).matchAll(/^\[(.+?)\]: \[(.*)\]$/gm);
  const properties = new Map(Array.from(lines, ([, key, value]) => [key, value]));
  const apiLevel = Number(properties.get('ro.build.version.sdk'));
  if (!(apiLevel > 0))
    throw new Refusal('The device reports no Android version. Wait until it has started, and try again.');
  return {
    model: properties.get('ro.product.model') ?? '',
    apiLevel,
    fingerprint: properties.get('ro.build.fingerprint') ?? '',
    debuggable: properties.get('ro.debuggable') === '1',
  };
}

export async function runningProcesses(
  device: AndroidDevice,
  { apiLevel }: DeviceBuild,
  signal: AbortSignal,
): Promise<RunningProcess[]> {
  // The old columns are USER PID PPID VSIZE RSS WCHAN PC, an unnamed state, and NAME. WCHAN can be blank.
  const [command, row] =
    apiLevel >= FIRST_API_WITH_PS_OPTIONS
      ? ['ps -A -o PID,NAME', /^ *(\d+) +(.*\S)/gm]
      : ['ps', /^\S+ +(\d+) .*? [A-Za-z] (.*\S)/gm];
  const rows = (await device.shell(command, signal)).matchAll(row);
  return Array.from(rows, ([, pid, name]) => ({ pid: Number(pid), name }));
}

const packagesIn = (listing: string) => new Set(listing.match(/(?<=^package:).+/gm));

/** The service sends a length in four hex digits and a list of pids, now and after every change. */
async function debuggablePids(device: AndroidDevice, signal: AbortSignal): Promise<Set<number>> {
  const endOf = (text: string) => 4 + parseInt(text.slice(0, 4), 16);
  const text = await device.read('track-jdwp', { signal, isEnough: (text) => text.length >= endOf(text) });
  return new Set(text.slice(4, endOf(text)).match(/\d+/g)?.map(Number));
}

/** `wanted` is a whole name or a pid. */
export function chooseProcess(processes: AppProcess[], wanted: string | number): AppProcess {
  const found = processes.filter(({ pid, name }) => name === wanted || String(pid) === String(wanted));
  if (found.length === 1) return found[0];
  if (found.length > 1) {
    const pids = found.map(({ pid }) => pid).join(', ');
    throw new Refusal(`${found.length} processes are called ${wanted}. Give the pid of one: ${pids}.`);
  }
  throw new Refusal(
    `No app process ${JSON.stringify(wanted)} is running on the device. Start the app, and list the processes again.`,
  );
}
