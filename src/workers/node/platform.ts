import { availableParallelism } from 'node:os';
import { wrap } from 'comlink';
import type { Inflating } from '../../bytes/archives/inflater';
import { openNodeFile } from '../../bytes/sources/node-source';
import type { Lane } from '../../index/machine/kernel-lane';
import { MOST_INFLATERS, MOST_LANES, type WorkerPlatform } from '../../session/worker-platform';
import { homeCache } from '../../storage/node/home';
import { startThread } from './threads';

/** No one listens for a helper's error, so it ends the dump's worker too, and no call waits for ever. */
const forEachCore = (most: number, name: string) =>
  Array.from({ length: Math.min(availableParallelism(), most) }, () => startThread(name));

export const nodePlatform = (): WorkerPlatform => ({
  cache: homeCache(),
  openFile: openNodeFile,
  startLanes: () => forEachCore(MOST_LANES, 'lane').map(({ endpoint }) => wrap<Lane>(endpoint)),
  async startInflaters() {
    const threads = forEachCore(MOST_INFLATERS, 'inflater');
    return {
      inflaters: threads.map(({ endpoint }) => wrap<Inflating>(endpoint)),
      stop: () => threads.forEach(({ worker }) => void worker.terminate()),
    };
  },
});
