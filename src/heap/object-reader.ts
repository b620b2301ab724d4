import type { ByteSource } from '../bytes/byte-source';
import { viewOf } from '../bytes/ranges';
import type { HeapIndex } from '../index/heap-index';
import type { ObjectId, RawValue, ValueType } from '../index/model';
import { readValue } from '../index/values';
import type { Classes, Field } from './classes';
import { FileNeeded } from './refusal';

/** Copying a value here costs less than making a view of it. */
const ONE_VALUE = new DataView(new ArrayBuffer(8));

/** A place in a primitive array. Only `ValueGate` turns it into a value. */
export interface PrimitiveElement {
  array: ObjectId;
  place: number;
}

/** What a slot of an array or a collection holds. A reference to an object that is not in the dump reads as null. */
export type Held = ObjectId | null | PrimitiveElement;

/**
 * Reads fields and elements as they are, whoever is asking. References in fields come from the index;
 * everything else comes from the file, and throws `FileNeeded` without it.
 */
export class ObjectReader {
  /** Set by a bulk reader that keeps some objects' values in memory. Undefined for the other objects. */
  keptBytesOf: ((object: ObjectId, start: number, length: number) => Uint8Array | undefined) | undefined;

  #valueBytesByShape: Float64Array | undefined;

  constructor(
    readonly index: HeapIndex,
    readonly classes: Classes,
    readonly file: ByteSource | undefined,
  ) {}

  /** How long an object's fields or elements are in the file. */
  get valueBytesByShape(): Float64Array {
    const { classes, index } = this;
    return (this.#valueBytesByShape ??= Float64Array.from(index.shapes.length, (length, shape) => {
      const { elementType } = classes.all[index.shapes.classId[shape]];
      return length * (elementType ? classes.widthOf(elementType) : 1);
    }));
  }

  requireFile(): ByteSource {
    if (!this.file) throw new FileNeeded();
    return this.file;
  }

  isArray(object: ObjectId): boolean {
    return this.index.kindOf(object).endsWith('array');
  }

  elementTypeOf(array: ObjectId): ValueType {
    return this.classes.of(array).elementType ?? 'object';
  }

  /** Undefined when the object has no such field. */
  fieldOf(object: ObjectId, name: string): Field | undefined {
    return this.index.kindOf(object) === 'instance'
      ? this.classes.field(this.classes.of(object).id, name)
      : undefined;
  }

  /** Undefined for null too, so that calls can be nested. */
  reference(object: ObjectId | undefined, name: string): ObjectId | undefined {
    if (object === undefined) return undefined;
    const slot = this.fieldOf(object, name)?.slot;
    return slot === undefined ? undefined : this.index.targetOf(object, slot);
  }

  /** Follows fields with dots between: `mTN.mView`. An owner before a `#` applies to the first. */
  follow(object: ObjectId | undefined, path: string): ObjectId | undefined {
    return stepsOf(path).reduce((holder, name) => this.reference(holder, name), object);
  }

  /** Undefined when the object's record is too short to have the field, as in a damaged dump. */
  valueOf(object: ObjectId, { type, offset }: Field): RawValue | undefined {
    const width = this.classes.widthOf(type);
    if (offset + width > this.index.lengthOf(object)) return undefined;
    const bytes = this.bytesOf(object, offset, width);
    if (!bytes) return undefined;
    for (let place = 0; place < width; place++) ONE_VALUE.setUint8(place, bytes[place]);
    return this.decode(ONE_VALUE, 0, type);
  }

  primitive(object: ObjectId | undefined, name: string): RawValue | undefined {
    const field = object === undefined ? undefined : this.fieldOf(object, name);
    return field && field.type !== 'object' ? this.valueOf(object!, field) : undefined;
  }

  /** The primitive field that ends a path. */
  primitiveAt(object: ObjectId, path: string): RawValue | undefined {
    const steps = stepsOf(path);
    const last = steps.pop()!;
    return this.primitive(steps.length > 0 ? this.follow(object, steps.join('.')) : object, last);
  }

  /** A size, a place or a flag. */
  number(object: ObjectId | undefined, name: string): number | undefined {
    const value = this.primitive(object, name);
    return value === undefined ? undefined : Number(value);
  }

  staticValue(className: string, name: string): RawValue | undefined {
    return this.classes.named(className)[0]?.statics.find((field) => field.name === name)?.value;
  }

  staticReference(className: string, name: string): ObjectId | undefined {
    return this.objectAt(this.staticValue(className, name));
  }

  /** Address 0 is null here, and not the boot loader. */
  objectAt(address: RawValue | undefined): ObjectId | undefined {
    return typeof address === 'bigint' && address !== 0n ? this.index.objectAt(address) : undefined;
  }

  /** Undefined for an object whose values are not in the file. */
  bytesOf(object: ObjectId, start: number, length: number): Uint8Array | undefined {
    const file = this.requireFile();
    const kept = this.keptBytesOf?.(object, start, length);
    if (kept) return kept;
    const offset = this.index.valuesOffsetOf(object);
    return offset === undefined ? undefined : file.read(offset + start, length);
  }

  /** The bytes of the elements `start` up to `end`, or of as many as the array has. */
  elementBytes(array: ObjectId, start: number, end: number): Uint8Array {
    const width = this.classes.widthOf(this.elementTypeOf(array));
    const first = Math.max(0, start);
    const count = Math.min(end, this.index.lengthOf(array)) - first;
    return (count > 0 && this.bytesOf(array, first * width, count * width)) || new Uint8Array();
  }

  elements(array: ObjectId, start: number, end: number): RawValue[] {
    const type = this.elementTypeOf(array);
    const width = this.classes.widthOf(type);
    const view = viewOf(this.elementBytes(array, start, end));
    return Array.from({ length: view.byteLength / width }, (_, i) => this.decode(view, i * width, type));
  }

  elementAt(array: ObjectId, place: number): Held {
    if (this.elementTypeOf(array) !== 'object') return { array, place };
    return this.objectAt(this.elements(array, place, place + 1)[0]) ?? null;
  }

  /** An object array's elements that are not null, in order, from the index alone. */
  *targetsOf(array: ObjectId): Generator<ObjectId> {
    for (const edge of this.index.edgesOf(array)) if (edge.via.kind === 'element') yield edge.target;
  }

  decode(view: DataView, at: number, type: ValueType): RawValue {
    return readValue(view, at, type, this.index.summary.idSize);
  }
}

/** The field names in a path. The dots of an owner's name do not separate steps. */
export function stepsOf(path: string): string[] {
  const ownerLength = path.indexOf('#') + 1;
  const [first, ...rest] = path.slice(ownerLength).split('.');
  return [path.slice(0, ownerLength) + first, ...rest];
}
