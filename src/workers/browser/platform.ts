import { wrap } from 'comlink';
import type { Inflating } from '../../bytes/archives/inflater';
import { openBrowserFile } from '../../bytes/sources/browser-source';
import type { Lane } from '../../index/machine/kernel-lane';
import { MOST_INFLATERS, MOST_LANES, type WorkerPlatform } from '../../session/worker-platform';
import { browserCache } from '../../storage/browser/cache';

const forEachCore = (most: number, start: () => Worker) =>
  Array.from({ length: Math.min(navigator.hardwareConcurrency, most) }, () => {
    const worker = start();
    // A call to a dead helper would never return, so the whole dump fails instead.
    worker.onerror = (event) => reportError(new Error(event.message || 'a script did not load'));
    return worker;
  });

export const browserPlatform: WorkerPlatform = {
  cache: browserCache,
  // Chromium rounds to the nearest power of two, and other browsers do not tell.
  deviceBytes: 1.5 * 2 ** 30 * ((navigator as { deviceMemory?: number }).deviceMemory ?? Infinity),
  openFile: openBrowserFile,
  startLanes() {
    if (!crossOriginIsolated) return [];
    const start = () => new Worker(new URL('./lane.ts', import.meta.url), { type: 'module', name: 'lane' });
    return forEachCore(MOST_LANES, start).map((worker) => wrap<Lane>(worker));
  },
  startInflaters() {
    const start = () =>
      new Worker(new URL('./inflater.ts', import.meta.url), { type: 'module', name: 'inflater' });
    const workers = forEachCore(MOST_INFLATERS, start);
    return {
      inflaters: workers.map((worker) => wrap<Inflating>(worker)),
      stop: () => workers.forEach((worker) => worker.terminate()),
    };
  },
};
