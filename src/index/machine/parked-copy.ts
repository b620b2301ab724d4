import type { Home } from './column';

/** A column's bytes outside the kernels' memory. The buffer is resizable, since shrinking one frees it now, and the collector would take its time. */
export class ParkedCopy implements Home {
  #buffer: ArrayBuffer;

  constructor(bytes: number) {
    this.#buffer = new ArrayBuffer(bytes, { maxByteLength: bytes });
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
