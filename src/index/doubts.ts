import type { HeapIndex } from './heap-index';
import type { RootDump } from './read/root-dump';

interface Findings {
  assumeRoots: boolean;
  lacksLocals: boolean;
  repeatedObjects: number;
}

/** But for JNI's, as `jhsdb` writes a dump. What a local variable holds would then pass for garbage. */
export const hasOnlyThreadRoots = (roots: readonly RootDump[]): boolean =>
  roots.some(({ kind }) => kind === 'thread') &&
  roots.every(({ kind }) => kind === 'thread' || kind === 'JNI local' || kind === 'JNI global');

/** Warnings about what a dump that was read to its end may still lack. */
export function doubtsAbout(
  index: HeapIndex,
  { assumeRoots, lacksLocals, repeatedObjects }: Findings,
): string[] {
  return [
    lacksLocals &&
      'This dump has no roots for classes or local variables, as when jhsdb writes it, so garbage cannot be told from what a local variable holds.',
    assumeRoots &&
      'GC roots or references are missing, so classes and objects that nothing refers to are assumed to be roots. ' +
        'Retained sizes and chains may differ from those in the whole heap.',
    repeatedObjects > 0 &&
      `${repeatedObjects} objects have a null address, or one that an earlier object has, and were left out.`,
    lacksVirtualStacks(index) &&
      'This JVM left out the stacks of waiting virtual threads, so what only their local variables hold is counted ' +
        'as garbage. JDK 22 and later include them.',
  ].filter((warning) => warning !== false);
}

function lacksVirtualStacks(index: HeapIndex): boolean {
  const { classes, shapes, threads } = index;
  const reachable = (name: string) =>
    shapes.reachableObjects.reduce(
      (sum, objects, shape) => sum + (classes[shapes.classId[shape]].name === name ? objects : 0),
      0,
    );
  // A thread that has ever waited has a chunk, and one that is running is dumped either way.
  const waiting = Math.min(reachable('jdk.internal.vm.StackChunk'), reachable('java.lang.VirtualThread'));
  const dumped = threads.filter(({ object }) => index.classOf(object).name === 'java.lang.VirtualThread');
  return waiting > 2 * dumped.length;
}
