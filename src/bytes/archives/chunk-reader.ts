import { joinBytes } from '../ranges';

/** Reads a stream of chunks in pieces of any length. A piece is valid only until the next call. */
export class ChunkReader {
  /** How many bytes have been taken. */
  position = 0;
  readonly #chunks: AsyncIterator<Uint8Array>;
  #held: Uint8Array = new Uint8Array();

  constructor(chunks: AsyncIterable<Uint8Array>) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  /** Whatever is at hand, without taking it: at least `length` bytes, unless the stream ends first. */
  async peek(length: number): Promise<Uint8Array> {
    while (this.#held.length < length) {
      const kept = this.#held.slice();
      const next = await this.#chunks.next();
      this.#held = next.done ? kept : kept.length > 0 ? joinBytes([kept, next.value]) : next.value;
      if (next.done) break;
    }
    return this.#held;
  }

  /** Takes bytes that `peek` has shown. */
  advance(length: number): Uint8Array {
    const taken = this.#held.subarray(0, length);
    this.#held = this.#held.subarray(taken.length);
    this.position += taken.length;
    return taken;
  }

  /** Everything before the position `end`, or before the stream's end. */
  async *until(end = Infinity): AsyncGenerator<Uint8Array> {
    while (this.position < end && (await this.peek(1)).length > 0) yield this.advance(end - this.position);
  }

  async skipTo(end: number): Promise<void> {
    while (this.position < end && (await this.peek(1)).length > 0) this.advance(end - this.position);
  }

  async close(): Promise<void> {
    await this.#chunks.return?.();
  }
}
