import { Addresses, type AddressScale } from './addresses';
import {
  MISSING,
  NONE,
  OBJECT_MASK,
  SHARED_PLACE,
  SIZE_UNIT,
  Slot,
  STRENGTH_MASK,
  STRENGTH_SHIFT,
  type ColumnName,
  type Columns,
} from './columns';
import { firstWhere, type Column } from './machine/column';
import type { Machine } from './machine/machine';
import {
  ANDROID_HEAPS,
  ROOT_KINDS,
  SHAPE_KINDS,
  STRENGTHS,
  type Address,
  type AndroidHeap,
  type ClassId,
  type ClassRecord,
  type Edge,
  type EdgeId,
  type EdgeSource,
  type IndexSummary,
  type ObjectId,
  type Rank,
  type RootKind,
  type ShapeKind,
  type Shapes,
  type Strength,
  type ThreadRecord,
} from './model';

/** All of an index that is not a column. */
export interface IndexTables {
  summary: IndexSummary;
  classes: ClassRecord[];
  shapes: Shapes;
  threads: ThreadRecord[];
  /** What a class's reachable instances retain, with no byte counted twice. */
  retainedBytesByClass: Float64Array;
  addressScale: AddressScale;
  /** An upper bound on the edges that are weaker than strong. */
  weakEdges: number;
  remembered: Map<string, unknown>;
}

/** A reference field of an instance: `classes[declaredBy].fields[field]`. */
export interface ReferenceField {
  declaredBy: ClassId;
  field: number;
}

const SOURCES_BY_SLOT = new Map<number, EdgeSource>(
  (['superclass', 'loader', 'loaded class', 'local', 'element'] as const).map((kind) => [
    Slot[kind],
    { kind },
  ]),
);

/** A dump's graph, read an object at a time. Loops over all objects belong in kernels, run by `machine`. */
export class HeapIndex {
  readonly summary: IndexSummary;
  readonly classes: ClassRecord[];
  readonly shapes: Shapes;
  readonly threads: ThreadRecord[];
  readonly retainedBytesByClass: Float64Array;
  #addresses: Addresses;
  #headerBytesByKind: Uint8Array;
  #referenceFieldsByClass: ReferenceField[][] = [];

  constructor(
    readonly machine: Machine,
    readonly columns: Columns,
    readonly tables: IndexTables,
  ) {
    this.summary = tables.summary;
    this.classes = tables.classes;
    this.shapes = tables.shapes;
    this.threads = tables.threads;
    this.retainedBytesByClass = tables.retainedBytesByClass;
    this.#addresses = new Addresses(columns, tables.addressScale);
    this.#headerBytesByKind = Uint8Array.from(SHAPE_KINDS, (kind) => headerBytes(kind, this.summary.idSize));
  }

  /** For a job's `globals`. */
  pick<Name extends ColumnName>(...names: Name[]): Pick<Columns, Name> {
    return Object.fromEntries(names.map((name) => [name, this.columns[name]])) as Pick<Columns, Name>;
  }

  /** The `hasHigh` that kernels pass to `retainedAt`. */
  get hasHighRetained(): boolean {
    return this.columns.retainedHighByRank.length > 0;
  }

  /**
   * Computes a small, structured-clonable result once. What is known when the index is saved is cached with
   * it, so it must depend on nothing but the index: no names that a mapping could change, and no heap values.
   */
  async remember<Result>(key: string, compute: () => Result | Promise<Result>): Promise<Result> {
    const { remembered } = this.tables;
    if (!remembered.has(key)) remembered.set(key, await compute());
    return remembered.get(key) as Result;
  }

  addressOf(object: ObjectId): Address {
    return this.#addresses.addressOf(object);
  }

  objectAt(address: Address): ObjectId | undefined {
    return this.#addresses.objectAt(address);
  }

  shapeOf(object: ObjectId): number {
    return this.columns.shapeByObject.get(object);
  }

  kindOf(object: ObjectId): ShapeKind {
    return SHAPE_KINDS[this.shapes.kind[this.shapeOf(object)]];
  }

  /** `java.lang.Class` for a class object. */
  classOf(object: ObjectId): ClassRecord {
    return this.classes[this.shapes.classId[this.shapeOf(object)]];
  }

