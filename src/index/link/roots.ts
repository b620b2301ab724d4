import { LAST_RESORT, STRENGTH_SHIFT } from '../columns';
import {
  BOOT_LOADER,
  ROOT_KINDS,
  STRENGTHS,
  type Accounting,
  type ClassRecord,
  type ObjectId,
  type RootKind,
  type ThreadRecord,
} from '../model';
import type { ParsedDump } from '../read/read-dump';
import type { Resolve } from './address-map';

const LOCALS: readonly RootKind[] = ['Java local', 'JNI local', 'native stack', 'thread block'];
/** The roots that a program keeps on purpose, and so the best places for a chain to start. */
const DELIBERATE: readonly RootKind[] = ['system class', 'thread', 'JNI global'];
const KIND_BITS = 4;

/** A root is its object above its kind, so that sorting brings an object's roots together. */
export function packRoot(object: ObjectId, kind: RootKind): number {
  return object * 2 ** KIND_BITS + ROOT_KINDS.indexOf(kind);
}

export function sortRoots(packed: readonly number[]): { objects: Uint32Array; kinds: Uint8Array } {
  const distinct = new Uint32Array(packed).sort().filter((root, i, all) => root !== all[i - 1]);
  return {
    objects: distinct.map((root) => root >>> KIND_BITS),
    kinds: new Uint8Array(distinct.map((root) => root % 2 ** KIND_BITS)),
  };
}

/** The roots as edges from the virtual root. */
export function rootEdges(objects: Uint32Array, kinds: Uint8Array, accounting: Accounting): Uint32Array {
  const marksByKind = ROOT_KINDS.map((kind) => {
    if (accounting === 'mat' || DELIBERATE.includes(kind)) return 0;
    const strength =
      kind === 'finalizing' ? 'finalizer' : kind === 'reference cleanup' ? 'phantom' : 'strong';
    return LAST_RESORT | (STRENGTHS.indexOf(strength) << STRENGTH_SHIFT);
  });
  return objects.map((object, i) => object | marksByKind[kinds[i]]);
}

/** Sorts the root records into roots proper and the locals that their threads hold. */
export function findRoots(
  { heap, symbols }: ParsedDump,
  classes: readonly ClassRecord[],
  accounting: Accounting,
  resolve: Resolve,
): { roots: number[]; threads: ThreadRecord[] } {
  const threadsByObject = new Map<ObjectId, ThreadRecord>();
  const threadsBySerial = new Map<number | undefined, { thread: ThreadRecord | undefined; place: number }>();
  heap.roots.forEach(({ address, kind, threadSerial, detail }, place) => {
    if (kind !== 'thread') return;
    const object = resolve(address);
    if (object !== undefined && !threadsByObject.has(object)) {
      threadsByObject.set(object, { object, frames: symbols.framesOf(detail >>> 0), locals: [] });
    }
    if (!threadsBySerial.has(threadSerial))
      threadsBySerial.set(threadSerial, { thread: threadsByObject.get(object!), place });
  });

  const roots: number[] = [];
  heap.roots.forEach(({ address, kind, threadSerial, detail }, place) => {
    // MAT takes a null root for its boot loader.
    const object = address === 0n && accounting === 'mat' ? BOOT_LOADER : resolve(address);
    if (object === undefined) return;
    const owner = LOCALS.includes(kind) ? threadsBySerial.get(threadSerial) : undefined;
    // MAT knows only the threads that it has read so far.
    const thread = owner && (accounting === 'jvm' || owner.place < place) ? owner.thread : undefined;
    if (thread) thread.locals.push({ object, kind, frame: detail });
    else roots.push(packRoot(object, kind));
  });

  if (accounting === 'jvm') {
    roots.push(packRoot(BOOT_LOADER, 'system class'));
    // HotSpot lists no array class as a root, though the boot loader's never go. Edges into roots cost nothing.
    for (const { object, loader, elementType } of classes) {
      if (loader === BOOT_LOADER && elementType) roots.push(packRoot(object, 'system class'));
    }
  } else if (!heap.roots.some(({ kind }) => kind === 'system class')) {
    for (const { object, loader, elementType } of classes) {
      if (loader === BOOT_LOADER && !elementType) roots.push(packRoot(object, 'system class'));
    }
  }
  return { roots, threads: [...threadsByObject.values()] };
}
