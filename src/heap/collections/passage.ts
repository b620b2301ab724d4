import type { ObjectId } from '../../index/model';
import { fieldOfEdge } from '../edge-labels';
import { placeOfElement } from '../element-places';
import type { Heap } from '../heap';
import { stepsOf, type Held } from '../object-reader';
import type { Trail } from '../trail';
import type { Collection } from './collection';
import type { ArrayLayout, FieldLayout, Layout, NodeLayout, Path, TreeLayout } from './layout';
import { entryOf } from './walk-nodes';

/** A chain's way through a collection's own objects, to something that the collection holds. */
export interface Passage {
  /** The step at which the chain reaches that. */
  end: number;
  role: 'key' | 'value' | 'element';
  /** A value's key, when it can be read. */
  key?: Held;
  /** An element's place in a list, when it can be told. */
  place?: number;
}

const ELEMENT = '[]';
/** A tree bin or a skip list changes direction often, but only a damaged collection does so this often. */
const MOST_TURNS = 500;

/** Undefined unless step `start` is a known collection, and the chain goes on to one of its contents. */
export function passageFrom(heap: Heap, trail: Trail, start: number): Passage | undefined {
  const collection = heap.collections.open(trail.objects[start]);
  if (!collection) return undefined;
  const walk = new Walk(heap, trail, collection);
  let inner: number | undefined = start;
  while (inner !== undefined && trail.objects[inner] !== collection.object) {
    const layout: Layout = heap.collections.storageOf(trail.objects[inner])!.layout;
    inner = layout.form === 'wrapper' ? walk.along(inner, [layout.inner]) : undefined;
  }
  const passage = inner === undefined ? undefined : walk.through(inner);
  if (!passage || collection.kind === 'map') return passage;
  return { end: passage.end, role: 'element', place: collection.kind === 'list' ? passage.place : undefined };
}

class Walk {
  constructor(
    private readonly heap: Heap,
    private readonly trail: Trail,
    private readonly collection: Collection,
  ) {}

  through(from: number): Passage | undefined {
    const { layout } = this.collection;
    if (layout.form === 'array') return this.#throughArray(from, layout);
    if (layout.form === 'fields') return this.#throughField(from, layout);
    return layout.form === 'bits' ? undefined : this.#throughNodes(from, layout);
  }

  /** The step at the end of whichever path the chain takes from `from`. */
  along(from: number, paths: Path[]): number | undefined {
    const taken = paths
      .map(stepsOf)
      .find((names) => names.every((name, place) => this.#nameInto(from + place + 1) === name));
    return taken && from + taken.length;
  }

  #throughField(from: number, { keys = [], values }: FieldLayout): Passage | undefined {
    const asKey = this.along(from, keys);
    if (asKey !== undefined) return { end: asKey, role: 'key' };
    const place = values.findIndex((path) => this.along(from, [path]) !== undefined);
    if (place < 0) return undefined;
    return {
      end: this.along(from, values)!,
      role: 'value',
      place,
      key: [...this.collection.entries()][place]?.key,
    };
  }

  #throughArray(from: number, { array, keys, links = [] }: ArrayLayout): Passage | undefined {
    const { heap, trail, collection } = this;
    const amongValues = this.along(from, [array]);
    const at = amongValues ?? this.along(from, keys ? [keys] : links);
    if (at === undefined || this.#nameInto(at + 1) !== ELEMENT) return undefined;
    const end = at + 1;
    if (amongValues === undefined) return { end, role: 'key' };
    const slot = placeOfElement(heap.reader, trail.objects[at], trail.edgeInto(end)!.id);
    if (slot === undefined || !heap.file) return { end, role: 'value' };
    if (keys === 'alternate' && slot % 2 === 0) return { end, role: 'key' };
    return keys
      ? { end, role: 'value', key: collection.keyAtSlot(slot) }
      : { end, role: 'value', place: collection.entryAtSlot(slot) };
  }

  #throughNodes(from: number, layout: NodeLayout | TreeLayout): Passage | undefined {
    const { trail } = this;
    const ways =
      layout.form === 'tree'
        ? ['left', 'right']
        : [...(layout.next ?? []), layout.table ?? [], layout.also ?? []].flat();
    const inside = new Set([
      ELEMENT,
      ...[layout.start, ...ways, ...(layout.links ?? [])].flatMap(stepsOf).map(withoutOwner),
    ]);
    for (let at = from, turns = 0; turns < MOST_TURNS; turns++) {
      if (at > from) {
        const asKey = this.along(at, layout.key ?? []);
        if (asKey !== undefined) return { end: asKey, role: 'key' };
        const end = this.along(at, layout.value);
        if (end !== undefined) return this.#exit(from, at, end, layout);
      }
      if (!inside.has(this.#nameInto(at + 1) ?? '')) return undefined;
      at += 1 + trail.repeatsFrom(at + 2, 1);
    }
    return undefined;
  }

  #exit(from: number, node: number, end: number, layout: NodeLayout | TreeLayout): Passage {
    const { heap, trail, collection } = this;
    if (layout.key) return { end, role: 'value', key: entryOf(heap.reader, layout, trail.objects[node]).key };
    // The shortest way into a linked list goes straight in from one end.
    const hops = node - from - 1;
    const sentinels = layout.form === 'nodes' && layout.sentinel ? 1 : 0;
    const forwards = sentinels
      ? this.#nameInto(from + 2) === 'next'
      : this.#nameInto(from + 1) === layout.start;
    if (forwards) return { end, role: 'value', place: hops - sentinels };
    const size = heap.file && collection.size;
    return {
      end,
      role: 'value',
      place: size && size > hops - sentinels ? size - 1 - hops + sentinels : undefined,
    };
  }

  #nameInto(step: number): string | undefined {
    const { trail, heap, collection } = this;
    const edge = step < trail.length ? trail.edgeInto(step) : undefined;
    if (!edge) return undefined;
    const source: ObjectId = trail.objects[step - 1];
    if (edge.via.kind === 'element') return ELEMENT;
    const field = fieldOfEdge(heap.reader, source, edge);
    // A subclass's own `next` or `parent` is not the collection's.
    const owner = source === collection.object ? heap.collections.storageOf(source)!.owner : undefined;
    return field && owner && !heap.classes.lineageOf(owner.id).includes(field.declaredBy)
      ? undefined
      : field?.name;
  }
}

const withoutOwner = (name: string) => name.slice(name.indexOf('#') + 1);
