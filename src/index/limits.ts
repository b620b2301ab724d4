import { UnreadableDump } from './errors';
import { MEMORY_LIMIT } from './machine/column-memory';

export interface Counts {
  objects: number;
  edges: number;
}

/** The least that the hungrier of the two searches must have in the kernels' memory at once. */
function leastKernelBytes({ objects, edges }: Counts): number {
  return 9 * objects + 4 * edges + Math.max(4.5 * objects, 8 * (edges - 0.9 * objects));
}

/** The least that the index and its scratch space come to, in or out of the kernels' memory. */
function leastTotalBytes({ objects, edges }: Counts): number {
  return 40 * objects + 5 * edges;
}

/**
 * Called while the file is still being read, so that a dump past the ceiling is refused as soon as that is
 * certain. `holds` starts the sentence that gives the counts.
 */
export function refuseIfTooLarge(counts: Counts, deviceBytes: number, holds: () => string): void {
  if (leastKernelBytes(counts) > MEMORY_LIMIT) throw pastTheCeiling(counts, holds());
  if (leastTotalBytes(counts) > deviceBytes) {
    const gigabytes = Math.round(leastTotalBytes(counts) / 1e9);
    throw tooLarge(
      counts,
      holds(),
      `Indexing them takes over ${gigabytes} GB, which is more memory than this device has.`,
    );
  }
}

export function pastTheCeiling(counts: Counts, holds: string): UnreadableDump {
  return tooLarge(
    counts,
    holds,
    'The limit is about 200 million objects with 270 million references, and fewer objects if each has more.',
  );
}

function tooLarge({ objects, edges }: Counts, holds: string, limit: string): UnreadableDump {
  const millions = (count: number) => `${Math.round(count / 1e6)} million`;
  return new UnreadableDump(
    `This dump is too large: ${holds} ${millions(objects)} objects and ${millions(edges)} references. ${limit} ` +
      'A dump of live objects only (jcmd GC.heap_dump without -all), or one taken earlier, may fit.',
  );
}
