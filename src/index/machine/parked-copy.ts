import type { ByteSource } from '../../bytes/byte-source';

/** A column's bytes outside the kernels' memory. The buffer is resizable, since shrinking one frees it now, and the collector would take its time. */
export class ParkedCopy implements ByteSource {
  #buffer: ArrayBuffer;

  constructor(readonly size: number) {
    this.#buffer = new ArrayBuffer(size, { maxByteLength: size });
  }

  read(offset: number, length: number): Uint8Array {
    return new Uint8Array(this.#buffer, offset, length);
  }

  async *stream(start: number, end: number): AsyncIterable<Uint8Array> {
    yield this.read(start, end - start);
  }

  release(): void {
    this.#buffer.resize(0);
  }
}
