import { LAST_RESORT, MISSING, Slot, STRENGTH_MASK, STRENGTH_SHIFT } from '../columns';
import {
  isMadeUp,
  SHAPE_KINDS,
  STRENGTHS,
  type Accounting,
  type ClassRecord,
  type ObjectId,
  type Shapes,
  type Strength,
  type ThreadRecord,
} from '../model';
import type { Resolve } from './address-map';

const REFERENCE_STRENGTHS = new Map<string, Strength>([
  ['java.lang.ref.SoftReference', 'soft'],
  ['java.lang.ref.WeakReference', 'weak'],
  ['java.lang.ref.FinalReference', 'finalizer'],
  ['java.lang.ref.FinalizerReference', 'finalizer'],
  ['java.lang.ref.PhantomReference', 'phantom'],
]);
/** Android moves a finalizable object from `referent` to `zombie` while it waits. */
const REFERENTS = new Set(['java.lang.ref.Reference.referent', 'java.lang.ref.FinalizerReference.zombie']);
/** These hold as strongly as any field, but seldom explain why something is alive. */
const LAST_RESORT_FIELDS = new Set([
  'java.lang.ThreadLocal$ThreadLocalMap$Entry.value',
  'java.lang.ref.Reference.discovered',
]);
const MARKED_CLASSES = new Set(
  [...REFERENTS, ...LAST_RESORT_FIELDS].map((name) => name.replace(/\.\w+$/, '')),
);

/** A hidden class can be unloaded while its loader lives. */
const HIDDEN_CLASS = /[+.]0x[0-9a-f]+(\[\])*$|\$\$Lambda\$\d+(\[\])*$|LambdaForm\$[A-Z]*MH$/;

/** Edges that no instance or array record holds, by source, as pairs of an edge and its slot. */
export type AddedEdges = Map<ObjectId, number[]>;

/** The edges of classes, from loaders to their classes, and from threads to their locals. */
export function findAddedEdges(
  classes: readonly ClassRecord[],
  threads: readonly ThreadRecord[],
  accounting: Accounting,
  resolve: Resolve,
): AddedEdges {
  const added: AddedEdges = new Map();
  const add = (source: ObjectId, edge: number, slot: number) => {
    if (!added.get(source)?.push(edge, slot)) added.set(source, [edge, slot]);
  };
  const lastResort = accounting === 'jvm' ? LAST_RESORT : 0;

  for (const { object, statics, superclass, loader } of classes) {
    statics.forEach((field, slot) => {
      const target = field.type === 'object' ? resolve(field.value as bigint) : undefined;
      const priority = target !== undefined && isMadeUp(field.name) ? lastResort : 0;
      const edge = target === undefined ? object | (MISSING << STRENGTH_SHIFT) : target | priority;
      if (target !== undefined || slot >= Slot.manyFields) add(object, edge, Math.min(slot, Slot.manyFields));
    });
    if (superclass !== undefined) add(object, classes[superclass].object | lastResort, Slot.superclass);
    add(object, loader | lastResort, Slot.loader);
  }
  if (accounting === 'jvm') {
    for (const { object, name, loader } of classes)
      if (!HIDDEN_CLASS.test(name)) add(loader, object, Slot['loaded class']);
  }
  for (const thread of threads) {
    for (const local of new Set(thread.locals.map(({ object }) => object)))
      add(thread.object, local | lastResort, Slot.local);
  }
  return added;
}

export interface FieldMarks {
  /** Lists of strengths and priorities by slot. */
  marks: number[];
  /** Where in `marks` the shape's list starts, or 0 if its fields are all plain. */
  marksByShape: Uint32Array;
  weakFieldsByShape: Uint8Array;
}

export function findFieldMarks(
  classes: readonly ClassRecord[],
  shapes: Pick<Shapes, 'classId' | 'kind'>,
  accounting: Accounting,
): FieldMarks {
  const marks = [0];
  const weakFieldsByShape = new Uint8Array(shapes.kind.length);
  const marksByShape = shapes.classId.map((classId, shape) => {
    const own =
      accounting === 'jvm' && SHAPE_KINDS[shapes.kind[shape]] === 'instance' && marksOf(classes, classId);
    if (!own) return 0;
    weakFieldsByShape[shape] = own.filter((mark) => mark & STRENGTH_MASK).length;
    return marks.push(...own) - own.length;
  });
  return { marks, marksByShape, weakFieldsByShape };
}

function marksOf(classes: readonly ClassRecord[], classId: number): number[] | undefined {
  const lineage: ClassRecord[] = [];
  for (let id: number | undefined = classId; id !== undefined; id = classes[id].superclass)
    lineage.unshift(classes[id]);
  if (!lineage.some(({ name }) => MARKED_CLASSES.has(name))) return undefined;
  const strength = lineage.reduce<Strength>(
    (found, { name }) => REFERENCE_STRENGTHS.get(name) ?? found,
    'strong',
  );
  const marks = lineage.flatMap(({ name, fields }) =>
    fields
      .filter(({ type }) => type === 'object')
      .map((field) => {
        if (REFERENTS.has(`${name}.${field.name}`)) return STRENGTHS.indexOf(strength);
        return LAST_RESORT_FIELDS.has(`${name}.${field.name}`) ? LAST_RESORT >>> STRENGTH_SHIFT : 0;
      }),
  );
  return [...marks.slice(0, Slot.manyFields), 0];
}
