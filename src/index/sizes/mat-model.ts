import type { ClassRecord } from '../model';
import { widthOf } from '../values';
import { bytesOfFields, inheriting, roundUp, type SizeModel } from './size-model';

/** Eclipse MAT's formulas, to the byte. */
export function matModel(
  classes: readonly ClassRecord[],
  idSize: number,
  arraysOverlap: boolean,
  alignment: number,
): SizeModel {
  const reference = arraysOverlap ? 4 : idSize;
  const objectHeader = idSize + reference;
  const arrayHeader = roundUp(objectHeader + 4, reference);
  const unaligned = inheriting<number>(classes, ({ fields }, inherited) =>
    inherited === undefined ? objectHeader : roundUp(inherited + bytesOfFields(fields, reference), reference),
  );
  return {
    layout: { objectHeader, arrayHeader, reference, alignment },
    instanceBytes: (classId) => roundUp(unaligned(classId), alignment),
    arrayBytes: (type, length) =>
      roundUp(
        (type === 'object' ? objectHeader + 4 : arrayHeader) + length * widthOf(type, reference),
        alignment,
      ),
    classObjectBytes: ({ statics }) => roundUp(bytesOfFields(statics, reference), alignment),
  };
}
