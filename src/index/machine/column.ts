import type { ByteSource } from '../../bytes/byte-source';
import { readRange } from '../../bytes/ranges';
import { postponeRead } from '../../bytes/read-together';
import { ParkedCopy } from './parked-copy';

export type Values = Uint8Array | Uint32Array | Float64Array;

export interface ValuesType<T extends Values> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): T;
}

/** Where a column's bytes are while they are not in the kernels' memory. */
export type Home = ByteSource;

/** A stored page of 64 KiB costs no more to read than one of 4 KiB. */
const PAGE_BITS = 14;
const PAGE_LENGTH = 1 << PAGE_BITS;
const MOST_PAGES = 256;
/** A search that goes on reads ever more pages at once, up to this many. */
const LONGEST_READ = 32;
const SHORT_RUN = 32;

/**
 * An array that is in the kernels' memory only when something needs it there.
 * `get` works wherever it is; `values` works inside `Machine.hold`.
 */
export class Column<T extends Values = Values> {
  /** Set by `ColumnMemory` alone. */
  placed: T | undefined;
  /** Since it was last in the kernels' memory. */
  pageReads = 0;
  #pages = new Map<number, T>();

  constructor(
    readonly type: ValuesType<T>,
    public length: number,
    /** What a column with no home starts as. */
    readonly initially: 'zeros' | 'anything',
    public home?: Home,
  ) {}

  get byteLength(): number {
    return this.length * this.type.BYTES_PER_ELEMENT;
  }

  get values(): T {
    if (!this.placed) throw new Error('A column was read whole without being held.');
    return this.placed;
  }

  get(i: number): number {
    return this.placed ? this.placed[i] : this.#page(i >>> PAGE_BITS)[i & (PAGE_LENGTH - 1)];
  }

  /** The first place in `from..to` that holds `value`, or -1. */
  indexOf(value: number, from: number, to: number): number {
    // A view for the native search costs more than looking at an object's few fields.
    if (to - from < SHORT_RUN) {
      for (let i = from; i < to; i++) if (this.get(i) === value) return i;
      return -1;
    }
    for (let start = from; start < to;) {
      const base = this.placed ? 0 : start - (start % PAGE_LENGTH);
      const ahead = Math.min(LONGEST_READ, 4 + ((start - from) >>> PAGE_BITS), (to - base) / PAGE_LENGTH);
      const values = this.placed ?? this.#page(start >>> PAGE_BITS, Math.ceil(ahead));
      const run = values.subarray(start - base, to - base);
      const found = run.indexOf(value);
      if (found >= 0) return start + found;
      start += run.length;
    }
    return -1;
  }

  /** The column's bytes, wherever they are at the moment. The caller must not keep or change them. */
  read(offset: number, length: number): Uint8Array {
    if (this.placed) return new Uint8Array(this.placed.buffer, this.placed.byteOffset + offset, length);
    return this.home?.read(offset, length) ?? new Uint8Array(length);
  }

  forgetPages(): void {
    this.#pages.clear();
    this.pageReads = 0;
  }

  /** If it must be read, up to `count` pages are read at once. */
  #page(number: number, count = 1): T {
    return this.#pages.get(number) ?? this.#readPages(number, count);
  }

  #readPages(first: number, count: number): T {
    const { home } = this;
    const pageBytes = PAGE_LENGTH * this.type.BYTES_PER_ELEMENT;
    const [start, end] = [first * pageBytes, Math.min((first + count) * pageBytes, this.byteLength)];
    // A parked copy is in memory already, and may be written to.
    if (home && !(home instanceof ParkedCopy)) {
      postponeRead(this, first, async () => {
        const bytes = await readRange(home, start, end);
        if (!this.placed) this.#keepPages(first, count, bytes);
      });
    }
    // Copied, because the source's bytes need not be aligned.
    return this.#keepPages(first, count, new Uint8Array(this.read(start, end - start)));
  }

  #keepPages(first: number, count: number, { buffer, length }: Uint8Array): T {
    const values = new this.type(buffer, 0, length / this.type.BYTES_PER_ELEMENT);
    for (let page = 0; page < count; page++, this.pageReads++) {
      this.#pages.delete(first + page);
      if (this.#pages.size === MOST_PAGES) this.#pages.delete(this.#pages.keys().next().value!);
      this.#pages.set(first + page, values.subarray(page * PAGE_LENGTH, (page + 1) * PAGE_LENGTH) as T);
    }
    return this.#pages.get(first)!;
  }
}

/** The first of `count` places for which `isPast` holds, given that it then holds for all later ones. */
export function firstWhere(count: number, isPast: (place: number) => boolean): number {
  let low = 0;
  for (let high = count; low < high;) {
    const middle = (low + high) >>> 1;
    if (isPast(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
