import type { AndroidHeap, PrimitiveType, ValueType } from '../../src/index/model';
import { codeUnits } from './hprof/encoder';
import { footprint, INLINE_ARRAY_OFFSET } from './hprof/footprint';
import {
  HeapClass,
  type HeapObject,
  Instance,
  ObjectArray,
  type Owner,
  PrimitiveArray,
  type Value,
  type Values,
} from './hprof/objects';
import { type Dialect, type KnownClass, knownClasses, LAYOUTS, RUNTIMES } from './hprof/runtimes';
import { type Root, type Stack, Writer } from './hprof/writer';

export { type HeapClass, type HeapObject, type Instance, pointer, typed } from './hprof/objects';
export { LAYOUTS, RUNTIMES } from './hprof/runtimes';

export interface BuilderOptions extends Partial<Dialect> {
  /** `jdk17` unless given. */
  runtime?: keyof typeof RUNTIMES;
  /** A seed by which to write classes and objects out of address order. */
  shuffle?: number;
  /** Moves each object from the address that it would have in a packed heap. */
  addresses?: (packed: bigint, place: number) => bigint;
  takenAt?: number;
}

export interface ClassOptions {
  extends?: ClassName;
  fields?: Record<string, ValueType>;
  statics?: Values;
  loader?: HeapObject;
  sticky?: boolean;
}

/** A class that is named before it is declared extends Object, and gains fields as they are set. */
type ClassName = HeapClass | string;
/** As a stack trace prints it: `app.Main.run(Main.java:12)`, or `…(Native Method)`. */
type Frame = string | { at: string; locals: Value[] };

/**
 * Writes real HPROF bytes from a description:
 *
 *     const dump = new HprofBuilder();
 *     const session = dump.instance('app.Session', { user: 'ada', buffer: dump.primitives('byte', 4096) });
 *     dump.class('app.Registry', { statics: { sessions: dump.arrayList([session]) } });
 *     const index = await openIndex(dump);
 */
export class HprofBuilder {
  readonly dialect: Dialect;
  readonly objects: HeapObject[] = [];
  readonly roots: Root[] = [];
  readonly #options: BuilderOptions;
  readonly #known: Record<string, KnownClass>;
  readonly #writer: Writer;
  readonly #classes: HeapClass[] = [];
  readonly #stacks: Stack[] = [];
  /** Records between the preamble and the last snapshot. */
  readonly #earlier: Uint8Array[] = [];
  #heap: AndroidHeap;
  #placed = 0;
  #nextAddress: bigint;

  readonly #owner: Owner = {
    add: (object) => (this.objects.push(object), this.#heap),
    store: (value) => (typeof value === 'string' ? this.string(value) : value),
    assignAddresses: () => this.#assignAddresses(),
  };

  constructor(options: BuilderOptions = {}) {
    const layout = options.idSize === 4 ? { layout: LAYOUTS['32-bit'] } : {};
    this.dialect = { ...RUNTIMES[options.runtime ?? 'jdk17'], ...layout, ...options };
    this.#options = options;
    this.#known = knownClasses(this.dialect);
    this.#writer = new Writer(this.dialect);
    this.#heap = this.dialect.android ? 'app' : 'default';
    this.#nextAddress = this.dialect.idSize === 4 ? 0x12c00000n : 0x700000000n;
    for (const name of ['Object', 'Class', 'ClassLoader']) this.class(`java.lang.${name}`);
  }

  /** Declares a class, or adds to the one that has this name and loader. */
  class(name: string, { loader, statics = {}, sticky, ...shape }: ClassOptions = {}): HeapClass {
    let type = this.#classes.find((each) => each.name === name && each.loader === loader);
    if (!type) {
      this.#classes.push((type = new HeapClass(this.#owner, name)));
      type.loader = loader;
      const known = this.#known[name];
      const superclass = name === 'java.lang.Object' ? undefined : (known?.extends ?? 'java.lang.Object');
      shape = { extends: shape.extends ?? superclass, fields: { ...known?.fields, ...shape.fields } };
    }
    if (shape.extends) type.superclass = this.#resolve(shape.extends);
    for (const [name, fieldType] of Object.entries(shape.fields ?? {})) {
      if (!type.fields.some((field) => field.name === name)) type.fields.push({ name, type: fieldType });
    }
    type.sticky = sticky ?? type.sticky;
    return type.set(statics);
  }

  #resolve(type: ClassName) {
    return typeof type !== 'string'
      ? type
      : (this.#classes.find(({ name }) => name === type) ?? this.class(type));
  }

