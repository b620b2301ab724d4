import type { Column, Home } from './column';
import { ParkedCopy } from './parked-copy';

const WASM_PAGE = 65_536;
const MOST_PAGES = 65_536;
/** Below this are the module's constants. */
const FIRST_BYTE = WASM_PAGE;
/** The last page stays free, so that a pointer just past a column never wraps to 0. */
export const MEMORY_LIMIT = (MOST_PAGES - 1) * WASM_PAGE;
/** Kernels read and write a little past a column's end rather than test for it. */
const PADDING = 64;

export class OutOfMemory extends Error {
  override name = 'OutOfMemory';
  constructor(neededBytes: number) {
    super(
      `This needs ${(neededBytes / 1e9).toFixed(1)} GB of working memory at once, which is more than there is.`,
    );
  }
}

interface Place {
  column: Column;
  start: number;
  end: number;
  pins: number;
  lastPinned: number;
  loaded: Promise<void>;
}

/**
 * Shares one WebAssembly memory, which ends at 4 GiB, among columns that together may be larger.
 * Freed space is reused first, because touching fresh memory is slow. When nothing fits, columns that
 * are not in use are parked in ordinary buffers, or just dropped if the cache has them.
 */
export class ColumnMemory {
  readonly wasm = new WebAssembly.Memory({ initial: 2, maximum: MOST_PAGES, shared: true });
  /** By start. */
  #places: Place[] = [];
  #peakBytes = FIRST_BYTE;
  #clock = 0;

  constructor(readonly limit = MEMORY_LIMIT) {}

  get peakBytes(): number {
    return this.#peakBytes;
  }

  /** Places the columns and keeps them in place until `unpin`. Undefined if pinned ones are in the way. */
  pin(columns: readonly Column[]): Promise<unknown> | undefined {
    const needed = columns.reduce((sum, column) => sum + spaceFor(column), FIRST_BYTE);
    if (needed > this.limit) throw new OutOfMemory(needed);
    const pinned = this.#tryPinning(columns) ?? this.#tryPinningAfresh(columns);
    return pinned && Promise.all(pinned.map((place) => place.loaded));
  }

  unpin(columns: readonly Column[]): void {
    for (const place of this.#places) if (columns.includes(place.column)) place.pins--;
  }

  free(column: Column): void {
    this.#places = this.#places.filter((place) => place.column !== column);
    column.placed = undefined;
    this.#leaveHome(column);
    column.forgetPages();
  }

  /** Writes to a column that has no place, without giving it one. */
  writeParked(column: Column, offset: number, bytes: Uint8Array): void {
    column.home ??= new ParkedCopy(column.byteLength);
    column.home.read(offset, bytes.length).set(bytes);
  }

  /** From now on the column can make room without being copied. */
  rehome(column: Column, home: Home): void {
    this.#leaveHome(column);
    column.home = home;
  }

  /** Gives back the end of a column that was allocated by an upper bound. */
  shorten(column: Column, length: number): void {
    column.length = length;
    column.placed = column.placed?.subarray(0, length);
    const place = this.#placeOf(column);
    if (place) place.end = place.start + spaceFor(column);
  }

  #leaveHome(column: Column): void {
    // A copy that is being loaded is released when that ends.
    if (column.home instanceof ParkedCopy && !this.#placeOf(column)) column.home.release();
    column.home = undefined;
  }

  #placeOf(column: Column): Place | undefined {
    return this.#places.find((place) => place.column === column);
  }

