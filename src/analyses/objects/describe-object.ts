import type { Field } from '../../heap/classes';
import type { Heap } from '../../heap/heap';
import type { Obj, Value } from '../../heap/obj';
import { plural } from '../../heap/wording';
import {
  BOOT_LOADER,
  type AndroidHeap,
  type ClassRecord,
  type ObjectId,
  type RootKind,
  type ValueType,
} from '../../index/model';

export interface FieldValue {
  name: string;
  type: ValueType;
  value: Value;
  declaredBy: string;
}

export interface ObjectDescription extends Obj {
  kind: 'instance' | 'class' | 'object array' | 'primitive array';
  /** Null when only the GC roots together dominate it, and for garbage. */
  dominator: Obj | null;
  /** Its own class's first. For a class object, its statics. */
  fields: FieldValue[];
  /** An instance's class's. */
  statics: FieldValue[];
  classObject: Obj;
  /** Of its class; for a class object, of the class that it stands for. Nearest first. */
  superclasses: string[];
  loader: Obj;
  /** Ways in which it is a GC root. */
  roots: RootKind[];
  /** Short facts for a header: `GC root: thread`, `3 entries`. */
  labels: string[];
  /** Set when `collectionContents` can list it. */
  collection?: { kind: 'list' | 'set' | 'queue' | 'map'; size?: number; capacity?: number };
  androidHeap?: AndroidHeap;
  /** Without the file, `fields` holds only the references that are not null. */
  fileNeeded?: true;
}

const KINDS = {
  instance: 'instance',
  pseudo: 'instance',
  class: 'class',
  'object array': 'object array',
  'primitive array': 'primitive array',
  'emptied array': 'primitive array',
} as const;

export function describeObject(heap: Heap, args: { object: string }): ObjectDescription {
  const { index, classes } = heap;
  const object = heap.resolve(args.object);
  const kind = index.kindOf(object);
  const ownClass = classes.of(object);
  const represented = classes.representedBy(object);
  const subject = represented ?? ownClass;
  const dominator = index.dominatorOf(object);
  const roots = [...new Set(index.rootKindsOf(object))];
  const collection = collectionOf(heap, object);
  return {
    ...heap.obj(object),
    kind: KINDS[kind],
    dominator: dominator === undefined ? null : heap.obj(dominator),
    fields: represented ? staticsOf(heap, represented) : kind === 'instance' ? fieldsOf(heap, object) : [],
    statics: represented ? [] : staticsOf(heap, ownClass),
    classObject: heap.obj(ownClass.object),
    superclasses: classes
      .lineageOf(subject.id)
      .slice(1)
      .map(({ name }) => name),
    loader: heap.obj(subject.loader),
    roots,
    labels: labelsOf(heap, object, roots, collection),
    ...(collection && { collection }),
    ...(index.summary.android && { androidHeap: index.androidHeapOf(object) }),
    ...(!heap.file && kind === 'instance' && { fileNeeded: true }),
  };
}

function fieldsOf(heap: Heap, object: ObjectId): FieldValue[] {
  const valueOf = (field: Field): Value | undefined => {
    if (heap.file)
      return field.type === 'object'
        ? heap.valueAt(heap.reader.valueOf(object, field))
        : heap.values.field(object, field);
    const target = field.slot === undefined ? undefined : heap.index.targetOf(object, field.slot);
    return target === undefined ? undefined : heap.obj(target);
  };
  return heap.classes.declaredFieldsOf(heap.classes.of(object).id).flatMap((field) => {
    const value = valueOf(field);
    return value === undefined
      ? []
      : { name: field.name, type: field.type, value, declaredBy: field.declaredBy.name };
  });
}

function staticsOf(heap: Heap, { name: declaredBy, statics }: ClassRecord): FieldValue[] {
  return statics.map((field) => ({
    name: field.name,
    type: field.type,
    value: field.type === 'object' ? heap.valueAt(field.value) : heap.values.staticField(field),
    declaredBy,
  }));
}

function collectionOf(heap: Heap, object: ObjectId): ObjectDescription['collection'] {
  const collection = heap.collections.open(object);
  if (!collection) return undefined;
  return heap.file
    ? { kind: collection.kind, size: collection.size, capacity: collection.capacity }
    : { kind: collection.kind };
}

function labelsOf(
  heap: Heap,
  object: ObjectId,
  roots: RootKind[],
  collection: ObjectDescription['collection'],
): string[] {
  const strength = heap.index.strengthOf(object);
  const labels = roots.map((root) => `GC root: ${root}`);
  if (object === BOOT_LOADER) labels.push('The boot loader, which is not a Java object');
  if (strength !== 'strong')
    labels.push(strength === 'unreachable' ? 'Unreachable' : `Held only through a ${strength} reference`);
  if (heap.index.kindOf(object) === 'emptied array') labels.push('The dump leaves out its values');
  if (collection?.size !== undefined) {
    const [one, many] = collection.kind === 'map' ? ['entry', 'entries'] : ['element', 'elements'];
    labels.push(plural(collection.size, one, many));
  }
  return labels;
}