  instance(type: ClassName, values: Values = {}) {
    const instance = new Instance(this.#owner, this.#resolve(type));
    return instance.set({ ...(this.dialect.android && { shadow$_klass_: instance.type }), ...values });
  }

  array(elements: Value[], elementType: ClassName = 'java.lang.Object') {
    const { name, loader } = this.#resolve(elementType);
    return new ObjectArray(this.#owner, this.class(`${name}[]`, { loader }), elements.map(this.#owner.store));
  }

  /** An array of these values, or of so many zeros. */
  primitives(type: PrimitiveType, values: number | ArrayLike<number | bigint | boolean>) {
    this.class(`${type}[]`);
    return typeof values === 'number'
      ? new PrimitiveArray(this.#owner, type, values, undefined)
      : new PrimitiveArray(this.#owner, type, values.length, values);
  }

  /** A string in the runtime's own layout. */
  string(text: string) {
    const { strings } = this.dialect;
    const units = codeUnits(text);
    const below = (limit: number) => units.every((unit) => unit < limit);
    const string = this.instance('java.lang.String');
    if (strings === 'chars') return string.set({ value: this.primitives('char', units) });
    if (strings === 'shared chars') {
      // Padded, so that a reader that ignores `offset` or `count` is caught.
      return string.set({
        value: this.primitives('char', codeUnits(`<${text}>`)),
        offset: 1,
        count: text.length,
      });
    }
    if (strings === 'coded bytes') {
      const value = this.primitives('byte', Buffer.from(text, below(256) ? 'latin1' : 'utf16le'));
      return string.set({ value, coder: below(256) ? 0 : 1 });
    }
    string.inlineArray = this.primitives(strings === 'inline bytes' && below(128) ? 'byte' : 'char', units);
    return string.set({ value: string.inlineArray, count: text.length });
  }

  reference(strength: 'soft' | 'weak' | 'finalizer' | 'phantom', referent: Value) {
    const finalizer = this.dialect.android ? 'FinalizerReference' : 'Finalizer';
    const names = { soft: 'SoftReference', weak: 'WeakReference', phantom: 'PhantomReference', finalizer };
    return this.instance(`java.lang.ref.${names[strength]}`, { referent });
  }

  loader(className = 'java.net.URLClassLoader', values: Values = {}) {
    return this.instance(this.class(className, { extends: 'java.lang.ClassLoader' }), values);
  }

  arrayList(elements: Value[], capacity = elements.length) {
    const elementData = this.array([...elements, ...Array(capacity - elements.length).fill(null)]);
    return this.instance('java.util.ArrayList', { elementData, size: elements.length });
  }

  /** Entries go round the buckets in turn, so they collide once they outnumber them. */
  hashMap(entries: Values | [Value, Value][], capacity = 16) {
    const pairs = Array.isArray(entries) ? entries : Object.entries(entries);
    const buckets: Value[] = Array(capacity).fill(null);
    pairs.forEach(([key, value], hash) => {
      const next = buckets[hash % capacity];
      buckets[hash % capacity] = this.instance('java.util.HashMap$Node', { hash, key, value, next });
    });
    return this.instance('java.util.HashMap', {
      table: this.array(buckets, 'java.util.HashMap$Node'),
      size: pairs.length,
    });
  }

  /** Makes `object` a GC root. Give `thread` for the kinds that belong to one. */
  root<T extends Root['object']>(
    object: T,
    kind: Root['kind'] = 'JNI global',
    { thread, frame }: { thread?: HeapObject; frame?: number } = {},
  ) {
    const serial = this.roots.find((root) => root.kind === 'thread' && root.object === thread)?.thread;
    this.roots.push({ object, kind, thread: serial, frame });
    return object;
  }

  /** A running thread, by name or as an instance that you made, with the top of its stack first. */
  thread(nameOrObject: string | Instance, frames: Frame[] = []) {
    const thread =
      typeof nameOrObject === 'string'
        ? this.instance('java.lang.Thread', { name: nameOrObject, priority: 5 })
        : nameOrObject;
    const stack: Stack = [];
    this.roots.push({ object: thread, kind: 'thread', thread: this.#stacks.push(stack) });
    frames.forEach((given, frame) => {
      const { at, locals } = typeof given === 'string' ? { at: given, locals: [] } : given;
      const [, className, method, source, line] = /^([^(]+)\.([^.(]+)(?:\((.*?)(?::(\d+))?\))?$/.exec(at)!;
      const native = source === 'Native Method';
      const position = { sourceFile: native ? undefined : source, line: native ? -3 : Number(line ?? -1) };
      stack.push({ type: this.#resolve(className), method, signature: '()V', ...position });
      for (const local of locals) this.root(this.#owner.store(local), 'Java local', { thread, frame });
    });
    return thread;
  }

  /** Puts what `make` creates in one of Android's heaps. The rest is in `app`. */
  inHeap<T>(heap: AndroidHeap, make: () => T) {
    const outer = this.#heap;
    this.#heap = heap;
    const made = make();
    this.#heap = outer;
    return made;
  }

  /** Adds any top-level record before the heap. */
  record(tag: number, body?: Uint8Array) {
    this.#earlier.push(this.#writer.encoder().record(tag, body).bytes());
  }

  /** Writes the heap as it is now. What is changed afterwards goes in the file's next snapshot. */
  snapshot() {
    this.#earlier.push(this.#snapshot());
  }

  /** Every root record, those of sticky classes among them. */
  allRoots(): Root[] {
    const sticky = this.#classes.filter(({ sticky, loader }) => sticky ?? !loader);
    return [...this.roots, ...sticky.map((object): Root => ({ object, kind: 'system class' }))];
  }

  bytes(): Uint8Array<ArrayBuffer> {
    const last = this.#snapshot();
    const preamble = this.#writer.preamble(
      this.#options.takenAt ?? Date.UTC(2024, 0, 1),
      this.#classes,
      this.#stacks,
    );
    return new Uint8Array(Buffer.concat([preamble, ...this.#earlier, last]));
  }

  #snapshot() {
    return this.#writer.heap(this.objects, this.allRoots(), this.#options.shuffle);
  }

  /** As late as possible, because an instance grows with its class. An address never changes once given. */
  #assignAddresses() {
    for (; this.#placed < this.objects.length; this.#placed++) {
      const object = this.objects[this.#placed];
      if (object.assignedAddress === undefined) {
        object.at(this.#options.addresses?.(this.#nextAddress, this.#placed) ?? this.#nextAddress);
        this.#nextAddress += BigInt(footprint(object, this.dialect));
      }
      if (object instanceof Instance) object.inlineArray?.at(object.address + BigInt(INLINE_ARRAY_OFFSET));
    }
  }
}
