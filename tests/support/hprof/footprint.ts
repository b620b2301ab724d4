import { HeapClass, type HeapObject, Instance, ObjectArray, type PrimitiveArray, typeOf } from './objects';
import { type Dialect, widthOf } from './runtimes';

const roundUp = (bytes: number, unit: number) => Math.ceil(bytes / unit) * unit;
const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);
/** About what a mirror takes before its statics. */
const CLASS_BYTES = 112;
/** Where ART's characters start inside their string. */
export const INLINE_ARRAY_OFFSET = 16;

export const fieldBytes = (type: HeapClass, referenceBytes: number) =>
  sum(type.lineage.flatMap(({ fields }) => fields.map((field) => widthOf(field.type, referenceBytes))));

/** The room that an object takes in memory, and so the distance to the next address. */
export function footprint(object: HeapObject, { layout, android, unseenBytes = 0 }: Dialect): number {
  const { objectHeader, arrayHeader, reference, alignment } = layout;
  const align = (bytes: number) => roundUp(bytes, alignment);
  if (object instanceof HeapClass) {
    const statics = [...object.statics.values()].map((value) => widthOf(typeOf(value), reference));
    return align(CLASS_BYTES + sum(statics));
  }
  if (object instanceof Instance) {
    const inline = object.inlineArray;
    if (inline)
      return align(INLINE_ARRAY_OFFSET + Math.max(1, inline.length * widthOf(inline.elementType, 0)));
    // ART declares its header as fields of Object.
    return align((android ? 0 : objectHeader) + unseenBytes + fieldBytes(object.type, reference));
  }
  if (object instanceof ObjectArray) {
    return align(roundUp(arrayHeader, reference) + object.elements.length * reference);
  }
  const { elementType, length } = object as PrimitiveArray;
  const width = widthOf(elementType, reference);
  return align(roundUp(arrayHeader, width) + length * width);
}
