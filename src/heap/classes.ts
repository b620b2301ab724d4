import type { HeapIndex } from '../index/heap-index';
import type { ClassId, ClassRecord, FieldRecord, ObjectId, ValueType } from '../index/model';
import { widthOf } from '../index/values';

/** An instance field, as it lies in the instances of one class. */
export interface Field extends FieldRecord {
  declaredBy: ClassRecord;
  /** From the start of an instance's values in the file. */
  offset: number;
  /** For a reference, its slot among the index's edges. */
  slot: number | undefined;
}

interface FieldTable {
  all: Field[];
  bySlot: Field[];
  byName: Map<string, Field | undefined>;
}

/** The dump's classes, their ancestry and their fields. Needs no file. */
export class Classes {
  /** By `ClassId`. */
  readonly names: readonly string[];
  #byName = new Map<string, ClassRecord[]>();
  #tables: FieldTable[] = [];
  #lineageNames: Set<string>[] = [];

  constructor(
    private readonly index: HeapIndex,
    readonly all: readonly ClassRecord[],
  ) {
    this.names = all.map(({ name }) => name);
    for (const record of all) {
      const namesakes = this.#byName.get(record.name);
      if (namesakes) namesakes.push(record);
      else this.#byName.set(record.name, [record]);
    }
  }

  /** `java.lang.Class` for a class object. */
  of(object: ObjectId): ClassRecord {
    return this.all[this.index.shapes.classId[this.index.shapeOf(object)]];
  }

  /** The class that a class object stands for. */
  representedBy(object: ObjectId): ClassRecord | undefined {
    const record = this.index.classRepresentedBy(object);
    return record && this.all[record.id];
  }

  /** What a person calls the object's class: a class object goes by the class that it stands for. */
  subjectOf(object: ObjectId): ClassRecord {
    return this.representedBy(object) ?? this.of(object);
  }

  /** One for each loader that defined the name. */
  named(name: string): readonly ClassRecord[] {
    return this.#byName.get(name) ?? [];
  }

  /** The class itself, then its ancestors. */
  lineageOf(classId: ClassId): ClassRecord[] {
    const lineage: ClassRecord[] = [];
    for (let id: ClassId | undefined = classId; id !== undefined; id = this.all[id].superclass)
      lineage.push(this.all[id]);
    return lineage;
  }

  /** Dumps do not record interfaces, so `name` must be a class's. */
  extends(classId: ClassId, name: string): boolean {
    return (this.#lineageNames[classId] ??= new Set(this.lineageOf(classId).map((it) => it.name))).has(name);
  }

  /** Java's `instanceof`, for a class. */
  isA(object: ObjectId | undefined, name: string): boolean {
    return object !== undefined && this.extends(this.of(object).id, name);
  }

  /** Looks a class up, once, in a table that goes by ancestors' names. The nearest for which `pick` answers wins. */
  inherited<Found>(
    pick: (ancestor: ClassRecord) => Found | undefined,
  ): (classId: ClassId) => Found | undefined {
    const foundByClass = new Map<ClassId, Found | undefined>();
    return (classId) => {
      if (!foundByClass.has(classId)) {
        let found: Found | undefined;
        for (const ancestor of this.lineageOf(classId)) found ??= pick(ancestor);
        foundByClass.set(classId, found);
      }
      return foundByClass.get(classId);
    };
  }

  /** In the file. */
  widthOf(type: ValueType): number {
    return widthOf(type, this.index.summary.idSize);
  }

  /** Its own first, then each ancestor's. */
  fieldsOf(classId: ClassId): readonly Field[] {
    return this.#tableOf(classId).all;
  }

  /** As `fieldsOf`, but each class's as its source lists them. Many JDKs dump them backwards, and then a string's `value` comes last. */
  declaredFieldsOf(classId: ClassId): readonly Field[] {
    const fields = this.fieldsOf(classId);
    const ofString = this.named('java.lang.String')[0]?.fields ?? [];
    if (this.index.summary.android || ofString.findIndex(({ name }) => name === 'value') <= 0) return fields;
    return this.lineageOf(classId).flatMap((record) =>
      fields.filter(({ declaredBy }) => declaredBy === record).reverse(),
    );
  }

  fieldAtSlot(classId: ClassId, slot: number): Field {
    return this.#tableOf(classId).bySlot[slot];
  }

  /** The nearest field of that name. `java.lang.Thread#name` starts from that ancestor, past a subclass's own `name`. */
  field(classId: ClassId, name: string): Field | undefined {
    const { all, byName } = this.#tableOf(classId);
    if (!byName.has(name)) {
      const [owner, bareName] = name.includes('#') ? name.split('#') : [this.all[classId].name, name];
      const lineage = this.lineageOf(classId);
      const start = lineage.findIndex((record) => record.name === owner);
      const visible = start < 0 ? [] : lineage.slice(start);
      byName.set(
        name,
        all.find((field) => field.name === bareName && visible.includes(field.declaredBy)),
      );
    }
    return byName.get(name);
  }

  #tableOf(classId: ClassId): FieldTable {
    if (this.#tables[classId]) return this.#tables[classId];
    const table: FieldTable = { all: [], bySlot: [], byName: new Map() };
    let offset = 0;
    for (const declaredBy of this.lineageOf(classId)) {
      const { superclass, fields } = declaredBy;
      let nextSlot = superclass === undefined ? 0 : this.index.referenceFieldsOf(superclass).length;
      for (const { name, type } of fields) {
        const field = { name, type, declaredBy, offset, slot: type === 'object' ? nextSlot++ : undefined };
        table.all.push(field);
        if (field.slot !== undefined) table.bySlot[field.slot] = field;
        offset += this.widthOf(type);
      }
    }
    return (this.#tables[classId] = table);
  }
}
