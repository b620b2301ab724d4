import type { ObjectId } from '../../index/model';
import type { Task } from '../../index/task';
import { stepsOf, type Held, type ObjectReader } from '../object-reader';
import type {
  ArrayLayout,
  BitLayout,
  CollectionKind,
  FieldLayout,
  Layout,
  NodeLayout,
  Path,
  WrapperLayout,
} from './layout';
import { listNodes } from './list-nodes';
import { entryOf, nodeEntries, treeEntries } from './walk-nodes';

export interface Entry {
  /** In maps only. */
  key?: Held;
  value: Held;
}

/** The static fields whose objects stand for null in the JDK's maps. */
const NULL_MARKERS = ['NULL_KEY', 'NULL'];

/** One collection's size and contents. Whatever its fields claim, reading it ends, and stays inside its arrays. */
export class Collection {
  constructor(
    private readonly reader: ObjectReader,
    /** The innermost, when it was opened through wrappers. */
    readonly object: ObjectId,
    readonly kind: CollectionKind,
    readonly layout: Exclude<Layout, WrapperLayout>,
    private readonly owner: string,
    private readonly view: 'key' | 'value' | undefined,
  ) {}

  /** Whether `entries` can skip without walking. */
  get seekable(): boolean {
    return this.layout.form === 'array' && !this.layout.sparse && !this.layout.removed;
  }

