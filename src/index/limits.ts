import { OBJECT_MASK } from './columns';
import { UnreadableDump } from './errors';
import { MEMORY_LIMIT } from './machine/column-memory';

/** The least that the depth-first search, the hungriest phase, must have in the kernels' memory at once. */
const BYTES_PER_OBJECT = 20;
const BYTES_PER_EDGE = 5;

/** Called while the file is still being read, so that a dump past the ceiling is refused as soon as it shows. */
export function refuseIfTooLarge(objects: number, edges: number, describeFile: () => string): void {
  if (objects < OBJECT_MASK && objects * BYTES_PER_OBJECT + edges * BYTES_PER_EDGE < MEMORY_LIMIT) return;
  throw tooLarge(objects, edges, describeFile());
}

export function tooLarge(objects: number, edges: number, where: string): UnreadableDump {
  const millions = (count: number) => `${Math.round(count / 1e6)} million`;
  return new UnreadableDump(
    `This dump is too large: ${where} ${millions(objects)} objects and ${millions(edges)} references. ` +
      'The limit is about 150 million objects with 200 million references, and fewer objects if they have more. ' +
      'A dump of live objects only (jcmd GC.heap_dump without -all) or an earlier one may fit.',
  );
}
