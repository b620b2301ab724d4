import { instancesOf } from '../../analyses/listing/instances';
import type { Heap } from '../../heap/heap';
import { perDump } from '../../heap/memo';
import type { HeapIndex } from '../../index/heap-index';
import { firstWhere } from '../../index/machine/column';
import type { ObjectId } from '../../index/model';
import { checkpoint, type Task } from '../../index/task';

const THUNK = 'libcore.util.NativeAllocationRegistry$CleanerThunk';

/** Memory outside the Java heap that Android frees with a Java object. It is never added to Java bytes. */
class NativeSizes {
  readonly #ranks: number[];
  /** Of the reachable objects before each of `#ranks`, and last of all of them. */
  readonly #bytesBefore = [0];

  constructor(
    private readonly index: HeapIndex,
    private readonly bytesByObject: Map<ObjectId, number>,
  ) {
    const ranked = [...bytesByObject]
      .map(([object, bytes]) => ({ rank: index.rankOf(object) ?? -1, bytes }))
      .filter(({ rank }) => rank >= 0)
      .sort((a, b) => a.rank - b.rank);
    this.#ranks = ranked.map(({ rank }) => rank);
    for (const { bytes } of ranked) this.#bytesBefore.push(this.total + bytes);
  }

  get total(): number {
    return this.#bytesBefore.at(-1)!;
  }

  of(object: ObjectId): number {
    return this.bytesByObject.get(object) ?? 0;
  }

  retainedBy(object: ObjectId): number {
    const rank = this.bytesByObject.size === 0 ? undefined : this.index.rankOf(object);
    if (rank === undefined) return this.of(object);
    const before = (end: number) =>
      this.#bytesBefore[firstWhere(this.#ranks.length, (i) => this.#ranks[i] >= end)];
    return before(rank + this.index.columns.subtreeSizeByRank.get(rank)) - before(rank);
  }
}

/** Empty on a JVM, and without the file. */
export const nativeSizesOf = perDump(async (heap: Heap, task: Task): Promise<NativeSizes> => {
  const { reader } = heap;
  const bytesByObject = new Map<ObjectId, number>();
  const isKnown = heap.file && heap.classes.named(THUNK).length > 0;
  for (const cleaner of isKnown ? await instancesOf(heap, ['sun.misc.Cleaner'], task) : []) {
    await checkpoint(task);
    const [owner, thunk] = ['referent', 'thunk'].map((name) => reader.reference(cleaner, name));
    const size = heap.classes.isA(thunk, THUNK)
      ? reader.primitive(reader.reference(thunk, 'this$0'), 'size')
      : undefined;
    // The lowest bit is a flag on newer releases. Android's own tools count that byte too.
    if (owner !== undefined && size !== undefined)
      bytesByObject.set(owner, (bytesByObject.get(owner) ?? 0) + Math.max(0, Number(size)));
  }
  return new NativeSizes(heap.index, bytesByObject);
});
