import type { Heap } from '../../heap/heap';
import { Refusal } from '../../heap/refusal';
import { SIZE_UNIT, type Columns } from '../../index/columns';
import type { HeapIndex } from '../../index/heap-index';
import { ANDROID_HEAPS, type AndroidHeap, type ClassId, type ObjectId, type Rank } from '../../index/model';
import { formatNodeKey, GARBAGE, parseNodeKey, WHOLE_HEAP, type NodeKey } from './node';

export const ROOT_RANK: Rank = 0;

type TreeColumns = Pick<
  Columns,
  | 'shapeByObject'
  | 'objectByRank'
  | 'subtreeSizeByRank'
  | 'retainedByRank'
  | 'retainedHighByRank'
  | 'bytesByShape'
>;

/** Classes of one name are one group, whichever loaders they came from. Its number is the first one's. */
export type Group = ClassId;

/** The objects reached from `owner` through these groups. With none, the owner. */
export interface Spot {
  owner: Rank;
  path: Group[];
}

/**
 * The dominator tree, weighed by all bytes or by those of one Android heap. A filter weighs rather than hides, because
 * an app's objects often hang from a class that lives in the boot image.
 */
export class DominatorView {
  private constructor(
    readonly index: HeapIndex,
    readonly androidHeap: AndroidHeap | undefined,
    readonly columns: TreeColumns,
    readonly groupByShape: Uint32Array,
    readonly shallowBytesByShape: Float64Array,
  ) {}

  static #views = new WeakMap<HeapIndex, Map<AndroidHeap | undefined, Promise<DominatorView>>>();

  static of(index: HeapIndex, androidHeap?: AndroidHeap): Promise<DominatorView> {
    const views = this.#views.get(index) ?? new Map<AndroidHeap | undefined, Promise<DominatorView>>();
    const view = views.get(androidHeap) ?? this.#make(index, androidHeap);
    this.#views.set(index, views.set(androidHeap, view));
    view.catch(() => views.delete(androidHeap));
    return view;
  }

  static async #make(index: HeapIndex, androidHeap: AndroidHeap | undefined): Promise<DominatorView> {
    const { machine, shapes } = index;
    const groupByName = new Map<string, Group>();
    for (const { id, name } of index.classes) if (!groupByName.has(name)) groupByName.set(name, id);
    const groupByClass = index.classes.map(({ name }) => groupByName.get(name)!);
    const groupByShape = shapes.classId.map((id) => groupByClass[id]);
    const columns = {
      ...index.pick('shapeByObject', 'objectByRank', 'subtreeSizeByRank'),
      ...index.pick('retainedByRank', 'retainedHighByRank', 'bytesByShape'),
    };
    if (!androidHeap)
      return new DominatorView(index, androidHeap, columns, groupByShape, shapes.shallowBytes);

    const bytes = shapes.shallowBytes.map((size, shape) =>
      ANDROID_HEAPS[shapes.androidHeap[shape]] === androidHeap ? size : 0,
    );
    const over = columns.objectByRank.length;
    const sums = machine.allocate(Uint32Array, over + 1);
    columns.bytesByShape = await machine.copyIn(Float64Array, bytes);
    await machine.inOrder('sumSizesByRank', { over, globals: columns, args: [sums] });
    await machine.inOrder('sumsToSubtreeSizes', { over, globals: columns, args: [sums] });
    const weighed = { ...columns, retainedByRank: sums, retainedHighByRank: machine.allocate(Uint8Array, 0) };
    return new DominatorView(index, androidHeap, weighed, groupByShape, bytes);
  }

  get hasHigh(): boolean {
    return this.columns.retainedHighByRank.length > 0;
  }

  bytesAt(rank: Rank): number {
    return this.androidHeap
      ? this.columns.retainedByRank.get(rank) * SIZE_UNIT
      : this.index.retainedBytesAt(rank);
  }

  objectAt(rank: Rank): ObjectId {
    return this.columns.objectByRank.get(rank);
  }

  /** The object whose fields hold a spot's members. A crowd within a crowd has many, and the root is none. */
  holderAt({ owner, path }: Spot): ObjectId | undefined {
    return owner === ROOT_RANK || path.length > 1 ? undefined : this.objectAt(owner);
  }

  /** The object and all that it retains. */
  sizeAt(rank: Rank): number {
    return this.columns.subtreeSizeByRank.get(rank);
  }

  groupOf(object: ObjectId): Group {
    return this.groupByShape[this.index.shapeOf(object)];
  }

  /** Names a result about a spot in this view, for the caches. */
  cacheKey(what: string, { owner, path }: Spot): string {
    return ['dominators', what, this.androidHeap, owner, ...path].join(' ');
  }
}

/** What a key names. The garbage is outside the tree, so it has no spot. */
export type Located =
  | { in: 'tree'; key: NodeKey; spot: Spot; object?: ObjectId }
  | { in: 'garbage'; key: NodeKey; className?: string; object?: ObjectId };

export function locate(heap: Heap, text: NodeKey = WHOLE_HEAP): Located {
  const node = parseNodeKey(text);
  if (!node) throw new Refusal(`"${text}" is neither an address nor a group of the dominator tree.`);
  const key = formatNodeKey(node);
  const path = node.classNames.map((className) => {
    const found = heap.classes.named(className).at(0);
    if (!found) throw new Refusal(`This dump has no class named ${className}.`);
    return found.id;
  });
  if (node.owner === GARBAGE) return { in: 'garbage', key, className: node.classNames[0] };
  const object = node.owner === WHOLE_HEAP ? undefined : heap.resolve(node.owner);
  const owner = object === undefined ? ROOT_RANK : heap.index.rankOf(object);
  return owner === undefined
    ? { in: 'garbage', key, object }
    : { in: 'tree', key, spot: { owner, path }, object };
}
