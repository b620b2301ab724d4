import { SHAPE_KINDS, type ObjectId, type ShapeId } from '../index/model';
import type { ObjectReader } from './object-reader';

export const STRING = 'java.lang.String';

export type Encoding = 'latin1' | 'utf-16le' | 'utf-16be';

/** Where a string's or a string builder's characters are. */
export interface TextSpan {
  array: ObjectId;
  encoding: Encoding;
  /** In characters. */
  start: number;
  length: number;
}

/** The fields that say how to read `value`. Each runtime has some of them. */
export interface TextFields {
  coder?: number;
  offset?: number;
  count?: number;
}

export const isString = (reader: ObjectReader, object: ObjectId) => reader.classes.of(object).name === STRING;

/** Undefined when the characters are not in the dump. */
export function textSpanOf(reader: ObjectReader, object: ObjectId): TextSpan | undefined {
  const array = reader.reference(object, 'value');
  if (array === undefined) return undefined;
  const [coder, offset, count] = ['coder', 'offset', 'count'].map((name) => reader.number(object, name));
  return spanIn(reader, array, { coder, offset, count });
}

export function spanIn(reader: ObjectReader, array: ObjectId, fields: TextFields): TextSpan | undefined {
  return spanOfShape(reader, array, reader.index.shapeOf(array), fields);
}

/** Reads no column, for loops over millions of strings. */
export function spanOfShape(
  reader: ObjectReader,
  array: ObjectId,
  shape: ShapeId,
  { coder, offset = 0, count }: TextFields,
): TextSpan | undefined {
  const { shapes } = reader.index;
  const type = reader.classes.all[shapes.classId[shape]].elementType;
  if (SHAPE_KINDS[shapes.kind[shape]] !== 'primitive array' || (type !== 'char' && type !== 'byte'))
    return undefined;
  const twoBytes = type === 'byte' && coder === 1;
  const encoding = type === 'char' ? 'utf-16be' : twoBytes ? machineEncoding(reader) : 'latin1';
  const capacity = shapes.length[shape] >>> (twoBytes ? 1 : 0);
  const start = Math.min(Math.max(0, offset), capacity);
  return { array, encoding, start, length: Math.min(Math.max(0, count ?? capacity), capacity - start) };
}

/** The format is big-endian, but a `byte[]` keeps the order of the machine that ran the JVM. */
function machineEncoding(reader: ObjectReader): Encoding {
  const bigEndian =
    reader.staticValue('jdk.internal.misc.UnsafeConstants', 'BIG_ENDIAN') ??
    reader.staticValue('java.lang.StringUTF16', 'HI_BYTE_SHIFT');
  return bigEndian ? 'utf-16be' : 'utf-16le';
}

export const bytesPerCharacter = (encoding: Encoding) => (encoding === 'latin1' ? 1 : 2);

/** Characters `start` up to `end` of the span, or as many as it has. */
export function readText(reader: ObjectReader, span: TextSpan, start = 0, end = span.length): string {
  const width = bytesPerCharacter(span.encoding);
  const count = Math.min(end, span.length) - start;
  return count > 0
    ? decodeText(reader.bytesOf(span.array, (span.start + start) * width, count * width)!, span.encoding)
    : '';
}

/** The start of a string, past the gate: for decisions only. By default, more than any name that a table has. */
export function rawTextOf(reader: ObjectReader, string: unknown, length = 100): string | undefined {
  const span = typeof string === 'number' && reader.file ? textSpanOf(reader, string) : undefined;
  return span && readText(reader, span, 0, length);
}

const DECODERS = {
  'utf-16le': new TextDecoder('utf-16le', { ignoreBOM: true }),
  'utf-16be': new TextDecoder('utf-16be', { ignoreBOM: true }),
};

/** Up to this length, a decoder takes longer to call than the text to copy. */
const SHORT_TEXT = 256;

export function decodeText(bytes: Uint8Array, encoding: Encoding): string {
  if (encoding === 'latin1' && bytes.length <= SHORT_TEXT)
    return String.fromCharCode.apply(null, bytes as unknown as number[]);
  // The web's "latin1" is Windows-1252, which differs from 0x80 to 0x9f. Widening each byte is exact.
  return encoding === 'latin1'
    ? DECODERS['utf-16le'].decode(new Uint16Array(bytes))
    : DECODERS[encoding].decode(bytes);
}