  /** The class that a class object stands for. */
  classRepresentedBy(object: ObjectId): ClassRecord | undefined {
    return this.kindOf(object) === 'class' ? this.classes[this.lengthOf(object)] : undefined;
  }

  /** An array's elements, or an instance's bytes in the file. */
  lengthOf(object: ObjectId): number {
    return this.shapes.length[this.shapeOf(object)];
  }

  androidHeapOf(object: ObjectId): AndroidHeap {
    return ANDROID_HEAPS[this.shapes.androidHeap[this.shapeOf(object)]];
  }

  shallowBytesOf(object: ObjectId): number {
    return this.shapes.shallowBytes[this.shapeOf(object)];
  }

  strengthOf(object: ObjectId): Strength {
    return STRENGTHS[this.columns.flagsByObject.get(object) & STRENGTH_MASK];
  }

  /** Where the field values or elements start in the file. Undefined for an object that has none there. */
  valuesOffsetOf(object: ObjectId): number | undefined {
    const header = this.#headerBytesByKind[this.shapes.kind[this.shapeOf(object)]];
    const { offsetByObject, offsetHighByObject } = this.columns;
    return header === 0 ? undefined : wide(offsetByObject, offsetHighByObject, object) + header;
  }

  /** Undefined for an unreachable object. */
  rankOf(object: ObjectId): Rank | undefined {
    return orUndefined(this.columns.rankByObject.get(object));
  }

  retainedBytesAt(rank: Rank): number {
    return wide(this.columns.retainedByRank, this.columns.retainedHighByRank, rank) * SIZE_UNIT;
  }

  /** An unreachable object keeps nothing alive, so it counts only itself. */
  retainedBytesOf(object: ObjectId): number {
    const rank = this.rankOf(object);
    return rank === undefined ? this.shallowBytesOf(object) : this.retainedBytesAt(rank);
  }

  /** Undefined under the virtual root, and for an unreachable object. */
  dominatorOf(object: ObjectId): ObjectId | undefined {
    return this.stepUp(this.columns.dominatorByShared, object);
  }

  /**
   * The step above in the best chain from a GC root: undefined at that root, and for an unreachable object.
   * If `edgesBetween` finds no edge from it, the object is its class.
   */
  holderOf(object: ObjectId): ObjectId | undefined {
    return this.stepUp(this.columns.holderByShared, object);
  }

  /** Reads a column, such as `holderByShared`, that only shared objects need. */
  stepUp(byShared: Column, object: ObjectId): ObjectId | undefined {
    if (this.strengthOf(object) === 'unreachable') return undefined;
    const referrer = this.columns.referrerByObject.get(object);
    return referrer < SHARED_PLACE ? referrer : orUndefined(byShared.get(referrer - SHARED_PLACE));
  }

  /** Empty unless the object is a GC root. The strongest kinds come first. */
  rootKindsOf(object: ObjectId): RootKind[] {
    const { rootObjects, rootKinds } = this.columns;
    const kinds: RootKind[] = [];
    let place = firstWhere(rootObjects.length, (i) => rootObjects.get(i) >= object);
    for (; place < rootObjects.length && rootObjects.get(place) === object; place++) {
      kinds.push(ROOT_KINDS[rootKinds.get(place)]);
    }
    return kinds;
  }

  /** Ancestors' first, so that a field has the same slot in every subclass. */
  referenceFieldsOf(classId: ClassId): ReferenceField[] {
    if (!this.#referenceFieldsByClass[classId]) {
      const { superclass, fields } = this.classes[classId];
      const own = fields.flatMap(({ type }, field) =>
        type === 'object' ? [{ declaredBy: classId, field }] : [],
      );
      const inherited = superclass === undefined ? [] : this.referenceFieldsOf(superclass);
      this.#referenceFieldsByClass[classId] = [...inherited, ...own];
    }
    return this.#referenceFieldsByClass[classId];
  }

  /** The object's edges are `first..end`: fields by slot or elements by index, then the synthetic ones. */
  edgeRangeOf(object: ObjectId): { first: EdgeId; end: EdgeId } {
    const { firstEdgeByObject } = this.columns;
    return { first: firstEdgeByObject.get(object), end: firstEdgeByObject.get(object + 1) };
  }

