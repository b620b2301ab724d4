import type { Address, FrameRecord } from '../model';
import type { Cursor } from './cursor';
import { StringTable } from './string-table';

const ELEMENTS: Record<string, string> = {
  Z: 'boolean',
  C: 'char',
  F: 'float',
  D: 'double',
  B: 'byte',
  S: 'short',
  I: 'int',
  J: 'long',
};

interface RawFrame {
  method: bigint;
  signature: bigint;
  source: bigint;
  classSerial: number;
  line: number;
}

/** What the records outside the heap say: names and stack traces. All snapshots in a file share them. */
export class Symbols {
  readonly strings: StringTable;
  #nameByClass = new Map<Address, bigint>();
  #nameBySerial = new Map<number, bigint>();
  #frames = new Map<bigint, RawFrame>();
  #traces = new Map<number, bigint[]>();
  /** Equal frames become one object, since 100,000 threads mostly wait in the same few. */
  #frameRecords = new Map<string, FrameRecord>();

  constructor(idSize: number) {
    this.strings = new StringTable(idSize);
  }

  readLoadClass(cursor: Cursor): void {
    const serial = cursor.u4();
    const address = cursor.id();
    cursor.take(4);
    const name = cursor.id();
    this.#nameByClass.set(address, name);
    this.#nameBySerial.set(serial, name);
  }

  readFrame(cursor: Cursor): void {
    this.#frames.set(cursor.id(), {
      method: cursor.id(),
      signature: cursor.id(),
      source: cursor.id(),
      classSerial: cursor.u4(),
      line: cursor.i4(),
    });
  }

  readTrace(cursor: Cursor): void {
    const serial = cursor.u4();
    cursor.take(4);
    const frames = [];
    for (let left = cursor.u4(); left > 0; left--) frames.push(cursor.id());
    this.#traces.set(serial, frames);
  }

  classNameAt(address: Address): string | undefined {
    return this.#className(this.#nameByClass.get(address));
  }

  framesOf(traceSerial: number): FrameRecord[] {
    return (this.#traces.get(traceSerial) ?? []).map((id) => {
      const {
        method = 0n,
        signature = 0n,
        source = 0n,
        classSerial = 0,
        line = -1,
      } = this.#frames.get(id) ?? {};
      const key = `${classSerial} ${method} ${signature} ${line}`;
      const record = this.#frameRecords.get(key) ?? {
        className: this.#className(this.#nameBySerial.get(classSerial)) ?? 'unknown',
        method: this.strings.get(method) ?? 'unknown',
        signature: this.strings.get(signature) ?? '',
        sourceFile: this.strings.get(source) || undefined,
        line,
      };
      this.#frameRecords.set(key, record);
      return record;
    });
  }

  #className(id: bigint | undefined): string | undefined {
    const name = id === undefined ? undefined : this.strings.get(id);
    return name && javaName(name);
  }
}

/** `[Ljava/lang/String;` becomes `java.lang.String[]`. */
function javaName(internal: string): string {
  const name = internal.replaceAll('/', '.');
  let dimensions = 0;
  while (name[dimensions] === '[') dimensions++;
  if (dimensions === 0) return name;
  const element = name[dimensions] === 'L' ? name.slice(dimensions + 1, -1) : ELEMENTS[name[dimensions]];
  return (element ?? name.slice(dimensions)) + '[]'.repeat(dimensions);
}
