/** The engine's memory. Its views are replaced whenever it grows. */
interface Module {
  HEAPU8: Uint8Array;
  HEAPF64: Float64Array;
  _malloc(size: number): number;
  _free(pointer: number): void;
}

/** Bytes stand for Latin-1 text, which then never becomes a JavaScript string. */
export type Returned = number | bigint | string | Uint8Array | null | undefined;

/** A function that SQL can call. Its arguments are INTEGER, DOUBLE or VARCHAR. */
export interface Callable {
  returns: 'int' | 'long' | 'float' | 'double' | 'text';
  call(a: never, b: never, c: never): Returned;
}

interface Description {
  rows: number;
  args: { physicalType: string; validityBuffer: number; dataBuffer: number; lengthBuffer?: number }[];
}

const RESULTS = { int: Int32Array, float: Float32Array, double: Float64Array };
const MOST_ROWS = 2048;
const MOST_TEXT_BYTES = 2 ** 30;

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const encoder = new TextEncoder();

/**
 * Answers the engine's calls, a vector of rows at a time. It replaces the stock bridge, which has no 64-bit results and
 * garbles text. The layout of requests and responses is that of `CallScalarUDFFunction` in DuckDB-WASM's `webdb.cc`.
 */
export class CallBridge {
  readonly callables: Callable[] = [];
  /** The engine reports a failed call as text, so the error itself waits here. */
  failure: unknown;
  #text = new Uint8Array(1 << 16);
  /** In the engine's memory: a vector's pointers, its lengths and its text, all of which the engine copies. */
  #textArea = { pointer: 0, size: 0 };

  answer = (module: object, ...[response, id, description, descriptionSize, buffers, size]: number[]) => {
    const engine = module as Module;
    let outcome: number[];
    try {
      const { rows, args } = JSON.parse(textAt(engine, description >>> 0, descriptionSize)) as Description;
      const pointers = new Float64Array(engine.HEAPU8.buffer, buffers >>> 0, size / 8);
      const columns = args.map((arg) => argumentOf(engine, arg, pointers, rows));
      const parts = this.#results(engine, this.callables[id - 1], columns, rows);
      outcome = [0, copyIn(engine, Float64Array.from(parts)), 0];
    } catch (error) {
      this.failure = error;
      outcome = [1, copyIn(engine, new Uint8Array(1)), 0];
    }
    engine.HEAPF64.set(outcome, response >>> 3);
  };

  /** Pointers to the data, to which rows are not null, and to the lengths of text. The engine frees the first two. */
  #results(
    engine: Module,
    { returns, call }: Callable,
    columns: ArrayLike<unknown>[],
    rows: number,
  ): number[] {
    const [a, b, c] = columns as (ArrayLike<never> | undefined)[];
    const present = new Uint8Array(rows);
    // One loop that stored into arrays of every type would be slow for all of them.
    const numbers = new Float64Array(rows);
    const longs = new BigInt64Array(returns === 'long' ? rows : 0);
    let textEnd = 0;
    for (let row = 0; row < rows; row++) {
      const value = call(a![row], b?.[row] as never, c?.[row] as never);
      if (value === null || value === undefined) continue;
      present[row] = 1;
      if (returns === 'text')
        textEnd += numbers[row] = this.#writeText(value as string | Uint8Array, textEnd);
      else if (returns === 'long') longs[row] = BigInt(value as number);
      else numbers[row] = value as number;
    }
    const values = returns === 'long' ? longs : returns === 'text' ? numbers : new RESULTS[returns](numbers);
    const [data, lengths] =
      returns === 'text' ? this.#placeText(engine, numbers, textEnd) : [copyIn(engine, values), 0];
    return [data, copyIn(engine, present), lengths];
  }

  /** Gives the bytes written. */
  #writeText(text: string | Uint8Array, start: number): number {
    const needed = start + 3 * text.length;
    if (needed > this.#text.length) {
      if (needed > MOST_TEXT_BYTES) throw new OutOfRoom();
      const larger = new Uint8Array(Math.min(2 * needed, MOST_TEXT_BYTES));
      larger.set(this.#text.subarray(0, start));
      this.#text = larger;
    }
    const bytes = this.#text;
    if (typeof text === 'string') {
      // Calling the encoder takes longer than copying a short name.
      let copied = 0;
      for (let code; copied < text.length && (code = text.charCodeAt(copied)) < 0x80;)
        bytes[start + copied++] = code;
      return copied === text.length ? copied : encoder.encodeInto(text, bytes.subarray(start)).written;
    }
    let end = start;
    for (let place = 0; place < text.length; place++) {
      const code = text[place];
      if (code >= 0x80) bytes[end++] = 0xc0 | (code >> 6);
      bytes[end++] = code < 0x80 ? code : 0x80 | (code & 0x3f);
    }
    return end - start;
  }

  #placeText(engine: Module, lengths: Float64Array, textBytes: number): number[] {
    const tableBytes = MOST_ROWS * 8;
    const size = 2 * tableBytes + textBytes;
    if (size > this.#textArea.size) {
      const pointer = allocate(engine, size);
      engine._free(this.#textArea.pointer);
      this.#textArea = { pointer, size };
    }
    const { pointer } = this.#textArea;
    const table = new Float64Array(engine.HEAPU8.buffer, pointer, 2 * MOST_ROWS);
    let start = pointer + 2 * tableBytes;
    engine.HEAPU8.set(this.#text.subarray(0, textBytes), start);
    for (let row = 0; row < lengths.length; start += lengths[row++]) table[row] = start;
    table.set(lengths, MOST_ROWS);
    return [pointer, pointer + tableBytes];
  }
}

/** A result does not fit in the engine's memory. */
class OutOfRoom extends RangeError {}

function allocate(engine: Module, size: number): number {
  const pointer = engine._malloc(Math.max(1, size)) >>> 0;
  if (pointer === 0) throw new OutOfRoom();
  return pointer;
}

function copyIn(engine: Module, { buffer, byteLength }: ArrayBufferView): number {
  const pointer = allocate(engine, byteLength);
  engine.HEAPU8.set(new Uint8Array(buffer), pointer);
  return pointer;
}

const textAt = (engine: Module, start: number, length: number) =>
  decoder.decode(engine.HEAPU8.subarray(start, start + length));

/** Valid until the engine's memory grows, which it cannot while the rows are computed. */
function argumentOf(engine: Module, arg: Description['args'][0], pointers: Float64Array, rows: number) {
  const { buffer } = engine.HEAPU8;
  const present = new Uint8Array(buffer, pointers[arg.validityBuffer], rows);
  const start = pointers[arg.dataBuffer];
  const data =
    arg.physicalType === 'INT32'
      ? new Int32Array(buffer, start, rows)
      : new Float64Array(buffer, start, rows);
  if (arg.lengthBuffer === undefined)
    return present.includes(0) ? Array.from(data, (value, row) => (present[row] ? value : null)) : data;
  const lengths = new Float64Array(buffer, pointers[arg.lengthBuffer], rows);
  return Array.from(data, (text, row) => (present[row] ? textAt(engine, text, lengths[row]) : null));
}
