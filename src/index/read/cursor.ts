import type { Address, RawValue, ValueType } from '../model';
import { readValue, VALUE_TYPES, widthOf } from '../values';

/** The record goes on past the bytes at hand. One instance, because it is thrown often and says nothing. */
export const INCOMPLETE = new Error('The record is incomplete.');

/** The bytes make no sense, so reading goes on from the next that do. */
export class Malformed extends Error {}

/** Reads big-endian values from `at` up to `end`. */
export class Cursor {
  at = 0;
  end = 0;

  constructor(
    readonly view: DataView,
    public idSize: number,
  ) {}

  /** Moves past `bytes` and returns where they start. */
  take(bytes: number): number {
    if (bytes > this.end - this.at) throw INCOMPLETE;
    return (this.at += bytes) - bytes;
  }

  u1(): number {
    return this.view.getUint8(this.take(1));
  }

  u2(): number {
    return this.view.getUint16(this.take(2));
  }

  u4(): number {
    return this.view.getUint32(this.take(4));
  }

  i4(): number {
    return this.view.getInt32(this.take(4));
  }

  id(): Address {
    const at = this.take(this.idSize);
    return this.idSize === 8 ? this.view.getBigUint64(at) : BigInt(this.view.getUint32(at));
  }

  type(): ValueType {
    const code = this.u1();
    const type = VALUE_TYPES[code];
    if (!type) throw new Malformed(`a value of unknown type ${code}`);
    return type;
  }

  value(type: ValueType): RawValue {
    return readValue(this.view, this.take(widthOf(type, this.idSize)), type, this.idSize);
  }
}
