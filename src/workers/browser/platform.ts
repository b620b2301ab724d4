import { wrap } from 'comlink';
import type { Inflating } from '../../bytes/archives/inflater';
import { openBrowserFile } from '../../bytes/sources/browser-source';
import type { Lane } from '../../index/machine/kernel-lane';
import { MOST_INFLATERS, MOST_LANES, type WorkerPlatform } from '../../session/worker-platform';
import { browserCache } from '../../storage/browser/cache';

const coresUpTo = (most: number) => Math.min(navigator.hardwareConcurrency, most);

function watched(worker: Worker): Worker {
  // A call to a dead helper would never return, so the whole dump fails instead.
  worker.onerror = (event) => reportError(new Error(event.message || 'a script did not load'));
  return worker;
}

export const browserPlatform: WorkerPlatform = {
  cache: browserCache,
  // Chromium rounds to the nearest power of two, and other browsers do not tell.
  deviceBytes: 1.5 * 2 ** 30 * ((navigator as { deviceMemory?: number }).deviceMemory ?? Infinity),
  openFile: openBrowserFile,
  startLanes() {
    // Lanes start all at once, which can hang Firefox: see below. It is isolated only if the host sends COOP and COEP.
    if (!crossOriginIsolated || navigator.userAgent.includes('Firefox')) return [];
    const start = () => new Worker(new URL('./lane.ts', import.meta.url), { type: 'module', name: 'lane' });
    return Array.from({ length: coresUpTo(MOST_LANES) }, () => wrap<Lane>(watched(start())));
  },
  async startInflaters() {
    const start = () =>
      new Worker(new URL('./inflater.ts', import.meta.url), { type: 'module', name: 'inflater' });
    const workers: Worker[] = [];
    const inflaters: Inflating[] = [];
    while (workers.length < coresUpTo(MOST_INFLATERS)) {
      const worker = watched(start());
      const inflater = wrap<Inflating>(worker);
      workers.push(worker);
      inflaters.push(inflater);
      // In Firefox, a worker can hang for ever in `new Worker` while another of its own is starting.
      await inflater.inflateMembers(new Uint8Array(), []);
    }
    return { inflaters, stop: () => workers.forEach((worker) => worker.terminate()) };
  },
};
