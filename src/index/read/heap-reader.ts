import type { Machine } from '../machine/machine';
import { ANDROID_HEAPS, type Address } from '../model';
import { widthOf } from '../values';
import { readClassDump, type ClassDump } from './class-dump';
import { INCOMPLETE, Malformed, type Cursor } from './cursor';
import { InstanceShapes } from './instance-shapes';
import { readRootDump, type RootDump } from './root-dump';
import { Staging } from './staging';
import type { Symbols } from './symbols';

const Tag = {
  class: 0x20,
  instance: 0x21,
  objectArray: 0x22,
  primitiveArray: 0x23,
  emptiedArray: 0xc3,
  androidUnreachable: 0x90,
  androidHeap: 0xfe,
} as const;

/** By the letter that Android writes. */
const HEAP_LETTERS = ANDROID_HEAPS.map((heap) => (heap === 'default' ? 0 : heap.toUpperCase().charCodeAt(0)));
const LONGEST_INSTANCE = 1 << 20;

/** What an earlier reading of the file has shown. */
export interface Assumptions {
  classes?: Map<Address, ClassDump>;
  /** KOOM leaves out the values of primitive arrays, though their segments' lengths still count them. */
  valuesStripped?: boolean;
  /** An archive does not say how much it holds. */
  fileBytes?: number;
}

/** An array that is read as it streams by, and staged once its last byte has come. */
interface LongArray {
  address: Address;
  offset: number;
  kind: 'object array' | 'primitive array';
  classAddress: Address;
  length: number;
  bytesLeft: number;
  edges: number;
}

/** Reads one snapshot's sub-records: the kernel takes the runs of ordinary objects, and this takes the rest. */
export class HeapReader {
  readonly staging: Staging;
  readonly instances: InstanceShapes;
  readonly classes: Map<Address, ClassDump>;
  readonly roots: RootDump[] = [];
  readonly longArrays: { address: Address; edges: number }[] = [];
  /** HotSpot through 17 ends a snapshot with its system classes. */
  endsWithRoots = false;
  /** An offset in the file. */
  segmentEnd = 0;
  #longArray: LongArray | undefined;
  #stagedClasses = new Set<Address>();

  constructor(
    machine: Machine,
    private readonly cursor: Cursor,
    symbols: Symbols,
    private readonly assumptions: Assumptions,
    describeFile: () => string,
  ) {
    this.classes = assumptions.classes ?? new Map();
    this.staging = new Staging(machine, cursor.idSize, describeFile);
    this.instances = new InstanceShapes(this.staging, cursor, symbols, this.classes);
  }

  /** The bytes of a long primitive array that are still to come, which need not even be copied. */
  get bytesToSkip(): number {
    return this.#longArray?.kind === 'primitive array' ? this.#longArray.bytesLeft : 0;
  }

  startSegment(end: number): void {
    this.segmentEnd = end;
    this.staging.core.androidHeap.value = 0;
  }

  /**
   * Reads whole sub-records up to the cursor's end, and leaves it at the first that is incomplete.
   * A position in the cursor plus `toOffset` is an offset in the file.
   */
  read(toOffset: number): void {
    const { cursor } = this;
    const pointer = cursor.view.byteOffset;
    while (this.#continueLongArray()) {
      const from = cursor.at;
      const start =
        (this.staging.core.stageObjects(pointer + from, pointer + cursor.end, from + toOffset) >>> 0) -
        pointer;
      if (start > from) this.endsWithRoots = false;
      cursor.at = start;
      if (start === cursor.end) return;
      try {
        if (!this.#readOne(start + toOffset, this.segmentEnd - toOffset)) return;
        cursor.end = Math.min(cursor.end, this.segmentEnd - toOffset);
      } catch (error) {
        cursor.at = start;
        if (error !== INCOMPLETE) throw error;
        if (cursor.end + toOffset < this.segmentEnd) return;
        throw new Malformed('a record that runs past the end of its segment');
      }
    }
  }

  /** Accounts for bytes of the long array that were dealt with. */
  advance(bytes: number): void {
    const array = this.#longArray!;
    array.bytesLeft -= bytes;
    if (array.bytesLeft > 0) return;
    this.staging.addObject(array.address, array.offset, array.kind, array.classAddress, array.length);
    this.#endLongArray(array);
  }

  /** An array that was cut is left out, but its staged parts still need room if its address has another object. */
  abandonLongArray(): void {
    if (this.#longArray) this.#endLongArray(this.#longArray);
  }

  #endLongArray(array: LongArray): void {
    if (array.edges > 0) this.longArrays.push(array);
    this.#longArray = undefined;
  }

  /** True once there is no long array left to read. */
  #continueLongArray(): boolean {
    const { cursor, staging } = this;
    for (let array = this.#longArray; array; array = this.#longArray) {
      let bytes = Math.min(array.bytesLeft, cursor.end - cursor.at);
      if (array.kind === 'object array') {
        const count = Math.min(Math.floor(bytes / cursor.idSize), staging.core.SHORT_ARRAY.value);
        staging.ensureRoom(count, array.address);
        array.edges += staging.core.stageElements(
          array.address,
          cursor.view.byteOffset + cursor.at,
          count,
          array.edges,
        );
        bytes = count * cursor.idSize;
      }
      if (bytes === 0) return false;
      cursor.at += bytes;
      this.advance(bytes);
    }
    return true;
  }

