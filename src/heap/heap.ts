import type { ByteSource } from '../bytes/byte-source';
import { mapReadingTogether } from '../bytes/read-together';
import type { HeapIndex } from '../index/heap-index';
import type { ClassRecord, ObjectId, RawValue } from '../index/model';
import { Classes } from './classes';
import { Collections } from './collections/collections';
import type { Mapping } from './mapping';
import { Secrets } from './masking/secrets';
import { RecentResults } from './memo';
import { formatAddress, parseAddress, type Obj, type Value, type Visibility } from './obj';
import { ObjectReader, type Held } from './object-reader';
import { Refusal } from './refusal';
import { restoreNames } from './restore-names';
import { ValueGate } from './value-gate';

function readersOf(index: HeapIndex, file: ByteSource | undefined, records: ClassRecord[]) {
  const classes = new Classes(index, records);
  const reader = new ObjectReader(index, classes, file);
  return { classes, reader, collections: new Collections(reader) };
}

function partsOf(index: HeapIndex, file: ByteSource | undefined, mapping: Mapping | undefined) {
  const names = restoreNames(index.classes, mapping);
  const readers = readersOf(index, file, names.classes);
  const namings = names.mapping ? [readersOf(index, file, index.classes), readers] : [readers];
  return {
    names,
    ...readers,
    secrets: new Secrets(readers.reader, readers.collections, namings),
    recent: new RecentResults(),
  };
}

/** A dump's objects, as one viewer may see them. */
export class Heap {
  /** With the mapping's names, unlike `index.classes`. */
  readonly classes: Classes;
  /** For an analysis's own decisions. What it reads must not go into an answer, except through `values`. */
  readonly reader: ObjectReader;
  /** The one way out for text and numbers that the heap holds. */
  readonly values: ValueGate;
  readonly collections: Collections;

  constructor(
    readonly index: HeapIndex,
    readonly file: ByteSource | undefined,
    mapping?: Mapping,
    readonly visibility: Visibility = 'masked',
    private readonly parts = partsOf(index, file, mapping),
  ) {
    this.classes = parts.classes;
    this.reader = parts.reader;
    this.collections = parts.collections;
    this.values = new ValueGate(parts.reader, parts.secrets, visibility);
  }

  /** The same heap and caches, for another viewer. */
  seenWith(visibility: Visibility): Heap {
    return new Heap(this.index, this.file, undefined, visibility, this.parts);
  }

  /** The index's, and the mapping's when it fits badly. */
  get warnings(): string[] {
    return [...this.index.summary.warnings, ...this.mappingWarnings];
  }

  get mappingWarnings(): string[] {
    return this.parts.names.warnings;
  }

  /** Undefined when there is none, or it was refused for fitting badly. */
  get mapping(): Mapping | undefined {
    return this.parts.names.mapping;
  }

  /** Keeps work for the next page. Every viewer shares it, so a key names the visibility if the result depends on that. */
  cached<Result>(key: string, make: () => Result): Result {
    return this.parts.recent.get(key, make);
  }

  /**
   * As `index.remember`, for a result with names in it and no heap values. Under a mapping the names are not the
   * index's, so it is only cached.
   */
  remember<Result>(key: string, find: () => Promise<Result>): Promise<Result> {
    return this.mapping ? this.cached(key, find) : this.index.remember(key, find);
  }

  find(address: string): ObjectId | undefined {
    const parsed = parseAddress(address);
    return parsed === undefined ? undefined : this.index.objectAt(parsed);
  }

  resolve(address: string): ObjectId {
    const object = this.find(address);
    if (object !== undefined) return object;
    throw new Refusal(
      parseAddress(address) === undefined
        ? `"${address.slice(0, 80)}" is not an address. An address looks like 0x12d368b8.`
        : `There is no object at ${address} in this dump. Addresses differ between dumps, so take one from this dump's lists.`,
    );
  }

  addressOf(object: ObjectId): string {
    return formatAddress(this.index.addressOf(object));
  }

  /** An Obj from the index alone, for pictures of thousands of objects. */
  bareObj(object: ObjectId): Obj {
    const { index, classes } = this;
    const obj: Obj = {
      address: this.addressOf(object),
      className: classes.of(object).name,
      shallowBytes: index.shallowBytesOf(object),
      retainedBytes: index.retainedBytesOf(object),
    };
    const represented = classes.representedBy(object);
    if (represented) obj.classObjectOf = represented.name;
    if (this.reader.isArray(object)) obj.length = index.lengthOf(object);
    const strength = index.strengthOf(object);
    if (strength !== 'strong') obj.strength = strength;
    return obj;
  }

  obj(object: ObjectId): Obj {
    return Object.assign(this.bareObj(object), this.values.summaryOf(object));
  }

  /** For a page of rows, which may lie all over the file. */
  objs(objects: readonly ObjectId[]): Promise<Obj[]> {
    return mapReadingTogether(objects, (object) => this.obj(object));
  }

  /** What a reference field or element holds. A reference that leads out of the dump is text that says so. */
  valueAt(address: RawValue | undefined): Value {
    if (typeof address !== 'bigint' || address === 0n) return null;
    const object = this.index.objectAt(address);
    return object === undefined ? `${formatAddress(address)} (not in the dump)` : this.obj(object);
  }

  /** A collection's key or element, as an answer gives it. */
  valueOf(held: Held): Value {
    if (held === null) return null;
    return typeof held === 'number' ? this.obj(held) : this.values.element(held);
  }
}
