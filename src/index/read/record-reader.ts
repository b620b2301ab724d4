import type { DumpStream } from '../../bytes/byte-source';
import { UnreadableDump } from '../errors';
import type { Column } from '../machine/column';
import type { Machine } from '../machine/machine';
import { Cursor, INCOMPLETE, Malformed } from './cursor';
import { Damage } from './damage';
import { findFooting, RECORD_HEADER_BYTES } from './find-footing';
import { HeapReader, type Assumptions } from './heap-reader';
import { Symbols } from './symbols';

const Tag = {
  string: 0x01,
  loadClass: 0x02,
  frame: 0x04,
  trace: 0x05,
  wholeHeap: 0x0c,
  segment: 0x1c,
  end: 0x2c,
};
const FILE_HEADER_BYTES = 31;
/** Small enough that the kernel finds the bytes still in the processor's cache. */
const PIECE_BYTES = 128 << 10;
const SHORT_PIECE_BYTES = 4 << 10;
/** Room for the longest record that is read whole. A class's is at most 2.4 MB. */
const LONGEST_RECORD = 8 << 20;
/** Sub-record tags that are no record's tag. */
const HEAP_ONLY_TAGS = [0x08, 0x20, 0x21, 0x22, 0x23, 0xff];

export interface FileHeader {
  format: string;
  idSize: 4 | 8;
  takenAt: number;
}

/** Takes a file's bytes in chunks of any size, and reads the wanted snapshot (by default the last). */
export class RecordReader {
  header: FileHeader | undefined;
  symbols!: Symbols;
  heap: HeapReader | undefined;
  damage = new Damage();
  snapshots = 0;
  #buffer: Column<Uint8Array>;
  #cursor: Cursor;
  #pieceBytes = PIECE_BYTES;
  #used = 0;
  #filled = 0;
  /** Where the buffer's first byte is in the file. */
  #offset = 0;
  /** Nothing before this offset is wanted. */
  #skipUntil = 0;
  #awaitingEnd = false;
  /** Where a heap of one record says that it ends, in a file whose size was not known by then. */
  #uncheckedEnd: number | undefined;
  /** Where records stopped making sense, while a place to go on from is looked for. */
  #lost: { at: number; cause: string } | undefined;

  constructor(
    private readonly machine: Machine,
    private readonly stream: DumpStream,
    private readonly wanted: number | undefined,
    private readonly assumptions: Assumptions,
  ) {
    this.#buffer = machine.allocatePinned(Uint8Array, LONGEST_RECORD + 2 * PIECE_BYTES, 'anything');
    const { buffer, byteOffset, length } = this.#buffer.values;
    this.#cursor = new Cursor(new DataView(buffer, byteOffset, length), 8);
  }

  get bytesRead(): number {
    return this.#offset + this.#filled;
  }

  /** Whether, now that the file's size is known, a length that was believed turns out to have wrapped. */
  get missedWrap(): boolean {
    const excess = this.bytesRead - (this.#uncheckedEnd ?? Infinity);
    return excess > 0 && excess % 2 ** 32 === 0;
  }

  get #segmentEnd(): number {
    return this.heap?.segmentEnd ?? 0;
  }

