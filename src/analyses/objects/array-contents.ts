import { toHex } from '../../bytes/hex';
import { mapReadingTogether } from '../../bytes/read-together';
import type { Heap } from '../../heap/heap';
import type { Value } from '../../heap/obj';
import { literalOf } from '../../heap/previews';
import { Refusal } from '../../heap/refusal';
import { decodeText, isString, textSpanOf } from '../../heap/strings';
import type { ObjectId, ValueType } from '../../index/model';
import { pageRange, type Paging } from '../listing/paging';

export interface ArrayContentsArgs extends Paging {
  /** An array, or a string (always as text). Paging counts elements. */
  object: string;
  /** Default `values`. `hex` is for primitive arrays; `text` for `byte[]` (as UTF-8) and `char[]`. */
  as?: 'values' | 'hex' | 'text';
}

export interface ArrayContents {
  elementType: ValueType;
  total: number;
  values?: Value[];
  /** One for each element, padded to its width. */
  hex?: string[];
  text?: string;
  /** Why there are no values: `[masked]`, `[hidden]`, or that the dump left them out. */
  withheld?: string;
}

const LEFT_OUT = 'The dump leaves out these values.';

export async function arrayContents(heap: Heap, args: ArrayContentsArgs): Promise<ArrayContents> {
  const { reader, index } = heap;
  const array = heap.resolve(args.object);
  if (isString(reader, array)) return stringContents(heap, array, args);
  if (!reader.isArray(array))
    throw new Refusal(`${args.object} is a ${heap.classes.of(array).name}, and not an array or a string.`);
  reader.requireFile();

  const { as = 'values' } = args;
  const elementType = reader.elementTypeOf(array);
  const total = index.lengthOf(array);
  const { start, end } = pageRange(args, total);
  if (
    as === 'text'
      ? elementType !== 'byte' && elementType !== 'char'
      : as === 'hex' && elementType === 'object'
  ) {
    throw new Refusal(`An array of ${elementType}s cannot be shown as ${as}. Ask for its values.`);
  }
  if (elementType === 'object')
    return {
      elementType,
      total,
      values: await mapReadingTogether(reader.elements(array, start, end), (address) =>
        heap.valueAt(address),
      ),
    };
  const withheld =
    index.kindOf(array) === 'emptied array' ? LEFT_OUT : heap.values.withholds(array, start, end);
  if (withheld) return { elementType, total, withheld };
  if (as === 'values')
    return {
      elementType,
      total,
      values: reader.elements(array, start, end).map((raw) => literalOf(elementType, raw)),
    };
  if (as === 'hex')
    return {
      elementType,
      total,
      hex: hexOf(reader.elementBytes(array, start, end), heap.classes.widthOf(elementType)),
    };
  const text =
    elementType === 'char'
      ? decodeText(reader.elementBytes(array, start, end), 'utf-16be')
      : utf8Of(heap, array, start, end);
  return { elementType, total, text };
}

function stringContents(heap: Heap, string: ObjectId, paging: Paging): ArrayContents {
  heap.reader.requireFile();
  const span = textSpanOf(heap.reader, string);
  if (!span) return { elementType: 'char', total: 0, withheld: LEFT_OUT };
  const { start, end } = pageRange(paging, span.length);
  const withheld = heap.values.withholdsText(span, start, end);
  return {
    elementType: 'char',
    total: span.length,
    ...(withheld ? { withheld } : { text: heap.values.textOf(span, start, end) }),
  };
}

function hexOf(bytes: Uint8Array, width: number): string[] {
  return Array.from({ length: bytes.length / width }, (_, place) =>
    toHex(bytes.subarray(place * width, (place + 1) * width)),
  );
}

/** A character belongs to the page that it starts in, so that pages join up. */
function utf8Of({ reader }: Heap, array: ObjectId, start: number, end: number): string {
  const pastContinuation = (place: number) => {
    const following = [...reader.elementBytes(array, place, place + 3), 0];
    return place === 0 ? 0 : place + following.findIndex((byte) => byte >> 6 !== 2);
  };
  return new TextDecoder().decode(reader.elementBytes(array, pastContinuation(start), pastContinuation(end)));
}
