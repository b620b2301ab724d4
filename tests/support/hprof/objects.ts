import type { AndroidHeap, PrimitiveType, ValueType } from '../../../src/index/model';

/** A value whose type cannot be told from JavaScript's. Of type `object`, it is a bare address. */
export class Typed {
  constructor(
    readonly type: ValueType,
    readonly value: number | bigint,
  ) {}
}
export const typed = (type: PrimitiveType, value: number | bigint) => new Typed(type, value);
/** A reference to an address, whether or not anything is there. */
export const pointer = (address: bigint) => new Typed('object', address);

export type Stored = HeapObject | Typed | number | bigint | boolean | null;
/** A string becomes a new `java.lang.String`. Numbers are ints (or doubles), and bigints are longs. */
export type Value = Stored | string;
export type Values = Record<string, Value>;

export function typeOf(value: Stored): ValueType {
  if (value instanceof Typed) return value.type;
  if (typeof value === 'number') return Number.isInteger(value) ? 'int' : 'double';
  if (typeof value === 'bigint') return 'long';
  return typeof value === 'boolean' ? 'boolean' : 'object';
}

export interface Owner {
  add(object: HeapObject): AndroidHeap;
  store(value: Value): Stored;
  assignAddresses(): void;
}

export abstract class HeapObject {
  heap: AndroidHeap;
  omitted = false;
  assignedAddress: bigint | undefined;

  constructor(protected readonly owner: Owner) {
    this.heap = owner.add(this);
  }

  get address(): bigint {
    if (this.assignedAddress === undefined) this.owner.assignAddresses();
    return this.assignedAddress!;
  }

  /** The address as tools write it. */
  get hex() {
    return `0x${this.address.toString(16)}`;
  }

  at(address: bigint) {
    this.assignedAddress = address;
    return this;
  }

  /** Leaves the record out, so that references to it dangle. */
  omit() {
    this.omitted = true;
    return this;
  }
}

export interface Field {
  name: string;
  type: ValueType;
}

export class HeapClass extends HeapObject {
  superclass: HeapClass | undefined;
  loader: HeapObject | undefined;
  /** Whether a system class root holds it. By default, the boot loader's classes are held. */
  sticky: boolean | undefined;
  readonly fields: Field[] = [];
  readonly statics = new Map<string, Stored>();

  constructor(
    owner: Owner,
    readonly name: string,
  ) {
    super(owner);
  }

  /** Itself, then each ancestor. */
  get lineage(): HeapClass[] {
    return [this, ...(this.superclass?.lineage ?? [])];
  }

  /** Sets static fields. */
  set(statics: Values) {
    for (const [name, value] of Object.entries(statics)) this.statics.set(name, this.owner.store(value));
    return this;
  }

  /** The nearest field of that name. `app.Base.name` reaches one that a subclass hides. */
  field(key: string) {
    for (const { name, fields } of this.lineage) {
      const found = fields.find((field) => key === field.name || key === `${name}.${field.name}`);
      if (found) return found;
    }
  }
}

export class Instance extends HeapObject {
  readonly values = new Map<Field, Stored>();
  /** The characters that ART keeps inside a string, and dumps as an array of their own. */
  inlineArray: PrimitiveArray | undefined;

  constructor(
    owner: Owner,
    readonly type: HeapClass,
  ) {
    super(owner);
  }

  /** Sets fields. One that the class lacks is added to it. */
  set(values: Values) {
    for (const [name, given] of Object.entries(values)) {
      const value = this.owner.store(given);
      if (!this.type.field(name)) this.type.fields.push({ name, type: typeOf(value) });
      const field = this.type.field(name)!;
      if ((field.type === 'object') !== (typeOf(value) === 'object')) {
        throw new Error(`${this.type.name}.${name} is of type ${field.type}, not ${typeOf(value)}`);
      }
      this.values.set(field, value);
    }
    return this;
  }
}

export class ObjectArray extends HeapObject {
  constructor(
    owner: Owner,
    readonly type: HeapClass,
    readonly elements: Stored[],
  ) {
    super(owner);
  }
}

export class PrimitiveArray extends HeapObject {
  hasValues = true;

  constructor(
    owner: Owner,
    readonly elementType: PrimitiveType,
    readonly length: number,
    /** Undefined for zeros. */
    readonly elements: ArrayLike<number | bigint | boolean> | undefined,
  ) {
    super(owner);
  }

  /** Writes Android's record that has a length but no values. */
  emptied() {
    this.hasValues = false;
    return this;
  }
}