  get #isWanted(): boolean {
    return (this.wanted ?? this.snapshots) === this.snapshots;
  }

  push(chunk: Uint8Array): void {
    const bytes = this.#buffer.values;
    for (let at = 0; at < chunk.length;) {
      if (this.#used === this.#filled) at += this.#skip(chunk.length - at);
      const piece = chunk.subarray(at, at + this.#pieceBytes);
      // V8 copies into shared memory a byte at a time, unless both sides are aligned alike.
      const start = (piece.byteOffset - (this.#filled - this.#used)) & 7;
      bytes.copyWithin(start, this.#used, this.#filled);
      this.#offset += this.#used - start;
      this.#filled += start - this.#used;
      bytes.set(piece, this.#filled);
      at += piece.length;
      this.#filled += piece.length;
      this.#used = this.#readBuffer(start);
      // Among large arrays, a short piece finds the next header and the rest is skipped without a copy.
      const inLargeArray = (this.heap?.bytesToSkip ?? 0) > SHORT_PIECE_BYTES;
      this.#pieceBytes = inLargeArray ? SHORT_PIECE_BYTES : Math.min(PIECE_BYTES, 2 * this.#pieceBytes);
    }
  }

  /** Call when the bytes have run out. */
  end(): void {
    if (!this.header)
      throw new UnreadableDump(`The file ends after ${this.bytesRead} bytes, inside the HPROF header.`);
    const offset = this.#offset + this.#used;
    const inRecord = this.#used < this.#filled || offset < Math.max(this.#skipUntil, this.#segmentEnd);
    const endsWithRoots = this.heap?.endsWithRoots === true;
    // Bytes that are missing earlier leave a heap of one record short of its length.
    const isExplained = this.damage.skippedSomething && endsWithRoots && this.#used === this.#filled;
    if (this.#lost) this.#foundWay(Infinity);
    else if (this.#isWanted && (this.#awaitingEnd || (offset < this.#segmentEnd && !isExplained))) {
      this.damage.cut(this.bytesRead, !inRecord && endsWithRoots);
    }
    this.heap?.abandonLongArray();
  }

  free(): void {
    this.machine.free(this.#buffer);
  }

  /** Passes over unwanted bytes without copying them, and returns how many. */
  #skip(available: number): number {
    const inArray = Math.min(available, this.heap?.bytesToSkip ?? 0);
    if (inArray > 0) this.heap!.advance(inArray);
    const bytes = inArray || Math.min(available, Math.max(0, this.#skipUntil - this.bytesRead));
    this.#offset += bytes;
    return bytes;
  }

  /** Returns how much of the buffer has been dealt with. */
  #readBuffer(start: number): number {
    const cursor = this.#cursor;
    for (let at = start; ; at = cursor.at) {
      cursor.at = at = Math.max(at, Math.min(this.#filled, this.#skipUntil - this.#offset));
      cursor.end = this.#filled;
      if (at === this.#filled) return at;
      if (this.#lost) {
        if (!this.#findWay(this.#lost.at)) return cursor.at;
      } else if (this.#offset + at < this.#segmentEnd) {
        if (!this.#readSegment()) return cursor.at;
      } else if (!(this.header ? this.#readRecord() : this.#readHeader())) {
        return at;
      }
    }
  }

  /** False if more bytes are needed. */
  #findWay(lostAt: number): boolean {
    const heap = this.#isWanted ? this.heap : undefined;
    const inSegment = lostAt < this.#segmentEnd;
    const found = findFooting(this.#cursor, {
      lostAt: lostAt - this.#offset,
      limit: inSegment ? this.#segmentEnd - this.#offset : Infinity,
      amongSegments: this.#awaitingEnd,
      classes: heap?.classes,
    });
    if (!found) return false;
    const offset = this.#offset + this.#cursor.at;
    if (offset === lostAt && this.#segmentEnd !== Infinity) this.damage.endedEarly(offset);
    this.#foundWay(offset);
    if (found === 'record' && inSegment) heap!.segmentEnd = offset;
    // Its segment's header is gone, so it lasts until a record comes.
    if (found === 'instance' && !inSegment) heap!.startSegment(Infinity);
    return true;
  }

  #foundWay(offset: number): void {
    const { at, cause } = this.#lost!;
    if (this.#isWanted && offset > at) this.damage.skipped(at, offset, cause);
    this.#lost = undefined;
  }

  #readHeader(): boolean {
    const cursor = this.#cursor;
    if (cursor.end - cursor.at < FILE_HEADER_BYTES) return false;
    const format = String.fromCharCode(...this.#buffer.values.subarray(cursor.take(18), cursor.at));
    if (!/^JAVA PROFILE 1\.0\.\d$/.test(format) || cursor.u1() !== 0) {
      throw new UnreadableDump(
        'This is not a binary HPROF heap dump: it does not start with "JAVA PROFILE 1.0".',
      );
    }
    const idSize = cursor.u4();
    if (idSize !== 4 && idSize !== 8) {
      throw new UnreadableDump(
        `The HPROF header is damaged: it says that ids take ${idSize} bytes, not 4 or 8.`,
      );
    }
    cursor.idSize = idSize;
    this.header = { format, idSize, takenAt: cursor.u4() * 2 ** 32 + cursor.u4() };
    this.symbols = new Symbols(idSize);
    return true;
  }

  /** False if the segment goes on past the buffer. */
  #readSegment(): boolean {
    const cursor = this.#cursor;
    cursor.end = Math.min(this.#filled, this.#segmentEnd - this.#offset);
    try {
      this.heap!.read(this.#offset);
      return this.#offset + cursor.at === this.#segmentEnd;
    } catch (error) {
      if (!(error instanceof Malformed)) throw error;
      this.#lost = { at: this.#offset + cursor.at, cause: error.message };
      return true;
    }
  }

  /** False if more bytes are needed. */
  #readRecord(): boolean {
    const cursor = this.#cursor;
    if (this.#readStrings()) return true;
    if (cursor.end - cursor.at < RECORD_HEADER_BYTES) return false;
    const tag = cursor.u1();
    cursor.take(4);
    const length = cursor.u4();
    // Among segments, anything else is short. Believing such a length would skip what is whole.
    const isAbsurd = tag === 0 || length > (tag === Tag.end ? 0 : LONGEST_RECORD);
    if (this.#awaitingEnd && tag !== Tag.segment && isAbsurd) {
      cursor.at -= RECORD_HEADER_BYTES;
      this.#lost = { at: this.#offset + cursor.at++, cause: 'no record' };
      return true;
    }
    if (tag === Tag.wholeHeap || tag === Tag.segment) return this.#startSegment(tag, length);
    if (tag === Tag.end) this.#awaitingEnd = false;

    const bodyEnd = cursor.at + length;
    if (tag <= Tag.trace && length <= LONGEST_RECORD) {
      if (bodyEnd > cursor.end) return false;
      cursor.end = bodyEnd;
      this.#readSymbol(tag);
    }
    this.#skipUntil = this.#offset + bodyEnd;
    return true;
  }

  /** Takes a whole run of string records at once, since there can be a million. */
  #readStrings(): boolean {
    const { view, at: start, end, idSize } = this.#cursor;
    let at = start;
    let count = 0;
    for (; at + RECORD_HEADER_BYTES <= end && view.getUint8(at) === Tag.string; count++) {
      const length = view.getUint32(at + 5);
      if (length < idSize || length > end - at - RECORD_HEADER_BYTES) break;
      at += RECORD_HEADER_BYTES + length;
    }
    if (count > 0) this.symbols.strings.add(this.#buffer.values.subarray(start, at), count);
    this.#cursor.at = at;
    return count > 0;
  }

  #readSymbol(tag: number): void {
    const start = this.#offset + this.#cursor.at;
    try {
      if (tag === Tag.loadClass) this.symbols.readLoadClass(this.#cursor);
      if (tag === Tag.frame) this.symbols.readFrame(this.#cursor);
      if (tag === Tag.trace) this.symbols.readTrace(this.#cursor);
    } catch (error) {
      if (error !== INCOMPLETE) throw error;
      this.damage.skipped(
        start,
        this.#offset + this.#cursor.end,
        'a class name or stack trace that is too short',
      );
    }
  }

  #startSegment(tag: number, statedLength: number): boolean {
    const cursor = this.#cursor;
    if (statedLength === 0 && cursor.at === cursor.end) return false;
    const start = this.#offset + cursor.at;
    const rest = (this.assumptions.fileBytes ?? this.stream.size ?? Infinity) - start;
    // Some writers patch the length in afterwards, and old ones let it wrap.
    const neverPatched = statedLength === 0 && HEAP_ONLY_TAGS.includes(cursor.view.getUint8(cursor.at));
    const wrapped = tag === Tag.wholeHeap && rest % 2 ** 32 === statedLength;
    if (tag === Tag.wholeHeap && rest === Infinity) this.#uncheckedEnd ??= start + statedLength;
    const end = neverPatched ? Infinity : start + (wrapped ? rest : statedLength);

    if (!this.#awaitingEnd) this.#startSnapshot();
    this.#awaitingEnd ||= tag === Tag.segment;
    if (this.#isWanted) {
      this.heap!.startSegment(end);
    } else {
      this.#skipUntil = end;
    }
    return true;
  }

  #startSnapshot(): void {
    this.snapshots++;
    if (!this.#isWanted) return;
    if (this.heap) this.damage = new Damage();
    this.heap?.staging.free();
    const describeFile = () =>
      `the first ${Math.round(100 * this.stream.fractionRead())}% of it already holds`;
    this.heap = new HeapReader(this.machine, this.#cursor, this.symbols, this.assumptions, describeFile);
  }
}
