import type { ByteSource } from './byte-source';
import { checkRange, joinBytes, readRange } from './ranges';
import { postponeRead } from './read-together';

/** A browser takes about 0.5 ms for a read of this size or any smaller one. */
const PAGE_BYTES = 32 << 10;
const PAGES_KEPT = 1024;

/** Keeps the pages last read, because an object, its strings and their arrays lie close together. */
export class PageCache implements ByteSource {
  readonly size: number;
  /** Least recently used first. */
  readonly #pages = new Map<number, Uint8Array>();
  #newest = -1;

  constructor(
    private readonly source: ByteSource,
    private readonly pageBytes = PAGE_BYTES,
    private readonly pagesKept = PAGES_KEPT,
  ) {
    this.size = source.size;
  }

  read(offset: number, length: number): Uint8Array {
    checkRange(this, offset, length);
    if (length === 0) return new Uint8Array();
    if (length > this.pageBytes) return this.source.read(offset, length);
    const number = Math.floor(offset / this.pageBytes);
    const start = offset - number * this.pageBytes;
    const head = this.#page(number).subarray(start, start + length);
    return head.length === length
      ? head
      : joinBytes([head, this.#page(number + 1).subarray(0, length - head.length)]);
  }

  stream(start: number, end: number): AsyncIterable<Uint8Array> {
    return this.source.stream(start, end);
  }

  #page(number: number): Uint8Array {
    const kept = this.#pages.get(number);
    if (kept && number === this.#newest) return kept;
    return this.#keep(number, kept ?? this.#read(number));
  }

  #read(number: number): Uint8Array {
    const start = number * this.pageBytes;
    const end = Math.min(start + this.pageBytes, this.size);
    postponeRead(this, number, async () => void this.#keep(number, await readRange(this.source, start, end)));
    return this.source.read(start, end - start);
  }

  #keep(number: number, page: Uint8Array): Uint8Array {
    this.#pages.delete(number);
    this.#pages.set(number, page);
    this.#newest = number;
    if (this.#pages.size > this.pagesKept) this.#pages.delete(this.#pages.keys().next().value as number);
    return page;
  }
}
