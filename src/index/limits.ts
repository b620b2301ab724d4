import { UnreadableDump } from './errors';
import { MEMORY_LIMIT } from './machine/column-memory';

/** The least that the depth-first search, the hungriest phase, must have in the kernels' memory at once. */
function leastBytes(objects: number, edges: number): number {
  return 21 * objects + 4 * edges + 8 * Math.max(0, edges - 0.9 * objects);
}

/** Called while the file is still being read, so that a dump past the ceiling is refused as soon as it shows. */
export function refuseIfTooLarge(objects: number, edges: number, describeFile: () => string): void {
  if (leastBytes(objects, edges) > MEMORY_LIMIT) throw tooLarge(objects, edges, describeFile());
}

export function tooLarge(objects: number, edges: number, where: string): UnreadableDump {
  const millions = (count: number) => `${Math.round(count / 1e6)} million`;
  return new UnreadableDump(
    `This dump is too large: ${where} ${millions(objects)} objects and ${millions(edges)} references. ` +
      'The limit is about 150 million objects with 200 million references, and fewer objects if they have more. ' +
      'A dump of live objects only (jcmd GC.heap_dump without -all) or an earlier one may fit.',
  );
}
