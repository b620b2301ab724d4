import type { Heap } from '../../heap/heap';
import { formatAddress } from '../../heap/obj';
import type { HeapIndex } from '../../index/heap-index';
import type { ClassId, ObjectId, Strength } from '../../index/model';

/** What a person recognises an object or a crowd by. None of it is a heap value. */
export interface Label {
  className?: string;
  /** Absent for a crowd. */
  address?: string;
  classObjectOf?: string;
  /** An array's elements. */
  length?: number;
  /** The dominator's field that holds it, when one does. */
  field?: string;
  /** A crowd has its largest member's. */
  strength?: Strength;
}

/** A label by numbers, which can be cached with the index: a mapping changes the names. */
export interface LabelIds extends Pick<Label, 'address' | 'length' | 'strength'> {
  object?: ObjectId;
  classId?: ClassId;
  represents?: ClassId;
  field?: FieldId;
}

export interface FieldId {
  classId: ClassId;
  list: 'fields' | 'statics';
  place: number;
}

export function labelIdsOf(index: HeapIndex, object: ObjectId, field?: FieldId): LabelIds {
  return {
    object,
    classId: index.classOf(object).id,
    address: formatAddress(index.addressOf(object)),
    represents: index.classRepresentedBy(object)?.id,
    length: index.kindOf(object).endsWith('array') ? index.lengthOf(object) : undefined,
    strength: index.strengthOf(object),
    field,
  };
}

export function labelFrom(heap: Heap, ids: LabelIds): Label {
  const { address, length, strength, classId, represents, field } = ids;
  const nameOf = (id: ClassId | undefined) => (id === undefined ? undefined : heap.classes.all[id].name);
  return {
    address,
    length,
    strength,
    className: nameOf(classId),
    classObjectOf: nameOf(represents),
    field: field && fieldName(heap, field),
  };
}

const fieldName = (heap: Heap, { classId, list, place }: FieldId): string =>
  heap.classes.all[classId][list][place].name;

/** The first field or static by which an object holds each target. An array's elements have no names. */
export function fieldsByTarget(index: HeapIndex, holder: ObjectId | undefined): Map<ObjectId, FieldId> {
  const fields = new Map<ObjectId, FieldId>();
  if (holder === undefined) return fields;
  const { id } = index.classRepresentedBy(holder) ?? index.classOf(holder);
  for (const { target, via } of index.edgesOf(holder)) {
    if (via.kind === 'element' || via.kind === 'loaded class') break;
    if (fields.has(target)) continue;
    if (via.kind === 'static') fields.set(target, { classId: id, list: 'statics', place: via.slot });
    if (via.kind === 'field') {
      const { declaredBy, field } = index.referenceFieldsOf(id)[via.slot];
      fields.set(target, { classId: declaredBy, list: 'fields', place: field });
    }
  }
  return fields;
}
