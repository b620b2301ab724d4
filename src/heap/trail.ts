import { Slot } from '../index/columns';
import type { HeapIndex } from '../index/heap-index';
import { SHAPE_KINDS, STRENGTHS, type Edge, type ObjectId } from '../index/model';
import type { Task } from '../index/task';

/** Past this many steps, loading the columns whole for a kernel costs less than paging through them. */
const LONGEST_PAGED = 2048;

/** The best chain to a reachable object, with every step: millions, down a long list. Step 0 is the GC root. */
export class Trail {
  private constructor(
    private readonly index: HeapIndex,
    readonly objects: Uint32Array,
    /** Equal for steps that leave objects of one class by the same field, or by any element. */
    private readonly kinds: Uint32Array,
  ) {}

  /** Any path, from its first object to its last. */
  static async along(index: HeapIndex, path: ObjectId[] | Uint32Array, task: Task): Promise<Trail> {
    const objects = new Uint32Array(path);
    const kinds =
      objects.length > LONGEST_PAGED
        ? await kindsOfManySteps(index, objects, task)
        : objects.map((object, step) => (step === 0 ? 0 : kindOfStep(index, objects[step - 1], object)));
    return new Trail(index, objects, kinds);
  }

  static async to(index: HeapIndex, target: ObjectId, task: Task): Promise<Trail> {
    const path: ObjectId[] = [];
    for (let object: ObjectId | undefined = target; object !== undefined; object = index.holderOf(object)) {
      if (path.push(object) > LONGEST_PAGED)
        return Trail.along(index, await longPathTo(index, target, task), task);
    }
    return Trail.along(index, path.reverse(), task);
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

function longPathTo(index: HeapIndex, target: ObjectId, task: Task): Promise<Uint32Array> {
  const { machine, summary } = index;
  const globals = index.pick('referrerByObject', 'holderByShared');
  return machine.withScratch(async (scratch) => {
    const job = { globals, expected: summary.objectCount, task };
    const length = await machine.untilFinished('climbTrail', { ...job, args: [target, 0, 0] });
    const objects = scratch.allocate(Uint32Array, length, 'anything');
    await machine.untilFinished('climbTrail', { ...job, args: [target, length, objects] });
    return machine.copyOut(objects);
  });
}

function kindsOfManySteps(index: HeapIndex, objects: Uint32Array, task: Task): Promise<Uint32Array> {
  const { machine, shapes } = index;
  const kindsByShape = shapes.classId.map((classId, shape) => {
    const kind = SHAPE_KINDS[shapes.kind[shape]];
    return kind === 'instance' || kind === 'object array'
      ? kindsOfClass(classId) + Number(kind !== 'instance')
      : 0;
  });
  return machine.withScratch(async (scratch) => {
    const kinds = scratch.allocate(Uint32Array, objects.length, 'anything');
    await machine.inParallel('classifySteps', {
      over: objects.length,
      globals: index.pick('shapeByObject', 'firstEdgeByObject', 'edges', 'slotByEdge'),
      args: [
        await scratch.copyIn(Uint32Array, objects),
        await scratch.copyIn(Uint32Array, kindsByShape),
        kinds,
      ],
      task,
    });
    return machine.copyOut(kinds);
  });
}

const kindsOfClass = (classId: number) => (classId + 1) << 8;

/** Never 0. Statics and other odd edges each get a kind of their own, so they never make a run. */
function kindOfStep(index: HeapIndex, holder: ObjectId, object: ObjectId): number {
  const kinds = kindsOfClass(index.classOf(holder).id);
  if (index.kindOf(holder) === 'object array') return kinds | Slot.element;
  const [edge] = index.edgesBetween(holder, object);
  return edge?.via.kind === 'field' && edge.via.slot < Slot.manyFields
    ? kinds | edge.via.slot
    : 0x80000000 | object;
}
