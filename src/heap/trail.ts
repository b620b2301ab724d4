import { OBJECT_MASK, Slot } from '../index/columns';
import type { HeapIndex } from '../index/heap-index';
import { STRENGTHS, type Edge, type ObjectId } from '../index/model';
import { checkpoint, type Task } from '../index/task';

/** Past this many steps, loading the columns whole costs less than paging through them. */
const LONGEST_PAGED = 2048;
const BATCH = 1 << 16;
const COLUMNS = [
  'flagsByObject',
  'referrerByObject',
  'holderByShared',
  'shapeByObject',
  'firstEdgeByObject',
  'edges',
  'slotByEdge',
] as const;

/** The best chain to a reachable object, with every step: millions, down a long list. Step 0 is the GC root. */
export class Trail {
  private constructor(
    private readonly index: HeapIndex,
    readonly objects: Uint32Array,
    /** Equal for steps that leave objects of one class by the same field, or by any element. */
    private readonly kinds: Uint32Array,
  ) {}

  static async to(index: HeapIndex, target: ObjectId, task: Task): Promise<Trail> {
    let steps = 0;
    for (let object: ObjectId | undefined = target; object !== undefined; object = index.holderOf(object)) {
      if (++steps > LONGEST_PAGED)
        return index.machine.hold(Object.values(index.pick(...COLUMNS)), () =>
          Trail.#climb(index, target, task),
        );
    }
    return Trail.#climb(index, target, task);
  }

  static async #climb(index: HeapIndex, target: ObjectId, task: Task): Promise<Trail> {
    let objects = new Uint32Array(64);
    let kinds = new Uint32Array(64);
    let steps = 0;
    for (let object: ObjectId | undefined = target; object !== undefined; steps++) {
      if (steps === objects.length) [objects, kinds] = [doubled(objects), doubled(kinds)];
      if (steps % BATCH === 0) await checkpoint(task);
      const holder = index.holderOf(object);
      objects[steps] = object;
      kinds[steps] = holder === undefined ? 0 : kindOfStep(index, holder, object);
      object = holder;
    }
    return new Trail(index, objects.slice(0, steps).reverse(), kinds.slice(0, steps).reverse());
  }

  get length(): number {
    return this.objects.length;
  }

  /** The strongest, if there are several. Undefined for the implied edge to an object's class. */
  edgeInto(step: number): Edge | undefined {
    let best: Edge | undefined;
    for (const edge of this.index.edgesBetween(this.objects[step - 1], this.objects[step])) {
      if (edge.strength === 'strong') return edge;
      if (!best || STRENGTHS.indexOf(edge.strength) < STRENGTHS.indexOf(best.strength)) best = edge;
    }
    return best;
  }

  /** How many steps in a row, starting with `step`, are each like the one `period` before it. */
  repeatsFrom(step: number, period: number): number {
    const { kinds } = this;
    let end = step;
    while (end < kinds.length && kinds[end] === kinds[end - period]) end++;
    return end - step;
  }
}

function doubled(values: Uint32Array): Uint32Array<ArrayBuffer> {
  const longer = new Uint32Array(values.length * 2);
  longer.set(values);
  return longer;
}

/** Never 0. Statics and other odd edges each get a kind of their own, so they never make a run. */
function kindOfStep(index: HeapIndex, holder: ObjectId, object: ObjectId): number {
  const { firstEdgeByObject, edges, slotByEdge } = index.columns;
  const kindsOfClass = (index.shapes.classId[index.shapeOf(holder)] + 1) << 8;
  const holderKind = index.kindOf(holder);
  if (holderKind === 'object array') return kindsOfClass | Slot.element;
  if (holderKind === 'instance') {
    for (
      let edge = firstEdgeByObject.get(holder), end = firstEdgeByObject.get(holder + 1);
      edge < end;
      edge++
    ) {
      if ((edges.get(edge) & OBJECT_MASK) !== object) continue;
      if (slotByEdge.get(edge) < Slot.manyFields) return kindsOfClass | slotByEdge.get(edge);
      break;
    }
  }
  return 0x80000000 | object;
}
