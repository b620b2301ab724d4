import type { Heap } from '../heap/heap';
import type { Obj } from '../heap/obj';
import { formatBytes } from '../heap/wording';
import type { ObjectId } from '../index/model';
import { checkpoint, type Task } from '../index/task';
import { instancesOf, numbersIn } from './listing/instances';
import { sumOf } from './listing/sum';

export const OFF_HEAP_KINDS = [
  'direct buffers',
  'Netty pools',
  'mapped files',
  'wrapped native memory',
] as const;
export type OffHeapKind = (typeof OFF_HEAP_KINDS)[number];

/** A stretch of native memory, and the buffer that spans it. */
export interface Region {
  buffer: ObjectId;
  kind: OffHeapKind;
  bytes: number;
  /** Slices and duplicates that lie within it. */
  views: number;
}

export interface OffHeap {
  summary: string;
  /** All that buffers refer to outside the Java heap, each byte once. */
  bytes: number;
  /** The kinds that occur. */
  kinds: { kind: OffHeapKind; buffers: number; bytes: number }[];
  /** What Netty's pools have not handed out. */
  nettyFreeBytes?: number;
  largest?: Obj;
}

/** Netty is often shaded, under another package. */
const POOL_CHUNK = /netty.*\.buffer\.PoolChunk$/;
const BATCH = 1024;

export async function offHeap(heap: Heap, _: object, task: Task): Promise<OffHeap> {
  const { regions, nettyFreeBytes } = await nativeMemory(heap, task);
  const kinds = OFF_HEAP_KINDS.map((kind) => {
    const own = regions.filter((region) => region.kind === kind);
    return { kind, buffers: own.length, bytes: sumOf(own, ({ bytes }) => bytes) };
  }).filter(({ buffers }) => buffers > 0);
  const bytes = sumOf(kinds, (kind) => kind.bytes);
  const parts = kinds.map(({ kind, bytes }) => {
    const unused = kind === 'Netty pools' ? ` (${formatBytes(nettyFreeBytes)} of it free)` : '';
    return `${formatBytes(bytes)} in ${kind}${unused}`;
  });
  return {
    summary:
      bytes > 0
        ? `Outside the Java heap: ${parts.join(', ')}.`
        : 'No buffer holds memory outside the Java heap.',
    bytes,
    kinds,
    ...(kinds.some(({ kind }) => kind === 'Netty pools') && { nettyFreeBytes }),
    ...(regions.length > 0 && { largest: heap.bareObj(regions[0].buffer) }),
  };
}

/** Largest first. Going by addresses counts a slice once, even when nothing ties it to the buffer that it came from. */
export function nativeMemory(heap: Heap, task: Task): Promise<{ regions: Region[]; nettyFreeBytes: number }> {
  return heap.cached('native memory', async () => {
    const buffers = await instancesOf(heap, ['java.nio.DirectByteBuffer'], task);
    const [starts, lengths] = await numbersIn(heap, buffers, ['address', 'capacity'], task);
    const { pooled, nettyFreeBytes } = await nettyPools(heap, task);
    // Every JVM since 9 maps its own class library, over 100 MB that is no part of the program's memory.
    const readers = await instancesOf(heap, ['jdk.internal.jimage.BasicImageReader'], task);
    const imageMaps = Array.from(readers, (reader) => heap.reader.reference(reader, 'memoryMap'));
    const places: number[] = [];
    for (const [place, buffer] of buffers.entries()) {
      if (place % BATCH === 0) await checkpoint(task);
      if (starts[place] > 0 && lengths[place] > 0 && holdsNativeMemory(heap, buffer)) places.push(place);
    }
    const isView = (place: number) => Number(viewedBy(heap, buffers[place]) !== undefined);
    places.sort((a, b) => starts[a] - starts[b] || lengths[b] - lengths[a] || isView(a) - isView(b));

    const regions: Region[] = [];
    const images = new Set<Region>();
    let coveredUntil = 0;
    for (const [done, place] of places.entries()) {
      if (done % BATCH === 0) await checkpoint(task);
      const [buffer, end] = [buffers[place], starts[place] + lengths[place]];
      if (starts[place] >= coveredUntil)
        regions.push({ buffer, kind: kindOf(heap, buffer), bytes: 0, views: -1 });
      const region = regions.at(-1)!;
      region.views++;
      region.bytes += Math.max(0, end - Math.max(starts[place], coveredUntil));
      if (pooled.has(buffer)) region.kind = 'Netty pools';
      if (imageMaps.includes(buffer)) images.add(region);
      coveredUntil = Math.max(coveredUntil, end);
    }
    return {
      regions: regions.filter((region) => !images.has(region)).sort((a, b) => b.bytes - a.bytes),
      nettyFreeBytes,
    };
  });
}

const viewedBy = ({ reader }: Heap, buffer: ObjectId) =>
  reader.reference(buffer, 'att') ?? reader.reference(buffer, 'viewedBuffer');

function holdsNativeMemory(heap: Heap, buffer: ObjectId): boolean {
  const { index, reader } = heap;
  // Android's direct buffers are arrays that the collector does not move.
  if (index.rankOf(buffer) === undefined || reader.reference(buffer, 'hb') !== undefined) return false;
  // A cleaner that has run points at itself, and the memory has been freed.
  const cleaner = reader.reference(viewedBy(heap, buffer) ?? buffer, 'cleaner');
  return cleaner === undefined || reader.reference(cleaner, 'next') !== cleaner;
}

function kindOf({ reader }: Heap, buffer: ObjectId): OffHeapKind {
  if (reader.reference(buffer, 'fd') !== undefined) return 'mapped files';
  return reader.reference(buffer, 'cleaner') === undefined ? 'wrapped native memory' : 'direct buffers';
}

async function nettyPools(heap: Heap, task: Task) {
  const { reader, classes, index } = heap;
  const names = classes.names.filter((name) => POOL_CHUNK.test(name));
  const chunks = (await instancesOf(heap, names, task)).filter((chunk) => {
    const memory = reader.reference(chunk, 'memory');
    // A pool of heap buffers has arrays here.
    return index.rankOf(chunk) !== undefined && memory !== undefined && !reader.isArray(memory);
  });
  const [free] = await numbersIn(heap, chunks, ['freeBytes'], task);
  return {
    pooled: new Set(Array.from(chunks, (chunk) => reader.reference(chunk, 'memory'))),
    nettyFreeBytes: free.reduce((sum, bytes) => sum + bytes, 0),
  };
}
