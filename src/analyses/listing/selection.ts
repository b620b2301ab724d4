import type { Heap } from '../../heap/heap';
import type { HeapIndex } from '../../index/heap-index';
import { firstWhere } from '../../index/machine/column';
import type { ClassRecord, ObjectId } from '../../index/model';
import type { Task } from '../../index/task';

/** As `assembly/queries/by-size.ts` reads them. */
export const Reach = { reachable: 1, garbage: 2, any: 3 } as const;
/** 12 bits of a size under each of 48 exponents. */
const BUCKETS = 48 << 12;
/** Buckets below this hold one size each. */
const FIRST_MIXED_BUCKET = 13 << 12;
/** Nobody scrolls further, so the rest is sorted only for someone who jumps there. */
const FIRST_ROOM = 1 << 20;
/** What a slice fetches must still be in the processor's cache when it is read. */
const SLICE = 4096;

/** Some of a heap's objects. */
export interface Selection {
  /** A `Reach` for each shape that is wanted. Without it, every reachable object. */
  wantedByShape?: Uint8Array;
  /** A bit for each object, to narrow the shapes further. */
  chosen?: Uint32Array;
}

export function shapesWhere(
  heap: Heap,
  isWanted: (record: ClassRecord) => boolean,
  reach: number,
): Uint8Array {
  const wantedByClass = heap.classes.all.map(isWanted);
  return Uint8Array.from(heap.index.shapes.classId, (classId) => (wantedByClass[classId] ? reach : 0));
}

const countOf = ({ shapes }: HeapIndex, wantedByShape: Uint8Array) =>
  shapes.objects.reduce((sum, objects, shape) => sum + (wantedByShape[shape] ? objects : 0), 0);

/** In address order, reachable or not. */
export function objectsOfShapes(
  index: HeapIndex,
  wantedByShape: Uint8Array,
  task: Task,
): Promise<Uint32Array> {
  const { machine } = index;
  return machine.withScratch(async (scratch) => {
    const objects = scratch.allocate(Uint32Array, countOf(index, wantedByShape), 'anything');
    await machine.inOrder('listByShape', {
      over: index.summary.objectCount,
      globals: index.pick('shapeByObject'),
      args: [await scratch.copyIn(Uint8Array, wantedByShape), objects],
      task,
    });
    return machine.copyOut(objects);
  });
}

/** Objects in address order, and the bucket of each one's retained size. */
interface Listed {
  objects: Uint32Array;
  buckets: Uint32Array;
}

function list(
  index: HeapIndex,
  wantedByShape: Uint8Array,
  chosen: Uint32Array | undefined,
  task: Task,
): Promise<Listed> {
  const { machine } = index;
  return machine.withScratch(async (scratch) => {
    const objects = scratch.allocate(Uint32Array, countOf(index, wantedByShape), 'anything');
    const count = await machine.inOrder('listWanted', {
      over: index.summary.objectCount,
      globals: index.pick('shapeByObject', 'rankByObject'),
      args: [
        await scratch.copyIn(Uint8Array, wantedByShape),
        chosen ? await scratch.copyIn(Uint32Array, chosen) : 0,
        objects,
      ],
      task,
    });
    machine.memory.shorten(objects, count);
    const buckets = scratch.allocate(Uint32Array, count, 'anything');
    await machine.inParallel('bucketListed', {
      over: count,
      slice: SLICE,
      globals: index.pick(
        'shapeByObject',
        'rankByObject',
        'bytesByShape',
        'retainedByRank',
        'retainedHighByRank',
      ),
      args: [objects, buckets, index.hasHighRetained],
      task,
    });
    return { objects: await machine.copyOut(objects), buckets: await machine.copyOut(buckets) };
  });
}

/** A selection, largest retained size first. Two passes over it sort it, and then a page costs only its rows. */
export class LargestFirst {
  #sorted: Uint32Array = new Uint32Array();
  #settledBuckets = new Set<number>();

  private constructor(
    private readonly index: HeapIndex,
    /** Without a list, every reachable object. */
    private readonly listed: Listed | undefined,
    /** Where each bucket's objects start. The last bucket's come first. */
    private readonly startByBucket: Uint32Array,
    readonly total: number,
  ) {}

  static async of(index: HeapIndex, { wantedByShape, chosen }: Selection, task: Task): Promise<LargestFirst> {
    const listed = wantedByShape && (await list(index, wantedByShape, chosen, task));
    const starts = await pass(index, listed, new Uint32Array(BUCKETS), 0, task);
    let total = 0;
    for (let bucket = BUCKETS - 1; bucket >= 0; bucket--) {
      const count = starts[bucket];
      starts[bucket] = total;
      total += count;
    }
    return new LargestFirst(index, listed, starts, total);
  }

  async slice(start: number, end: number, task: Task): Promise<ObjectId[]> {
    const last = Math.min(end, this.total) - 1;
    if (last < start) return [];
    const lastBucket = this.#bucketAt(last);
    // A bucket of mixed sizes can be ordered only when it is whole.
    const needed = lastBucket >= FIRST_MIXED_BUCKET ? this.startByBucket[lastBucket - 1] : last + 1;
    if (needed > this.#sorted.length) {
      const room = needed > FIRST_ROOM ? this.total : Math.min(FIRST_ROOM, this.total);
      const sorted = await pass(this.index, this.listed, this.startByBucket, room, task);
      if (room > this.#sorted.length) [this.#sorted, this.#settledBuckets] = [sorted, new Set()];
    }
    for (let place = start; place <= last;) {
      const bucket = this.#bucketAt(place);
      if (bucket < FIRST_MIXED_BUCKET) break;
      this.#settle(bucket);
      place = this.startByBucket[bucket - 1];
    }
    return [...this.#sorted.subarray(start, last + 1)];
  }

  #bucketAt(place: number): number {
    return firstWhere(BUCKETS, (bucket) => this.startByBucket[bucket] <= place);
  }

  #settle(bucket: number): void {
    if (this.#settledBuckets.has(bucket)) return;
    const members = this.#sorted.subarray(this.startByBucket[bucket], this.startByBucket[bucket - 1]);
    members.sort((a, b) => this.index.retainedBytesOf(b) - this.index.retainedBytesOf(a) || a - b);
    this.#settledBuckets.add(bucket);
  }
}

/** With no `room`, gives each bucket's count. Otherwise gives the first `room` objects, by bucket. */
function pass(index: HeapIndex, listed: Listed | undefined, places: Uint32Array, room: number, task: Task) {
  const { machine, hasHighRetained } = index;
  return machine.withScratch(async (scratch) => {
    const placeColumn = await scratch.copyIn(Uint32Array, places);
    const sorted = room > 0 ? scratch.allocate(Uint32Array, room, 'anything') : undefined;
    if (listed) {
      await machine.inOrder('sortListedBySize', {
        over: listed.objects.length,
        args: [
          await scratch.copyIn(Uint32Array, listed.objects),
          await scratch.copyIn(Uint32Array, listed.buckets),
          placeColumn,
          sorted ?? 0,
          room,
        ],
        task,
      });
    } else {
      await machine.inOrder('sortReachableBySize', {
        over: index.summary.objectCount,
        globals: index.pick('retainedByRank', 'retainedHighByRank', 'rankByObject'),
        args: [placeColumn, sorted ?? 0, room, hasHighRetained],
        task,
      });
    }
    return machine.copyOut(sorted ?? placeColumn);
  });
}
