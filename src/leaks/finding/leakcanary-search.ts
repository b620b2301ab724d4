import type { Heap } from '../../heap/heap';
import { rawTextOf } from '../../heap/strings';
import { Trail } from '../../heap/trail';
import { NONE } from '../../index/columns';
import { BOOT_LOADER, ROOT_KINDS, type Edge, type ObjectId, type RootKind } from '../../index/model';
import { checkpoint, type Task } from '../../index/task';
import { patternOfReference, patternOfRoot } from '../chains/library-patterns';
import { referenceOf, type Reference } from '../chains/links';
import { qualifiedNameOf } from '../chains/spread';
import { THREAD } from '../inspectors/jdk';
import { animatedBy, contentsOf } from './leakcanary-collections';

/** Threads, then by LeakCanary's names for the kinds, descending. Those left out are never followed. */
const ROOT_ORDER: RootKind[] = [
  'thread',
  'VM internal',
  'unknown',
  'assumed',
  'thread block',
  'system class',
  'native stack',
  'monitor',
  'JNI monitor',
  'JNI local',
  'JNI global',
  'Java local',
  'interned string',
  'debugger',
];
const DEFERRED_ROOTS: RootKind[] = [
  'VM internal',
  'unknown',
  'assumed',
  'Java local',
  'interned string',
  'debugger',
];
const IGNORED_THREADS = ['main', 'FinalizerWatchdogDaemon', 'LeakCanary-Heap-Dump'];
const IGNORED_FIELDS = new Set([
  ...['java.lang.ref.Finalizer', 'java.lang.ref.FinalizerReference', 'sun.misc.Cleaner'].flatMap((owner) =>
    ['prev', 'next', 'element'].map((name) => `${owner}#${name}`),
  ),
  'leakcanary.internal.InternalLeakCanary#resumedActivity',
  'leakcanary.internal.InternalLeakCanary#application',
  'android.view.Choreographer$FrameDisplayEventReceiver#mMessageQueue',
]);

const State = { unseen: 0, deferred: 1, queued: 2 };
const OBJECTS_PER_TURN = 1024;

/**
 * The chains that LeakCanary would find, which equal fingerprints need. The index's search cannot give them: a
 * collection counts as one step here, and ties go by the names of roots and fields. It runs on Android's heaps
 * alone, which are small. A target that only an ignored reference holds is left out.
 */
export async function leakCanaryTrails(
  heap: Heap,
  targets: ObjectId[],
  task: Task,
): Promise<Map<ObjectId, Trail>> {
  const { index } = heap;
  if (targets.length === 0) return new Map();
  const columns = index.pick(
    'shapeByObject',
    'firstEdgeByObject',
    'edges',
    'slotByEdge',
    'rootObjects',
    'rootKinds',
  );
  return index.machine.hold(Object.values(columns), () => new Search(heap).run(new Set(targets), task));
}

class Search {
  readonly #holders: Uint32Array;
  readonly #states: Uint8Array;
  /** The way through a collection's own objects, which the search also visits by their real fields. */
  readonly #passages = new Map<ObjectId, () => ObjectId[]>();
  readonly #queue: ObjectId[] = [];
  readonly #deferred: ObjectId[] = [];
  readonly #references = new Map<number, Reference>();
  readonly #javaLocals = new Map<ObjectId, ObjectId[]>();
  #isDeferring = false;

  constructor(private readonly heap: Heap) {
    this.#holders = new Uint32Array(heap.index.summary.objectCount);
    this.#states = new Uint8Array(heap.index.summary.objectCount);
  }