  /** Undefined if the target is not in the dump. */
  edgeAt(source: ObjectId, id: EdgeId): Edge | undefined {
    const edge = this.columns.edges.get(id);
    const strength = (edge >>> STRENGTH_SHIFT) & STRENGTH_MASK;
    if (strength === MISSING) return undefined;
    const via = this.#sourceOf(source, id);
    return { id, target: edge & OBJECT_MASK, strength: STRENGTHS[strength] as Edge['strength'], via };
  }

  /** Without the implied edge to the object's class. */
  *edgesOf(object: ObjectId): Generator<Edge> {
    const { first, end } = this.edgeRangeOf(object);
    for (let id = first; id < end; id++) {
      const edge = this.edgeAt(object, id);
      if (edge) yield edge;
    }
  }

  *edgesBetween(source: ObjectId, target: ObjectId): Generator<Edge> {
    const { edges } = this.columns;
    const { first, end } = this.edgeRangeOf(source);
    // An element is a bare target, which a native search finds quickly in the longest array.
    const isArray = this.kindOf(source) === 'object array';
    for (let id = first; id < end; id++) {
      if (isArray && (id = edges.indexOf(target, id, end)) < 0) return;
      const edge = (edges.get(id) & OBJECT_MASK) === target && this.edgeAt(source, id);
      if (edge) yield edge;
    }
  }

  /** The target of an instance's reference field, without the file. Undefined if null or not in the dump. */
  targetOf(object: ObjectId, slot: number): ObjectId | undefined {
    const { first, end } = this.edgeRangeOf(object);
    let id = this.columns.slotByEdge.indexOf(Math.min(slot, Slot.manyFields), first, end);
    if (id < 0) return undefined;
    id += Math.max(0, slot - Slot.manyFields);
    const edge = id < end ? this.columns.edges.get(id) : NONE;
    return ((edge >>> STRENGTH_SHIFT) & STRENGTH_MASK) === MISSING ? undefined : edge & OBJECT_MASK;
  }

  /** Undefined if there is none, or if the object is shared, as every GC root and class is. */
  onlyReferrerOf(object: ObjectId): ObjectId | undefined {
    const referrer = this.columns.referrerByObject.get(object);
    return referrer < SHARED_PLACE ? referrer : undefined;
  }

  /** The source of each edge into the object, ascending. A class's instances are not among them. */
  referrersOf(object: ObjectId): { count: number; at(place: number): ObjectId } {
    const { referrerByObject, firstReferrerByShared, referrers } = this.columns;
    const referrer = referrerByObject.get(object);
    if (referrer === NONE || referrer < SHARED_PLACE)
      return { count: referrer === NONE ? 0 : 1, at: () => referrer };
    const first = firstReferrerByShared.get(referrer - SHARED_PLACE);
    const count = firstReferrerByShared.get(referrer - SHARED_PLACE + 1) - first;
    return { count, at: (place) => referrers.get(first + place) & OBJECT_MASK };
  }

  #sourceOf(source: ObjectId, id: EdgeId): EdgeSource {
    const { slotByEdge } = this.columns;
    let slot = slotByEdge.get(id);
    if (slot > Slot.manyFields) return SOURCES_BY_SLOT.get(slot)!;
    if (slot === Slot.manyFields)
      slot += id - slotByEdge.indexOf(slot, this.edgeRangeOf(source).first, id + 1);
    return { kind: this.kindOf(source) === 'class' ? 'static' : 'field', slot };
  }
}

/** Before a record's values: a tag, an address, a trace, a length, and a class or an element type. 0 if it has none. */
function headerBytes(kind: ShapeKind, idSize: number): number {
  if (kind === 'class' || kind === 'pseudo' || kind === 'emptied array') return 0;
  return 9 + idSize + (kind === 'primitive array' ? 1 : idSize);
}

function wide(low: Column, high: Column, i: number): number {
  return low.get(i) + (high.length > 0 ? high.get(i) * 2 ** 32 : 0);
}

function orUndefined(value: number): number | undefined {
  return value === NONE ? undefined : value;
}