  /** What the collection itself says, at the cost of a read or two. Undefined when only counting can tell. */
  get size(): number | undefined {
    const { layout } = this;
    if (layout.form === 'fields' || layout.form === 'bits') return [...this.entries()].length;
    if (layout.form === 'array' && this.seekable) return this.#slotsOf(layout).count;
    if (layout.form === 'array' && layout.removed) return undefined;
    return layout.size === undefined ? undefined : Math.max(0, this.#sum(layout.size));
  }

  /** The entries that its arrays have room for. Undefined when it has no array to outgrow. */
  get capacity(): number | undefined {
    const { layout, reader } = this;
    if (layout.form === 'array') return this.#slotsOf(layout).capacity;
    if (layout.form !== 'nodes') return undefined;
    const path = layout.table ?? layout.start;
    const tables = this.#reach(path).filter((table) => reader.isArray(table));
    // A hash table is not made until the first entry comes.
    if (tables.length === 0) return path.endsWith('table') ? 0 : undefined;
    return tables.reduce((sum, table) => sum + reader.index.lengthOf(table), 0);
  }

  /** In the order of iteration, except that a heap-ordered queue is in its array's. Only a `seekable` one can skip. */
  *entries(skip = 0): Generator<Entry> {
    const shown = this.#asShown();
    for (const entry of this.#stored(skip)) yield shown(entry);
  }

  /** The same entries, of a collection that is made of linked nodes, all found at once so that any can be read. */
  async listed(task: Task): Promise<{ count: number; at(place: number): Entry }> {
    const layout = this.layout as NodeLayout;
    const nodes = await listNodes(this.reader, layout, this.#startsOf(layout), task);
    const shown = this.#asShown();
    return { count: nodes.length, at: (place) => shown(entryOf(this.reader, layout, nodes[place])) };
  }

  /** For an array layout: which entry a slot of the array belongs to. */
  entryAtSlot(slot: number): number {
    const { head, capacity, stride } = this.#slotsOf(this.layout as ArrayLayout);
    return (Math.floor(slot / stride) - head + capacity) % capacity;
  }

  /** For a map with an array layout: the key of the value in that slot. */
  keyAtSlot(slot: number): Held {
    const { array, keys, stride } = this.#slotsOf(this.layout as ArrayLayout);
    const source = stride === 2 ? array : keys;
    return source === undefined ? null : this.reader.elementAt(source, slot - (slot % stride));
  }

  /** With null in place of its markers, and only the side of a map that a view shows. */
  #asShown(): (entry: Entry) => Entry {
    const markers = NULL_MARKERS.map((name) => this.reader.staticReference(this.owner, name));
    const unmarked = (held: Held) => (typeof held === 'number' && markers.includes(held) ? null : held);
    return ({ key, value }) => {
      if (key === undefined || this.view === 'value') return { value: unmarked(value) };
      return this.view === 'key' ? { value: unmarked(key) } : { key: unmarked(key), value: unmarked(value) };
    };
  }

  #startsOf({ also, start }: NodeLayout): ObjectId[] {
    return [...(also ? this.#reach(also) : []), ...this.#reach(start)];
  }

  #stored(skip: number): Iterable<Entry> {
    const { layout, reader } = this;
    switch (layout.form) {
      case 'array':
        return this.#arrayEntries(layout, skip);
      case 'nodes':
        return nodeEntries(reader, layout, this.#startsOf(layout));
      case 'tree':
        return treeEntries(reader, layout, this.#reach(layout.start)[0]);
      case 'fields':
        return this.#fieldEntries(layout);
      case 'bits':
        return this.#bitEntries(layout);
    }
  }

  #slotsOf(layout: ArrayLayout) {
    const [array, keys] = [layout.array, layout.keys].map((path) => this.#arrayAt(path));
    const stride = layout.keys === 'alternate' ? 2 : 1;
    const capacity = array === undefined ? 0 : Math.floor(this.reader.index.lengthOf(array) / stride);
    const head = layout.head ? Math.max(0, this.#sum(layout.head)) : 0;
    let count = capacity;
    if (layout.tail) count = (this.#sum(layout.tail) - head + capacity) % capacity || 0;
    else if (layout.size && !layout.sparse) count = this.#sum(layout.size);
    return { array, keys, stride, capacity, head, count: Math.min(Math.max(0, count), capacity) };
  }

  *#arrayEntries(layout: ArrayLayout, skip: number): Generator<Entry> {
    const { reader } = this;
    const { array, keys, stride, capacity, head, count } = this.#slotsOf(layout);
    const removed = layout.removed && reader.staticReference(this.owner, layout.removed);
    const keySource = stride === 2 ? array : keys;
    for (let place = skip; place < count; place++) {
      const slot = ((head + place) % capacity) * stride;
      const value = reader.elementAt(array!, slot + stride - 1);
      const key = layout.keys
        ? keySource === undefined
          ? null
          : reader.elementAt(keySource, slot)
        : undefined;
      const entry = { key, value };
      if (value !== removed && !(layout.sparse && entry[layout.sparse] === null)) yield entry;
    }
  }

  #fieldEntries({ keys, values, absent }: FieldLayout): Entry[] {
    const at = (field: string) => this.#reach(field)[0] ?? null;
    const placeholder = absent && this.reader.staticReference(...absent);
    return values
      .map((field, place) => ({ key: keys && at(keys[place]), value: at(field) }))
      .filter(({ value }) => !absent || (value !== null && value !== placeholder));
  }

  *#bitEntries({ bits, array }: BitLayout): Generator<Entry> {
    const { reader } = this;
    const [universe, wordArray] = [array, bits].map((path) => this.#arrayAt(path));
    if (universe === undefined) return;
    const length = reader.index.lengthOf(universe);
    const words =
      wordArray === undefined
        ? [reader.primitive(this.object, `${this.owner}#${bits}`)]
        : reader.elements(wordArray, 0, Math.ceil(length / 64));
    for (let place = 0; place < length; place++) {
      const word = words[place >>> 6];
      if (typeof word === 'bigint' && (word >> BigInt(place & 63)) & 1n)
        yield { value: reader.elementAt(universe, place) };
    }
  }

  #arrayAt(path: Path | undefined): ObjectId | undefined {
    return path ? this.#reach(path).find((target) => this.reader.isArray(target)) : undefined;
  }

  #reach(path: Path): ObjectId[] {
    return this.#along(path, (holder, name) => this.reader.reference(holder, name));
  }

  #sum(paths: Path | Path[]): number {
    const numbers = [paths]
      .flat()
      .flatMap((path) => this.#along(path, (holder, name) => this.reader.number(holder, name)));
    return numbers.reduce((sum, number) => sum + number, 0);
  }

  /** Reads the path's last field from everything that the rest of it leads to. */
  #along(path: Path, read: (holder: ObjectId, name: string) => number | undefined): number[] {
    const { reader } = this;
    const steps = stepsOf(`${this.owner}#${path}`);
    const last = steps.pop()!;
    let holders = [this.object];
    for (const name of steps) {
      holders = holders
        .flatMap((holder) => reader.reference(holder, name) ?? [])
        .flatMap((target) => (reader.isArray(target) ? [...reader.targetsOf(target)] : target));
    }
    return holders.flatMap((holder) => read(holder, last) ?? []);
  }
}
