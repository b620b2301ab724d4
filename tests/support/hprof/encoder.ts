import type { ValueType } from '../../../src/index/model';
import { HeapObject, type Stored, Typed } from './objects';

export const TYPE_TAGS = {
  object: 2,
  boolean: 4,
  char: 5,
  float: 6,
  double: 7,
  byte: 8,
  short: 9,
  int: 10,
  long: 11,
};

/** Appends big-endian values to a buffer that grows. */
export class Encoder {
  #buffer = Buffer.alloc(64);
  length = 0;

  constructor(readonly idSize: 4 | 8) {}

  #put(bytes: number, write: (buffer: Buffer, at: number) => unknown) {
    if (this.length + bytes > this.#buffer.length) {
      this.#buffer = Buffer.concat([this.#buffer], 2 * (this.length + bytes));
    }
    write(this.#buffer, this.length);
    this.length += bytes;
    return this;
  }

  u1(value: number) {
    return this.#put(1, (buffer, at) => buffer.writeUInt8(value & 0xff, at));
  }
  u2(value: number) {
    return this.#put(2, (buffer, at) => buffer.writeUInt16BE(value & 0xffff, at));
  }
  u4(value: number) {
    return this.#put(4, (buffer, at) => buffer.writeUInt32BE(value >>> 0, at));
  }
  u8(value: bigint) {
    return this.#put(8, (buffer, at) => buffer.writeBigUInt64BE(BigInt.asUintN(64, value), at));
  }
  raw(bytes: Uint8Array) {
    return this.#put(bytes.length, (buffer, at) => buffer.set(bytes, at));
  }
  zeros(count: number) {
    return this.#put(count, () => {});
  }

  id(value: Stored | undefined) {
    const id = value instanceof HeapObject ? value.address : BigInt(plain(value));
    if (id >> BigInt(8 * this.idSize)) throw new Error(`0x${id.toString(16)} is too wide for an id`);
    return this.idSize === 8 ? this.u8(id) : this.u4(Number(id));
  }

  value(type: ValueType, value: Stored | undefined) {
    if (type === 'object') return this.id(value);
    if (type === 'long') return this.u8(BigInt(plain(value)));
    const number = Number(plain(value));
    if (type === 'float') return this.#put(4, (buffer, at) => buffer.writeFloatBE(number, at));
    if (type === 'double') return this.#put(8, (buffer, at) => buffer.writeDoubleBE(number, at));
    if (type === 'int') return this.u4(number);
    return type === 'char' || type === 'short' ? this.u2(number) : this.u1(number);
  }

  /** Modified UTF-8: each UTF-16 unit on its own, and NUL in two bytes. */
  text(text: string) {
    for (const unit of codeUnits(text)) {
      if (unit > 0 && unit < 0x80) this.u1(unit);
      else if (unit < 0x800) this.u1(0xc0 | (unit >> 6)).u1(0x80 | (unit & 63));
      else
        this.u1(0xe0 | (unit >> 12))
          .u1(0x80 | ((unit >> 6) & 63))
          .u1(0x80 | (unit & 63));
    }
    return this;
  }

  /** A top-level record. */
  record(tag: number, body: Uint8Array = new Uint8Array()) {
    return this.u1(tag).u4(0).u4(body.length).raw(body);
  }

  bytes() {
    return this.#buffer.subarray(0, this.length);
  }
}

const plain = (value: Stored | undefined) =>
  (value instanceof Typed ? value.value : (value ?? 0)) as number | bigint | boolean;

export const codeUnits = (text: string) => text.split('').map((unit) => unit.charCodeAt(0));