  async run(targets: Set<ObjectId>, task: Task): Promise<Map<ObjectId, Trail>> {
    const trails = new Map<ObjectId, Trail>();
    this.#offerRoots();
    for (const queue of [this.#queue, this.#deferred]) {
      this.#isDeferring = queue === this.#deferred;
      for (let head = 0; head < queue.length && trails.size < targets.size; head++) {
        if (head % OBJECTS_PER_TURN === 0) await checkpoint(task);
        const object = queue[head];
        if (this.#isDeferring && this.#states[object] === State.queued) continue;
        if (targets.has(object)) trails.set(object, await this.#trailTo(object, task));
        else this.#visit(object);
      }
    }
    return trails;
  }

  #offerRoots(): void {
    const { heap } = this;
    const { rootObjects, rootKinds } = heap.index.columns;
    const roots = Array.from(rootObjects.values, (object, i) => ({
      object,
      kind: ROOT_KINDS[rootKinds.get(i)],
    }));
    for (const { object, locals } of heap.index.threads) {
      // The index hangs every local from its thread, and LeakCanary only those of Java frames.
      roots.push(...locals.filter(({ kind }) => kind !== 'Java local'));
      if (
        IGNORED_THREADS.includes(
          rawTextOf(heap.reader, heap.reader.reference(object, `${THREAD}#name`)) ?? '',
        )
      )
        continue;
      this.#javaLocals.set(
        object,
        locals.flatMap((local) => (local.kind === 'Java local' ? local.object : [])),
      );
    }
    const sorted = roots
      .map((root) => ({
        ...root,
        order: ROOT_ORDER.indexOf(root.kind),
        name: qualifiedNameOf(heap, root.object),
      }))
      .filter(({ object, order }) => order >= 0 && object !== BOOT_LOADER)
      .sort((a, b) => a.order - b.order || compare(a.name, b.name));
    for (const { object, kind } of sorted)
      this.#offer(
        NONE,
        object,
        DEFERRED_ROOTS.includes(kind) || (kind === 'JNI global' && !!patternOfRoot(heap, object)),
      );
  }

  #visit(source: ObjectId): void {
    const { heap } = this;
    const { first, end } = heap.index.edgeRangeOf(source);
    if (first === end) return;
    const kind = heap.index.kindOf(source);
    if (kind === 'object array') {
      for (const target of heap.reader.targetsOf(source)) this.#offer(source, target, false);
      return;
    }
    for (const { target, inside } of contentsOf(heap, source))
      if (this.#offer(source, target, false)) this.#passages.set(target, inside);
    for (const local of this.#javaLocals.get(source) ?? []) this.#offer(source, local, true);
    const weak = animatedBy(heap, source);
    const animated = heap.reader.reference(weak, 'referent');
    if (animated !== undefined && this.#offer(source, animated, true))
      this.#passages.set(animated, () => [weak!]);

    const fields = [...heap.index.edgesOf(source)]
      .filter(
        ({ target, strength, via }) =>
          this.#states[target] !== State.queued && strength === 'strong' && 'slot' in via,
      )
      .map((edge) => ({ target: edge.target, reference: this.#referenceOf(source, edge) }))
      .filter(({ reference }) => reference.kind !== 'implied');
    if (kind === 'instance') fields.sort((a, b) => compare(a.reference.name, b.reference.name));
    for (const { target, reference } of fields)
      this.#offer(source, target, patternOfReference(heap, source, reference) !== undefined);
  }

  /** An ignored field reads as an implied reference, which is never followed either. */
  #referenceOf(source: ObjectId, edge: Edge): Reference {
    const key = this.heap.index.shapeOf(source) * 2 ** 16 + (edge.via as { slot: number }).slot;
    if (!this.#references.has(key)) {
      const reference = referenceOf(this.heap, source, edge);
      const isIgnored = IGNORED_FIELDS.has(`${reference.owner}#${reference.name}`);
      this.#references.set(key, isIgnored ? { ...reference, kind: 'implied' } : reference);
    }
    return this.#references.get(key)!;
  }

  /** An object that waits among the deferred moves up when a plain reference is found. */
  #offer(source: ObjectId, target: ObjectId, isLowPriority: boolean): boolean {
    const state = isLowPriority || this.#isDeferring ? State.deferred : State.queued;
    if (this.#states[target] >= state) return false;
    this.#states[target] = state;
    this.#holders[target] = source;
    this.#passages.delete(target);
    (state === State.queued ? this.#queue : this.#deferred).push(target);
    return true;
  }

  #trailTo(target: ObjectId, task: Task): Promise<Trail> {
    const path: ObjectId[] = [];
    for (let object = target; object !== NONE; object = this.#holders[object]) {
      path.push(object);
      for (const inner of this.#passages.get(object)?.() ?? []) path.push(inner);
    }
    return Trail.along(this.heap.index, path.reverse(), task);
  }
}

/** By code unit, as Java compares. */
const compare = (a: string, b: string) => (a < b ? -1 : Number(a > b));
