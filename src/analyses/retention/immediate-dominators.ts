import type { Heap } from '../../heap/heap';
import type { Obj } from '../../heap/obj';
import { SHAPE_KINDS, type ObjectId } from '../../index/model';
import { checkpoint, type Task } from '../../index/task';
import { choose, type Choice } from './chosen-objects';
import { READ_AHEAD_SLICE } from '../holders/holder-keys';
import { isPlatform } from '../../heap/platform-classes';
import { nameFilter } from '../listing/name-filter';
import { pageOf, type Paging } from '../listing/paging';
import { stagesOf } from '../../index/stages';

export interface ImmediateDominatorsArgs extends Choice, Paging {
  /** The classes to look past, as a filter. Default: the platform's, and arrays. Empty skips nothing. */
  skip?: string;
}

export interface KeeperRow {
  /** Of the dominators, or `NO_KEEPER`. */
  className: string;
  /** The dominator is this class itself, through its static fields. */
  isStatic?: true;
  dominators: number;
  /** The chosen objects that they keep. */
  objects: number;
  shallowBytes: number;
  retainedBytes: number;
  /** The dominator of the largest of those. */
  example?: Obj;
}

export interface ImmediateDominators {
  total: number;
  /** Largest first. */
  rows: KeeperRow[];
}

const NO_KEEPER = '(GC roots, or only skipped classes)';
/** As `sumByKeeper` writes them. */
const SUMS = 5;

type Found = Omit<KeeperRow, 'className' | 'isStatic' | 'example'> & { keeper: ObjectId | undefined };

/** Who keeps these alive: for each, its nearest dominator that is not skipped. */
export async function immediateDominators(
  heap: Heap,
  args: ImmediateDominatorsArgs,
  task: Task,
): Promise<ImmediateDominators> {
  const chosen = choose(heap, args);
  const found = await heap.cached(JSON.stringify(['keepers', args.object, args.className, args.skip]), () => {
    const skippedByShape = skippedShapes(heap, args.skip);
    return 'object' in chosen
      ? keeperOfOne(heap, chosen.object, skippedByShape, task)
      : keepersOfMany(heap, chosen.wantedByShape, skippedByShape, task);
  });
  const rows = pageOf(found, args).map(({ keeper, ...sums }): KeeperRow => {
    if (keeper === undefined) return { className: NO_KEEPER, ...sums };
    const example = heap.obj(keeper);
    const { classObjectOf, className } = example;
    return {
      className: classObjectOf ?? className,
      ...(classObjectOf && { isStatic: true }),
      ...sums,
      example,
    };
  });
  return { total: found.length, rows };
}

/** A class object goes by the class that it stands for. */
function classByShape({ index: { shapes } }: Heap) {
  return Array.from(shapes.classId, (classId, shape) => {
    const isClass = SHAPE_KINDS[shapes.kind[shape]] === 'class';
    return { isClass, classId: isClass ? shapes.length[shape] : classId };
  });
}

function skippedShapes(heap: Heap, skip: string | undefined): Uint8Array {
  const { names } = heap.classes;
  const isSkipped = skip === undefined ? isPlatform : skip.trim() ? nameFilter(skip, names) : () => false;
  const skippedByClass = names.map((name) => isSkipped(name));
  return Uint8Array.from(classByShape(heap), ({ classId }) => Number(skippedByClass[classId]));
}

async function keeperOfOne({ index }: Heap, object: ObjectId, skipped: Uint8Array, task: Task) {
  let keeper = index.dominatorOf(object);
  for (let steps = 1; keeper !== undefined && skipped[index.shapeOf(keeper)]; steps++) {
    if (steps % 1024 === 0) await checkpoint(task);
    keeper = index.dominatorOf(keeper);
  }
  const sizes = { shallowBytes: index.shallowBytesOf(object), retainedBytes: index.retainedBytesOf(object) };
  return [{ keeper, dominators: Number(keeper !== undefined), objects: 1, ...sizes }];
}

function keepersOfMany(heap: Heap, wanted: Uint8Array, skipped: Uint8Array, task: Task): Promise<Found[]> {
  const { index, classes } = heap;
  const { machine, columns } = index;
  const groupByShape = classByShape(heap).map(
    ({ isClass, classId }) => 1 + 2 * classes.named(classes.all[classId].name)[0].id + Number(isClass),
  );
  const groups = 1 + 2 * classes.all.length;
  const over = index.summary.objectCount;
  const [starting, resolving, summing] = stagesOf(task, 1, 1, 2);
  return machine.withScratch(async (scratch) => {
    const keepers = scratch.allocate(Uint32Array, over, 'anything');
    const slice = READ_AHEAD_SLICE;
    await machine.inParallel('startKeepers', {
      over,
      slice,
      globals: index.pick('shapeByObject', 'flagsByObject', 'referrerByObject', 'dominatorByShared'),
      args: [await scratch.copyIn(Uint8Array, skipped), keepers],
      task: starting,
    });
    await machine.inParallel('resolveAnswers', { over, slice, args: [keepers], task: resolving });
    const sumColumn = scratch.allocate(Float64Array, SUMS * groups);
    await machine.inOrder('sumByKeeper', {
      over: columns.objectByRank.length,
      slice,
      globals: {
        ...index.pick('shapeByObject', 'objectByRank', 'subtreeSizeByRank', 'bytesByShape'),
        ...index.pick('retainedByRank', 'retainedHighByRank'),
      },
      args: [
        await scratch.copyIn(Uint8Array, wanted),
        keepers,
        await scratch.copyIn(Uint32Array, groupByShape),
        scratch.allocate(Uint32Array, (over >>> 5) + 1),
        scratch.allocate(Uint32Array, groups),
        sumColumn,
        index.hasHighRetained,
      ],
      task: summing,
    });
    const sums = await machine.copyOut(sumColumn);
    const found: Found[] = [];
    for (let at = 0; at < sums.length; at += SUMS) {
      const [dominators, objects, shallowBytes, retainedBytes, largest] = sums.subarray(at, at + SUMS);
      if (objects === 0) continue;
      const keeper = at === 0 ? undefined : keepers.get(columns.objectByRank.get(largest)) - 1;
      found.push({ keeper, dominators, objects, shallowBytes, retainedBytes });
    }
    return found.sort((a, b) => b.retainedBytes - a.retainedBytes);
  });
}
