import type { ByteSource } from '../byte-source';
import { checkRange } from '../ranges';

/** Bytes that are already in memory. A small `chunkBytes` makes every record straddle a boundary. */
export class MemorySource implements ByteSource {
  readonly size: number;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly chunkBytes = 4 << 20,
  ) {
    this.size = bytes.length;
  }

  read(offset: number, length: number): Uint8Array {
    checkRange(this, offset, length);
    return this.bytes.subarray(offset, offset + length);
  }

  async *stream(start: number, end: number): AsyncIterable<Uint8Array> {
    for (let offset = start; offset < end; offset += this.chunkBytes) {
      yield await Promise.resolve(this.read(offset, Math.min(this.chunkBytes, end - offset)));
    }
  }
}
