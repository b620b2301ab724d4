import type { Inflating } from '../bytes/archives/inflater';
import type { DumpFile, FileRef } from '../bytes/dump-file';
import type { Lane } from '../index/machine/kernel-lane';
import type { DumpCache } from '../storage/dump-cache';

/** Each costs memory and start-up time, for every open dump. */
export const MOST_LANES = 16;
/** One parser keeps up with about this many. */
export const MOST_INFLATERS = 4;

/** All that a dump's worker needs of a browser, or of Node. */
export interface WorkerPlatform {
  cache: DumpCache;
  /** The most memory that the device can have, if that is known. */
  deviceBytes?: number;
  openFile(file: FileRef): DumpFile;
  /** One for each core where memory can be shared, and none elsewhere. They end with this worker. */
  startLanes(): Lane[];
  /** Each on a thread of its own. */
  startInflaters(): Promise<{ inflaters: Inflating[]; stop(): void }>;
}
