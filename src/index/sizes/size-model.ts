import type { ClassId, ClassRecord, ObjectLayout, ValueType } from '../model';
import { widthOf } from '../values';

/** One way of turning classes and lengths into shallow sizes. */
export interface SizeModel {
  layout: ObjectLayout;
  instanceBytes(classId: ClassId): number;
  arrayBytes(elementType: ValueType, length: number): number;
  /** `bareBytes` is the size of a `java.lang.Class` without statics. */
  classObjectBytes(record: ClassRecord, bareBytes: number): number;
}

export function roundUp(bytes: number, multiple: number): number {
  return Math.ceil(bytes / multiple) * multiple;
}

export function bytesOfFields(fields: readonly { type: ValueType }[], referenceBytes: number): number {
  let bytes = 0;
  for (const { type } of fields) bytes += widthOf(type, referenceBytes);
  return bytes;
}

/** Derives something for a class from the same thing for its superclass, once for each class. */
export function inheriting<T>(
  classes: readonly ClassRecord[],
  derive: (record: ClassRecord, inherited: T | undefined) => T,
): (classId: ClassId) => T {
  const known = new Map<ClassId, T>();
  return function valueFor(classId): T {
    if (!known.has(classId)) {
      const { superclass } = classes[classId];
      known.set(
        classId,
        derive(classes[classId], superclass === undefined ? undefined : valueFor(superclass)),
      );
    }
    return known.get(classId)!;
  };
}
