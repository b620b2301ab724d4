import type { Field } from '../../heap/classes';
import type { Heap } from '../../heap/heap';
import { HIDDEN, MASKED } from '../../heap/obj';
import { literalOf } from '../../heap/previews';
import type { ClassRecord, ObjectId, PrimitiveType, RawValue, ValueType } from '../../index/model';
import { CLASS, KIND_BY_TYPE, type Kind } from '../tables';

export type FieldValue = RawValue | string | undefined;

/** One step of a path, which remembers what it means for each class. */
export class Step {
  readonly index: number | undefined;
  readonly fieldByClass: (Field | null | undefined)[] = [];

  constructor(readonly name: string) {
    this.index = /^-?\d+$/.test(name) ? Number(name) : undefined;
  }
}

/** Reads fields, elements and virtual keys. What the viewer may not see reads as null. */
export class Fields {
  /** Of the value last read. It is not returned with it, because millions are read. */
  kind: Kind = 'object';

  constructor(
    private readonly heap: Heap,
    private readonly onWithheld: (as: string) => void,
  ) {}

  /** An object is its number. */
  follow(object: ObjectId, steps: Step[], isStatic = false): FieldValue {
    let value = isStatic ? this.#inheritedStatic(object, steps[0].name) : this.#read(object, steps[0]);
    for (let place = 1; place < steps.length && value !== undefined; place++)
      value = this.kind === 'object' ? this.#read(value as ObjectId, steps[place]) : undefined;
    return value;
  }

  /** The value last read, written as Java would. */
  primitiveText(value: RawValue | string): string {
    const isFloat = this.kind === 'float' || this.kind === 'double';
    const text = String(isFloat ? literalOf(this.kind as PrimitiveType, value as number) : value);
    return isFloat && /^-?\d+$/.test(text) ? `${text}.0` : text;
  }

  #read(object: ObjectId, step: Step): FieldValue {
    const { classes, index, reader, values } = this.heap;
    if (step.index !== undefined) return this.#element(object, step.index);
    const record = classes.of(object);
    const field = (step.fieldByClass[record.id] ??= classes.field(record.id, step.name) ?? null);
    if (!field || record.name === CLASS) return this.#special(object, record, step.name);
    if (field.slot !== undefined) return this.#as('object', index.targetOf(object, field.slot));
    const withheld = values.withholdsField(object, field);
    return withheld ? this.#withhold(withheld) : this.#primitive(field.type, reader.valueOf(object, field));
  }

  #special(object: ObjectId, record: ClassRecord, name: string): FieldValue {
    const { classes, index } = this.heap;
    if (name === '@class') return this.#as('object', record.object);
    if (name === '@className') return this.#as('text', record.name);
    if (name === '@shallow') return this.#as('long', index.shallowBytesOf(object));
    if (name === '@retained') return this.#as('long', index.retainedBytesOf(object));
    const represented = record.name === CLASS && classes.representedBy(object);
    if (!represented) return undefined;
    if (name === 'name') return this.#as('text', represented.name);
    if (name === '@super') return this.#as('object', classes.all[represented.superclass ?? -1]?.object);
    if (name === '@classLoader') return this.#as('object', represented.loader);
    // A dump has no instance fields for a class object, but this one is known.
    if (name === `${CLASS}#classLoader`) return this.#as('object', represented.loader || undefined);
    return this.#static(represented, name);
  }

  #inheritedStatic(object: ObjectId, name: string): FieldValue {
    const { classes } = this.heap;
    const lineage = classes.lineageOf(classes.subjectOf(object).id);
    const owner = lineage.find(({ statics }) => statics.some((field) => field.name === name));
    return owner && this.#static(owner, name);
  }

  #static({ statics }: ClassRecord, name: string): FieldValue {
    const { reader, values } = this.heap;
    const field = statics.find((candidate) => candidate.name === name);
    if (!field) return undefined;
    if (field.type === 'object') return this.#as('object', reader.objectAt(field.value));
    const shown = values.staticField(field);
    return shown === MASKED || shown === HIDDEN
      ? this.#withhold(shown)
      : this.#primitive(field.type, field.value);
  }

  #element(array: ObjectId, place: number): FieldValue {
    const { index, reader, values } = this.heap;
    if (!reader.isArray(array) || place < 0 || place >= index.lengthOf(array)) return undefined;
    const type = reader.elementTypeOf(array);
    if (type === 'object')
      return this.#as('object', (reader.elementAt(array, place) as ObjectId | null) ?? undefined);
    const withheld = values.withholds(array, place, place + 1);
    return withheld
      ? this.#withhold(withheld)
      : this.#primitive(type, reader.elements(array, place, place + 1)[0]);
  }

  #primitive(type: ValueType, raw: RawValue | undefined): FieldValue {
    return this.#as(
      KIND_BY_TYPE[type],
      type === 'char' && raw !== undefined ? String.fromCharCode(raw as number) : raw,
    );
  }

  #as(kind: Kind, value: FieldValue): FieldValue {
    this.kind = kind;
    return value;
  }

  #withhold(as: string): undefined {
    this.onWithheld(as);
    return undefined;
  }
}
