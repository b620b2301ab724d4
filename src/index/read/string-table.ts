const RECORD_HEADER = 9;

/** The dump's names. Most are never asked for, so they stay as the records they came in. */
export class StringTable {
  #runs: DataView[] = [];
  #count = 0;
  #hashedRuns = 0;
  /** Open addressing: {run + 1, offset of the id}. A `Map` would cost ten times as much to fill. */
  #table = new Uint32Array(0);
  #decoded = new Map<bigint, string>();

  constructor(private readonly idSize: number) {}

  /** `records` are `count` whole string records, which are copied. */
  add(records: Uint8Array, count: number): void {
    // V8 copies out of shared memory a byte at a time, unless both sides are aligned alike.
    const before = records.byteOffset & 7;
    const copy = new Uint8Array(records.buffer, records.byteOffset - before, before + records.length).slice();
    this.#runs.push(new DataView(copy.buffer, before));
    this.#count += count;
  }

  get(id: bigint): string | undefined {
    let text = this.#decoded.get(id);
    if (text === undefined) {
      this.#hashNewRuns();
      const row = this.#rowOf(Number(id >> 32n), Number(id & 0xffffffffn));
      if (!this.#table[row]) return undefined;
      const run = this.#runs[this.#table[row] - 1];
      const at = this.#table[row + 1];
      text = decodeModifiedUtf8(
        new Uint8Array(run.buffer, run.byteOffset + at + this.idSize, run.getUint32(at - 4) - this.idSize),
      );
      this.#decoded.set(id, text);
    }
    return text;
  }

  #hashNewRuns(): void {
    if (this.#table.length <= 3 * this.#count) {
      this.#table = new Uint32Array(2 ** Math.ceil(Math.log2(4 * this.#count + 4)));
      this.#hashedRuns = 0;
    }
    while (this.#hashedRuns < this.#runs.length) {
      const run = this.#runs[this.#hashedRuns++];
      for (let at = RECORD_HEADER; at < run.byteLength; at += run.getUint32(at - 4) + RECORD_HEADER) {
        const row = this.#rowOf(this.#highAt(run, at), this.#lowAt(run, at));
        this.#table[row] = this.#hashedRuns;
        this.#table[row + 1] = at;
      }
    }
  }

  #rowOf(high: number, low: number): number {
    const table = this.#table;
    let row =
      (Math.imul(low ^ Math.imul(high, 0x85ebca6b), 0x9e3779b1) >>> (Math.clz32(table.length) + 1)) & ~1;
    for (; table[row]; row = (row + 2) & (table.length - 1)) {
      const run = this.#runs[table[row] - 1];
      if (this.#lowAt(run, table[row + 1]) === (low | 0) && this.#highAt(run, table[row + 1]) === (high | 0))
        break;
    }
    return row;
  }

  #highAt(run: DataView, at: number): number {
    return this.idSize === 8 ? run.getInt32(at) : 0;
  }

  #lowAt(run: DataView, at: number): number {
    return run.getInt32(at + this.idSize - 4);
  }
}

const utf8 = new TextDecoder();

/** The JVM writes NUL as two bytes and each surrogate as three, both of which UTF-8 forbids. */
function decodeModifiedUtf8(bytes: Uint8Array): string {
  let text = '';
  let start = 0;
  for (let i = 0; i < bytes.length; i++) {
    const isNul = bytes[i] === 0xc0 && bytes[i + 1] === 0x80;
    if (!isNul && !(bytes[i] === 0xed && bytes[i + 1] >= 0xa0)) continue;
    const unit = isNul ? 0 : 0xd000 | ((bytes[i + 1] & 0x3f) << 6) | (bytes[i + 2] & 0x3f);
    text += utf8.decode(bytes.subarray(start, i)) + String.fromCharCode(unit);
    start = i + (isNul ? 2 : 3);
    i = start - 1;
  }
  return text + utf8.decode(start ? bytes.subarray(start) : bytes);
}
