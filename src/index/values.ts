import type { RawValue, ValueType } from './model';

/** By their codes in the file. */
export const VALUE_TYPES: Partial<Record<number, ValueType>> = {
  2: 'object',
  4: 'boolean',
  5: 'char',
  6: 'float',
  7: 'double',
  8: 'byte',
  9: 'short',
  10: 'int',
  11: 'long',
};

const PRIMITIVE_BYTES = { boolean: 1, byte: 1, char: 2, short: 2, float: 4, int: 4, double: 8, long: 8 };

/** In the file a reference is as wide as an id; in memory, as the layout says. */
export function widthOf(type: ValueType, referenceBytes: number): number {
  return type === 'object' ? referenceBytes : PRIMITIVE_BYTES[type];
}

export function readValue(view: DataView, at: number, type: ValueType, idSize: number): RawValue {
  switch (type) {
    case 'object':
      return idSize === 8 ? view.getBigUint64(at) : BigInt(view.getUint32(at));
    case 'boolean':
      return view.getUint8(at) !== 0;
    case 'char':
      return view.getUint16(at);
    case 'float':
      return view.getFloat32(at);
    case 'double':
      return view.getFloat64(at);
    case 'byte':
      return view.getInt8(at);
    case 'short':
      return view.getInt16(at);
    case 'int':
      return view.getInt32(at);
    case 'long':
      return view.getBigInt64(at);
  }
}
