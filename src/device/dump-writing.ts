import { raceSignal } from '@yume-chan/adb';
import { Refusal } from '../heap/refusal';
import type { AndroidDevice } from './android-device';
import { neverFinished, notDebuggable, processEnded } from './problems';
import { type DeviceBuild, type RunningProcess, runningProcesses } from './processes';

export const POLL_MS = 500;
/** In a row, with no growth. A large heap may take longer than this in all. */
const MOST_IDLE_POLLS = 120;
/** How often a file that does not grow is a reason to check that its process lives. */
const IDLE_POLLS_PER_CHECK = 4;

const FIRST_API_THAT_COLLECTS = 27;
const FIRST_API_WITH_BITMAPS = 35;

/** `am` reports failures in its output, and often exits with 0 all the same. */
const FAILURE =
  /^(Error\b|HEAP DUMP FAILED|Exception occurred|Security exception|[\w.$]+(Exception|Error)\b)/m;

export const collectsFirst = ({ apiLevel }: DeviceBuild): boolean => apiLevel >= FIRST_API_THAT_COLLECTS;

function flagsFor(build: DeviceBuild): string[] {
  if (build.apiLevel >= FIRST_API_WITH_BITMAPS) return ['-g', '-b', 'png'];
  return collectsFirst(build) ? ['-g'] : [];
}

export interface DumpOrder {
  device: AndroidDevice;
  build: DeviceBuild;
  process: RunningProcess;
  path: string;
  signal: AbortSignal;
  pollMs: number;
}

/**
 * Has the process write its heap to `path`, and yields the file's size whenever it seems finished. Going on means
 * that it was not. Old versions of `am` return at once, and new ones wait for ever if the process dies, so the file
 * and the process are watched all along.
 */
export async function* settledSizes(
  { device, build, process, path, signal, pollMs }: DumpOrder,
  onGrowth: (bytes: number) => void,
): AsyncGenerator<number, never> {
  const stop = new AbortController();
  const command = ['am', 'dumpheap', ...flagsFor(build), process.pid, path].join(' ');
  let returned = false;
  device
    .read(`shell:${command}`, { signal: stop.signal, patient: true })
    .then((output) => checkOutput(output, process))
    .then(
      () => (returned = true),
      (error: unknown) => stop.abort(error),
    );
  try {
    for (let size = 0, offered = 0, idlePolls = 0; idlePolls < MOST_IDLE_POLLS;) {
      await raceSignal(() => new Promise((resume) => setTimeout(resume, pollMs)), signal, stop.signal);
      const [before, wasReturned] = [size, returned];
      size = await device.sizeOf(path, signal);
      idlePolls = size === before ? idlePolls + 1 : 0;
      if (idlePolls === 0) onGrowth(size);
      else if (wasReturned && size > offered) yield (offered = size);
      else if (idlePolls % IDLE_POLLS_PER_CHECK === 0) {
        const running = await runningProcesses(device, build, signal);
        device.lost.throwIfAborted();
        if (!running.some(({ pid }) => pid === process.pid)) throw new Refusal(processEnded(process.name));
      }
    }
    throw new Refusal(neverFinished(process.name));
  } finally {
    stop.abort();
  }
}

function checkOutput(output: string, { name }: RunningProcess): void {
  if (!FAILURE.test(output)) return;
  if (/not debuggable/i.test(output)) throw new Refusal(notDebuggable(name));
  if (/Unknown process/.test(output)) throw new Refusal(processEnded(name));
  const lines = output.slice(output.search(FAILURE)).split('\n');
  const said = lines.filter((line) => /^\S/.test(line)).slice(0, 2);
  throw new Refusal(`Android could not dump ${name}. It said: ${said.join(' ')}`);
}
