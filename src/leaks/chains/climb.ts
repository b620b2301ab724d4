import { instancesWhere } from '../../analyses/listing/instances';
import type { Heap } from '../../heap/heap';
import { NONE, OBJECT_MASK, STRENGTH_MASK, STRENGTH_SHIFT } from '../../index/columns';
import { rootEdges } from '../../index/link/roots';
import type { Core } from '../../index/machine/kernels';
import { STRENGTHS, type ClassRecord, type ObjectId } from '../../index/model';
import { checkpoint, type Task } from '../../index/task';
import type { Judge } from '../verdicts/judge';

/** As `assembly/queries/climb.ts` returns them. */
const EXHAUSTED = -1;
const PAUSED = -2;
/** A flow down a long list stops at every node, and reading the clock costs more than the step. */
const STOPS_PER_TURN = 32;

/** A search up the references that retain. It stops at every class and at whatever else it is told to. */
export class Climb {
  readonly #instancesByLoader = new Map<ObjectId, Map<number, ObjectId[]>>();
  #stopCount = 0;

  private constructor(
    private readonly heap: Heap,
    private readonly core: Core,
    private readonly seen: Uint32Array,
    private readonly stops: Uint32Array,
    private readonly queue: Uint32Array,
    private readonly task: Task,
  ) {
    for (const { object } of heap.classes.all) this.stopAt(object);
  }

  /** Searches from each of `starts` in turn, never visiting an object twice. */
  static from<Result>(
    heap: Heap,
    starts: ArrayLike<ObjectId>,
    task: Task,
    use: (climb: Climb) => Promise<Result>,
  ) {
    const { machine, summary } = heap.index;
    return machine.withScratch(async (scratch) => {
      const [seenBits, stopBits] = [0, 1].map(() =>
        scratch.allocate(Uint32Array, (summary.objectCount >>> 5) + 1),
      );
      const climbQueue = scratch.allocate(Uint32Array, 2 * summary.objectCount, 'anything');
      const globals = {
        ...heap.index.pick('flagsByObject', 'referrerByObject', 'firstReferrerByShared', 'referrers'),
        seenBits,
        stopBits,
        climbQueue,
        climbStarts: await scratch.copyIn(Uint32Array, starts),
        climbStartCount: starts.length,
      };
      return machine.callHere(globals, [], (core) =>
        use(new Climb(heap, core, seenBits.values, stopBits.values, climbQueue.values, task)),
      );
    });
  }

  stopAt(object: ObjectId): void {
    this.stops[object >>> 5] |= 1 << (object & 31);
  }

  hasSeen(object: ObjectId): boolean {
    return ((this.seen[object >>> 5] >>> (object & 31)) & 1) === 1;
  }

  /** No search goes through it from now on. */
  block(object: ObjectId): void {
    this.seen[object >>> 5] |= 1 << (object & 31);
  }

  /** The place of the next object to stop at. The search goes no further that way unless `goPast` is called. */
  async next(): Promise<number | undefined> {
    for (;;) {
      const place = this.core.climb();
      if (place === PAUSED || ++this.#stopCount % STOPS_PER_TURN === 0) await checkpoint(this.task);
      if (place !== PAUSED) return place === EXHAUSTED ? undefined : place;
    }
  }

  objectAt(place: number): ObjectId {
    return this.queue[2 * place];
  }

  /** From the object at that place down to where the search started. */
  pathFrom(place: number): ObjectId[] {
    const path: ObjectId[] = [];
    for (let at = place; at !== NONE; at = this.queue[2 * at + 1]) path.push(this.objectAt(at));
    return path;
  }

  /** Goes on to the object's holders, a class's instances among them, with some left out and some added. */
  async goPast(place: number, except: ObjectId[] = [], also: ObjectId[] = []): Promise<void> {
    const { index, classes } = this.heap;
    const object = this.objectAt(place);
    const represented = classes.representedBy(object);
    const strength = STRENGTHS.indexOf(index.strengthOf(object));
    for (const instance of represented ? await this.#instancesOf(represented) : [])
      if (STRENGTHS.indexOf(index.strengthOf(instance)) === strength) this.core.climbTo(instance, place);
    for (const holder of also) this.core.climbTo(holder, place);

    const hidden = except.filter((holder) => !this.hasSeen(holder));
    for (const holder of hidden) this.block(holder);
    this.core.climbPast(place);
    for (const holder of hidden) this.seen[holder >>> 5] &= ~(1 << (holder & 31));
  }

  /** Forgets what the current search has seen, and starts it again. */
  restart(): void {
    this.core.restartClimb();
  }

  /** One pass finds them for all of a loader's classes, since a search that meets one usually meets the rest. */
  async #instancesOf({ id, loader }: ClassRecord): Promise<ObjectId[]> {
    const { heap } = this;
    if (!this.#instancesByLoader.has(loader)) {
      const byClass = new Map<number, ObjectId[]>();
      const isWanted = (classId: number) => heap.classes.all[classId].loader === loader;
      for (const object of await instancesWhere(heap, isWanted, this.task, 'and arrays')) {
        const classId = heap.classes.of(object).id;
        if (!byClass.get(classId)?.push(object)) byClass.set(classId, [object]);
      }
      this.#instancesByLoader.set(loader, byClass);
    }
    return this.#instancesByLoader.get(loader)!.get(id) ?? [];
  }
}

/** The GC roots that hold their objects as strongly as anything does. */
export async function rootsOf({ index }: Heap): Promise<Set<ObjectId>> {
  const { machine, columns, summary } = index;
  const edges = rootEdges(
    await machine.copyOut(columns.rootObjects),
    await machine.copyOut(columns.rootKinds),
    summary.accounting,
  );
  const counts = (edge: number) => {
    const strength = (edge >>> STRENGTH_SHIFT) & STRENGTH_MASK;
    return strength === 0 || STRENGTHS[strength] === index.strengthOf(edge & OBJECT_MASK);
  };
  return new Set(edges.filter(counts).map((edge) => edge & OBJECT_MASK));
}

/** A class whose loader is EXPECTED is as good as a root, and saves a search from going through all its instances. */
export function isLastingClass(judge: Judge, object: ObjectId): boolean {
  const represented = judge.heap.classes.representedBy(object);
  return represented !== undefined && judge.verdictOnLoader(represented.loader).verdict === 'EXPECTED';
}
