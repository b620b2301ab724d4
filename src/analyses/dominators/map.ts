import type { Heap } from '../../heap/heap';
import type { AndroidHeap } from '../../index/model';
import type { Task } from '../../index/task';
import { cellsAt, crowdCell, garbageCell, type Cell, type CellKind } from './cells';
import { exploreCrowd, exploredEarlier, garbageCrowds, sumOfBytes } from './family';
import { labelFrom, labelIdsOf, type Label, type LabelIds } from './labels';
import { crowdKey, GARBAGE, WHOLE_HEAP, type NodeKey } from './node';
import { DominatorView, locate, type Located } from './view';

export interface DominatorMapArgs {
  /** Default: the whole heap, with its garbage. */
  node?: NodeKey;
  /** Weighs the tree by one Android heap's bytes alone. */
  heap?: AndroidHeap;
  /** About how many blocks to prune the tree to. */
  mostCells: number;
  /** Also shows what the crowds hold, which takes a pass over their objects. */
  exploreCrowds?: boolean;
}

export interface MapCell extends Label, Pick<Cell, 'bytes' | 'objects' | 'retainedObjects'> {
  kind: CellKind;
  /** A large thread's name, or the start of a large string. */
  title?: string;
  /** Where going in leads. A `rest` has its parent's. */
  key: NodeKey;
  /** Largest first, with the rest and the garbage last. */
  children?: MapCell[];
}

export interface DominatorMap {
  root: MapCell;
  /** The whole heap's bytes, garbage included. */
  heapBytes: number;
  /** Whether `exploreCrowds` would show more. */
  hasUnexplored: boolean;
}

/** A title is read from the file, so only a few blocks get one. */
const LEAST_TITLED_SHARE = 0.02;
const LONGEST_TITLE = 40;
/** Each takes a hop through its siblings, who may be millions. */
const MOST_EXPLORED = 32;

export async function dominatorMap(heap: Heap, args: DominatorMapArgs, task: Task): Promise<DominatorMap> {
  const view = await DominatorView.of(heap.index, args.heap);
  const at = locate(heap, args.node);
  const root = await prunedAt(view, at, args.mostCells, task);
  const leastBytes = root.bytes / (2 * args.mostCells);
  const unexplored = unexploredIn(root)
    .filter(({ bytes }) => bytes >= 4 * leastBytes)
    .sort((a, b) => b.bytes - a.bytes)
    .slice(0, MOST_EXPLORED);
  const explored = new Map<Cell, Cell>();
  let hasUnexplored = false;
  for (const cell of unexplored) {
    const spot = cell.unexplored!;
    const found = args.exploreCrowds
      ? { crowd: await exploreCrowd(view, spot, task), complete: true }
      : exploredEarlier(view, spot);
    if (found) explored.set(cell, { ...crowdCell(view, found.crowd), label: cell.label });
    hasUnexplored ||= !found?.complete;
  }

  function named(cell: Cell, parentKey?: NodeKey, parentIsCrowd = false): MapCell {
    const { kind, label: ids, bytes, objects, retainedObjects, children } = explored.get(cell) ?? cell;
    const label = labelFrom(heap, ids);
    let key = label.address ?? parentKey ?? at.key;
    if (kind === 'garbage') key = GARBAGE;
    // The smaller members of a crowd are listed under that same crowd.
    if (parentKey && (kind === 'crowd' || (kind === 'others' && !parentIsCrowd)))
      key = crowdKey(parentKey, label.className!);
    const drawn = children?.filter((child) => child.kind !== 'crowd' || child.bytes >= leastBytes);
    const below = drawn?.length ? drawn.map((child) => named(child, key, kind === 'crowd')) : undefined;
    const title =
      kind === 'object' && bytes >= LEAST_TITLED_SHARE * root.bytes ? titleOf(heap, ids) : undefined;
    return { ...label, title, kind, key, bytes, objects, retainedObjects, children: below };
  }
  const heapBytes = view.bytesAt(0) + sumOfBytes(garbageCrowds(view));
  return { root: named(root), heapBytes, hasUnexplored };
}

function prunedAt(view: DominatorView, at: Located, mostCells: number, task: Task): Cell | Promise<Cell> {
  const { index } = view;
  if (at.in === 'tree') {
    const prune = () => cellsAt(view, at.spot, mostCells, task);
    // The overview asks for this one at every reopening.
    return at.key === WHOLE_HEAP
      ? index.remember(view.cacheKey(`cells ${mostCells}`, at.spot), prune)
      : prune();
  }
  if (at.object === undefined) return garbageCell(view, sumOfBytes(garbageCrowds(view)) / mostCells);
  return {
    kind: 'object',
    label: labelIdsOf(index, at.object),
    bytes: index.shallowBytesOf(at.object),
    objects: 1,
    retainedObjects: 0,
  };
}

function titleOf(heap: Heap, { classId, object }: LabelIds): string | undefined {
  if (!['java.lang.Thread', 'java.lang.String'].some((name) => heap.classes.extends(classId!, name)))
    return undefined;
  const { text, preview = text } = heap.values.summaryOf(object!);
  return preview && preview.length > LONGEST_TITLE ? `${preview.slice(0, LONGEST_TITLE)}…` : preview;
}

function unexploredIn(cell: Cell): Cell[] {
  return cell.unexplored ? [cell] : (cell.children ?? []).flatMap(unexploredIn);
}