  /** False if more bytes are needed. */
  #readOne(offset: number, segmentEnd: number): boolean {
    const { cursor, staging } = this;
    const start = cursor.at;
    const tag = cursor.u1();
    if (tag >= Tag.instance && tag <= Tag.primitiveArray)
      return this.#prepareFor(tag, start, offset, segmentEnd);
    if (tag === Tag.class) {
      const dump = readClassDump(cursor);
      if (dump.address === 0n || this.#stagedClasses.has(dump.address)) return true;
      this.#stagedClasses.add(dump.address);
      if (!this.classes.has(dump.address)) this.classes.set(dump.address, dump);
      staging.addObject(dump.address, offset, 'class', dump.address, 0);
    } else if (tag === Tag.emptiedArray) {
      const address = cursor.id();
      cursor.take(4);
      const length = cursor.u4();
      staging.addObject(address, offset, 'emptied array', this.#primitiveType().code, length);
    } else if (tag === Tag.androidHeap) {
      const letter = cursor.u4();
      cursor.id();
      staging.core.androidHeap.value = Math.max(0, HEAP_LETTERS.indexOf(letter));
    } else if (tag === Tag.androidUnreachable) {
      cursor.id();
    } else {
      const root = readRootDump(tag, cursor);
      this.roots.push(root);
      this.endsWithRoots ||= root.kind === 'system class';
    }
    return true;
  }

  /** Sees to whatever stopped the kernel at this object. False if that is a lack of bytes. */
  #prepareFor(tag: number, start: number, offset: number, segmentEnd: number): boolean {
    const { cursor, staging } = this;
    const address = cursor.id();
    cursor.take(4);
    const { kind, classAddress, length, bytes } = this.#readObjectHeader(tag);
    if (bytes > segmentEnd - cursor.at) throw new Malformed('an object that is longer than its segment');
    if (kind === 'primitive array' && this.assumptions.valuesStripped) {
      staging.addObject(address, offset, 'emptied array', classAddress, length);
      this.segmentEnd -= bytes;
      return true;
    }
    const isHere = bytes <= cursor.end - cursor.at;

    if (kind === 'instance') {
      if (bytes > LONGEST_INSTANCE) throw new Malformed(`an instance of ${bytes} bytes`);
      if (isHere) this.instances.prepare(address, classAddress, length);
    } else if (kind === 'object array' ? length > staging.core.SHORT_ARRAY.value : !isHere) {
      this.#longArray = { address, offset, kind, classAddress, length, bytesLeft: bytes, edges: 0 };
      return true;
    } else if (isHere) {
      staging.ensureShape({ kind, classAddress, length });
      staging.ensureRoom(kind === 'object array' ? length : 0, address);
    }
    cursor.at = start;
    return isHere;
  }

  #readObjectHeader(tag: number) {
    const { cursor } = this;
    if (tag === Tag.instance) {
      const classAddress = cursor.id();
      const length = cursor.u4();
      return { kind: 'instance', classAddress, length, bytes: length } as const;
    }
    const length = cursor.u4();
    if (tag === Tag.objectArray) {
      return {
        kind: 'object array',
        classAddress: cursor.id(),
        length,
        bytes: length * cursor.idSize,
      } as const;
    }
    const { code, width } = this.#primitiveType();
    return { kind: 'primitive array', classAddress: code, length, bytes: length * width } as const;
  }

  #primitiveType(): { code: bigint; width: number } {
    const type = this.cursor.type();
    if (type === 'object') throw new Malformed('a primitive array of references');
    return { code: BigInt(this.cursor.view.getUint8(this.cursor.at - 1)), width: widthOf(type, 0) };
  }
}
