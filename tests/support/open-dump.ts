import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { ByteSource, DumpStream } from '../../src/bytes/byte-source';
import { Heap } from '../../src/heap/heap';
import type { Visibility } from '../../src/heap/obj';
import { buildIndex } from '../../src/index/build-index';
import { Machine } from '../../src/index/machine/machine';
import { PROJECT } from './files';
import { HprofBuilder } from './hprof-builder';

/** A described heap, HPROF bytes, or the path of a dump, which may be gzipped. */
export type Dump = HprofBuilder | Uint8Array | string;

export interface OpenOptions extends Partial<Parameters<typeof buildIndex>[2]> {
  /** How many bytes the parser is given at a time. */
  chunkBytes?: number;
  machine?: Machine;
}

export const coreModule = new WebAssembly.Module(readFileSync(join(PROJECT, 'build/core.wasm')));

export function bytesOf(dump: Dump): Uint8Array {
  if (typeof dump !== 'string') return dump instanceof HprofBuilder ? dump.bytes() : dump;
  return new Uint8Array(dump.endsWith('.gz') ? gunzipSync(readFileSync(dump)) : readFileSync(dump));
}

/** Streams through one buffer, so that a reader that keeps a chunk for too long is caught. */
export function sourceOf(bytes: Uint8Array, chunkBytes = 1 << 20): ByteSource {
  function read(offset: number, length: number) {
    if (offset < 0 || offset + length > bytes.length) throw new RangeError(`No ${length} bytes at ${offset}`);
    return bytes.subarray(offset, offset + length);
  }
  async function* stream(start: number, end: number) {
    const buffer = new Uint8Array(Math.min(chunkBytes, end - start));
    for (let at = start; at < end; at += chunkBytes) {
      const chunk = read(at, Math.min(chunkBytes, end - at));
      buffer.set(chunk);
      yield buffer.subarray(0, chunk.length);
    }
  }
  return { size: bytes.length, read, stream };
}

export function streamOf(bytes: Uint8Array, chunkBytes?: number): DumpStream {
  let given = 0;
  async function* chunks() {
    given = 0;
    for await (const chunk of sourceOf(bytes, chunkBytes).stream(0, bytes.length)) {
      given += chunk.length;
      yield chunk;
    }
  }
  return { chunks, fractionRead: () => given / bytes.length, size: bytes.length, warnings: [] };
}

export function openIndex(
  dump: Dump,
  { chunkBytes, machine = new Machine(coreModule), ...options }: OpenOptions = {},
) {
  return buildIndex(streamOf(bytesOf(dump), chunkBytes), machine, { accounting: 'jvm', ...options });
}

/** Shows every value unless told otherwise, as the window does. */
export async function openHeap(
  dump: Dump,
  { visibility = 'all', ...options }: OpenOptions & { visibility?: Visibility } = {},
) {
  const bytes = bytesOf(dump);
  return new Heap(await openIndex(bytes, options), sourceOf(bytes)).seenWith(visibility);
}