  #tryPinning(columns: readonly Column[]): Place[] | undefined {
    const pinned = columns.flatMap((column) => this.#placeOf(column) ?? []);
    for (const place of pinned) place.pins++;
    const absent = columns.filter((column) => !this.#placeOf(column));
    for (const column of absent.sort((a, b) => b.byteLength - a.byteLength)) {
      const start = this.#makeRoom(spaceFor(column));
      if (start === undefined) {
        for (const place of pinned) place.pins--;
        return undefined;
      }
      pinned.push(this.#place(column, start));
    }
    this.#clock++;
    for (const place of pinned) place.lastPinned = this.#clock;
    return pinned;
  }

  /** The columns' own places can be what splits the free space. */
  #tryPinningAfresh(columns: readonly Column[]): Place[] | undefined {
    const heldBytes = this.#places.reduce(
      (sum, place) => sum + (place.pins ? place.end - place.start : 0),
      0,
    );
    if (heldBytes > this.limit / 16) return undefined;
    for (const place of this.#places) if (place.pins === 0) this.#park(place);
    return this.#tryPinning(columns);
  }

  /** The lowest free range or, failing that, the range that is cheapest to clear. */
  #makeRoom(bytes: number): number | undefined {
    let best: { start: number; inTheWay: Place[]; cost: number } | undefined;
    for (const start of [FIRST_BYTE, ...this.#places.map((place) => place.end)]) {
      if (start + bytes > this.limit) break;
      const inTheWay = this.#places.filter((place) => place.end > start && place.start < start + bytes);
      if (inTheWay.length === 0) return start;
      const cost = inTheWay.reduce((sum, place) => sum + this.#costOfParking(place), 0);
      if (cost < (best?.cost ?? Infinity)) best = { start, inTheWay, cost };
    }
    for (const place of best?.inTheWay ?? []) this.#park(place);
    return best?.start;
  }

  /** What was used lately is likely to be needed again soon. */
  #costOfParking(place: Place): number {
    if (place.pins > 0) return Infinity;
    const copies = (place.column.home ? 0 : 1) + 8 / (1 + this.#clock - place.lastPinned);
    return (place.end - place.start) * copies;
  }

  #park(place: Place): void {
    const { column } = place;
    if (!column.home) this.writeParked(column, 0, column.read(0, column.byteLength));
    column.placed = undefined;
    this.#places = this.#places.filter((other) => other !== place);
  }

  #place(column: Column, start: number): Place {
    const end = start + spaceFor(column);
    this.#growTo(end);
    this.#peakBytes = Math.max(this.#peakBytes, end);
    const place = { column, start, end, pins: 1, lastPinned: 0, loaded: Promise.resolve() };
    this.#places = [...this.#places, place].sort((a, b) => a.start - b.start);
    if (column.home) {
      place.loaded = this.#load(place, column.home);
    } else {
      // Fresh memory too: a page that is read before it is written faults twice.
      if (column.initially === 'zeros') new Uint8Array(this.wasm.buffer, start, end - start).fill(0);
      this.#arrive(place);
    }
    return place;
  }

  async #load(place: Place, home: Home): Promise<void> {
    const { column, start } = place;
    const bytes = new Uint8Array(this.wasm.buffer, start, column.byteLength);
    place.pins++;
    try {
      let filled = 0;
      for await (const chunk of home.stream(0, bytes.length)) {
        bytes.set(chunk, filled);
        filled += chunk.length;
      }
    } catch (error) {
      this.#places = this.#places.filter((other) => other !== place);
      throw error;
    } finally {
      place.pins--;
    }
    this.#arrive(place);
    // A parked copy would go stale, since the column may still be written.
    if (home instanceof ParkedCopy) {
      home.release();
      if (column.home === home) column.home = undefined;
    }
  }

  #arrive({ column, start }: Place): void {
    column.placed = new column.type(this.wasm.buffer, start, column.length);
    column.forgetPages();
  }

  #growTo(end: number): void {
    const missing = Math.ceil((end - this.wasm.buffer.byteLength) / WASM_PAGE);
    try {
      if (missing > 0) this.wasm.grow(missing);
    } catch {
      throw new OutOfMemory(end);
    }
  }
}

/** Whole cache lines, so that two threads never share one by accident. */
function spaceFor(column: Column): number {
  return Math.ceil((column.byteLength + PADDING) / 64) * 64;
}
