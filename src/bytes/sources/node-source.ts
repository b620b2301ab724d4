import { closeSync, openSync, read, readSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { promisify } from 'node:util';
import type { ByteSource } from '../byte-source';
import { type DumpFile, type FileRef, Unreadable } from '../dump-file';
import { checkRange } from '../ranges';

const CHUNK_BYTES = 2 << 20;
const readAsync = promisify(read);

/** A file under Node. It holds no descriptor between reads, so there is nothing to close. */
export class NodeSource implements ByteSource {
  readonly size: number;
  readonly modified: number;

  constructor(
    private readonly path: string,
    private readonly name = path,
  ) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) throw new Error(`There is no file at ${path}.`);
    if (!stats.isFile()) throw new Error(`${path} is not a regular file.`);
    this.size = stats.size;
    this.modified = Math.floor(stats.mtimeMs);
  }

  read(offset: number, length: number): Uint8Array {
    checkRange(this, offset, length);
    const descriptor = this.#open();
    try {
      const bytes = new Uint8Array(length);
      for (let filled = 0; filled < length;) {
        const count = readSync(
          descriptor,
          bytes,
          filled,
          Math.min(length - filled, 1 << 30),
          offset + filled,
        );
        if (count === 0) throw new Unreadable(this.name);
        filled += count;
      }
      return bytes;
    } finally {
      closeSync(descriptor);
    }
  }

  /** The thread pool fills one buffer while the caller works through the other. */
  async *stream(start: number, end: number): AsyncIterable<Uint8Array> {
    checkRange(this, start, end - start);
    const descriptor = this.#open();
    const chunkBytes = Math.min(CHUNK_BYTES, end - start);
    const fill = (buffer: Uint8Array, offset: number) =>
      readAsync(descriptor, buffer, 0, Math.min(chunkBytes, end - offset), offset).catch(() => undefined);
    let spare: Uint8Array = new Uint8Array(chunkBytes);
    let filling = fill(new Uint8Array(chunkBytes), start);
    try {
      for (let offset = start; offset < end;) {
        const filled = await filling;
        if (!filled?.bytesRead) throw new Unreadable(this.name);
        offset += filled.bytesRead;
        if (offset < end) filling = fill(spare, offset);
        spare = filled.buffer;
        yield spare.subarray(0, filled.bytesRead);
      }
    } finally {
      await filling;
      closeSync(descriptor);
    }
  }

  #open(): number {
    const stats = statSync(this.path, { throwIfNoEntry: false });
    if (stats?.size !== this.size || Math.floor(stats.mtimeMs) !== this.modified)
      throw new Unreadable(this.name);
    return openSync(this.path, 'r');
  }
}

export function openNodeFile(ref: FileRef): DumpFile {
  const path = resolve(ref as string);
  const bytes = new NodeSource(path);
  return { name: basename(path), modified: bytes.modified, bytes };
}
