import { isMadeUp, type ClassId, type ClassRecord, type ObjectLayout, type ValueType } from '../model';
import { widthOf } from '../values';
import { bytesOfFields, inheriting, roundUp, type SizeModel } from './size-model';

/** From JDK 15 on, a class's fields may fill the gaps that its ancestors left. */
export type Packing = 'fills inherited gaps' | 'starts after ancestors';

/** Fields that HotSpot adds and never dumps. A pointer is as wide as an id. */
const INJECTED = new Map<string, (ValueType | 'pointer')[]>([
  ['java.lang.Class', ['pointer', 'pointer', 'int', 'int', 'object', 'object', 'object']],
  ['java.lang.ClassLoader', ['pointer']],
  ['java.lang.Module', ['pointer']],
  ['jdk.internal.vm.StackChunk', ['pointer', 'int', 'byte', 'object']],
  ['java.lang.invoke.MemberName', ['pointer']],
  ['java.lang.invoke.ResolvedMethodName', ['pointer', 'object']],
]);

interface Packed {
  end: number;
  /** Unused bytes before `end`, as single offsets. There are never more than a few. */
  gaps: number[];
}

export function hotSpotModel(
  classes: readonly ClassRecord[],
  idSize: number,
  layout: ObjectLayout,
  packing: Packing,
): SizeModel {
  const { objectHeader, reference } = layout;
  const packed = inheriting<Packed>(
    classes,
    ({ name, fields }, inherited = { end: objectHeader, gaps: [] }) => {
      const injected = INJECTED.get(name) ?? [];
      const types = [...fields.map(({ type }) => type), ...injected.filter((type) => type !== 'pointer')];
      const primitives = types.filter((type) => type !== 'object').map((type) => widthOf(type, 0));
      const pointers = injected.filter((type) => type === 'pointer').map(() => idSize);
      const references = types.filter((type) => type === 'object').map(() => reference);
      const start =
        packing === 'fills inherited gaps' ? inherited : { end: roundUp(inherited.end, reference), gaps: [] };
      return pack(start, [...[...primitives, ...pointers].sort((a, b) => b - a), ...references]);
    },
  );
  return modelOf(layout, (classId) => packed(classId).end);
}

/** Android and GraalVM write each class's real instance size. */
export function declaredModel(layout: ObjectLayout, declaredBytes: (classId: ClassId) => number): SizeModel {
  return modelOf(layout, (classId) => Math.max(layout.objectHeader, declaredBytes(classId)));
}

function modelOf(layout: ObjectLayout, unalignedBytes: (classId: ClassId) => number): SizeModel {
  const { arrayHeader, reference, alignment } = layout;
  return {
    layout,
    instanceBytes: (classId) => roundUp(unalignedBytes(classId), alignment),
    arrayBytes(type, length) {
      const width = widthOf(type, reference);
      return roundUp(roundUp(arrayHeader, width) + length * width, alignment);
    },
    classObjectBytes({ statics }, bareBytes) {
      const real = statics.filter(({ name }) => !isMadeUp(name));
      return roundUp(bareBytes + bytesOfFields(real, reference), alignment);
    },
  };
}

/** Each field goes to the first aligned gap that holds it, or else to the end. */
function pack(start: Packed, widths: readonly number[]): Packed {
  let { end, gaps } = start;
  for (const width of widths) {
    const found = gaps.findIndex((at, i) => at % width === 0 && gaps[i + width - 1] === at + width - 1);
    if (found >= 0) {
      gaps = gaps.toSpliced(found, width);
    } else {
      while (end % width !== 0) gaps = [...gaps, end++];
      end += width;
    }
  }
  return { end, gaps };
}
