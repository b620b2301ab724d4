import type { Heap } from '../../heap/heap';
import { simpleName } from '../../heap/obj';
import { firstWhere, type Column } from '../../index/machine/column';
import type { Scratch } from '../../index/machine/machine';
import { SHAPE_KINDS } from '../../index/model';
import type { Task } from '../../index/task';
import { stableName } from '../growth/stable-name';
import { isPlumbing } from './plumbing';

/** A field as a number, the same for every instance of its class. */
export type HolderKey = number;

/** The keys that are no field, in the order that `assembly/queries/nearest-above.ts` numbers them. */
const OTHER_HOLDERS = ['(garbage)', '(GC roots)', '(classes)', '(class loaders)', '(local variables)'];
export const GARBAGE_KEY: HolderKey = 0;
const IS_CLASS = 2 ** 31;
/** What a slice reads ahead must still be in the processor's cache when it is used. */
export const READ_AHEAD_SLICE = 2048;

export interface Holder {
  /** `Class.field`, or what holds the object in place of a field: `(local variables)`. */
  holder: string;
  /** The qualified class in `holder`. */
  holderClass?: string;
}

/**
 * Names the field that holds each object: the last on its best chain that is not inside a collection.
 * A string in a map in `Customer.preferences` is held by `Customer.preferences`.
 */
export class HolderKeys {
  /** Keys are below this. */
  readonly count: number;
  /** A class's statics, then its instances' fields. */
  #firstKeyByClass: Uint32Array;

  constructor(private readonly heap: Heap) {
    let next = OTHER_HOLDERS.length;
    this.#firstKeyByClass = Uint32Array.from(heap.classes.all, ({ id, statics }) => {
      const first = next;
      next += statics.length + heap.index.referenceFieldsOf(id).length;
      return first;
    });
    this.count = next;
  }

  /** Four bytes for each object in the heap, until `scratch` is freed. */
  async ofAll(scratch: Scratch, task: Task): Promise<Column<Uint32Array>> {
    const { index, classes } = this.heap;
    const { machine, shapes } = index;
    const plumbing = classes.all.map(isPlumbing);
    const firstKeyByShape = shapes.classId.map((classId, shape) => {
      if (SHAPE_KINDS[shapes.kind[shape]] === 'class')
        return IS_CLASS + this.#firstKeyByClass[shapes.length[shape]];
      return plumbing[classId] ? 0 : this.#firstKeyByClass[classId] + classes.all[classId].statics.length;
    });
    const over = index.summary.objectCount;
    const keys = scratch.allocate(Uint32Array, over, 'anything');
    await machine.inParallel('startHolderKeys', {
      over,
      slice: READ_AHEAD_SLICE,
      globals: {
        ...index.pick('shapeByObject', 'flagsByObject', 'referrerByObject', 'holderByShared'),
        ...index.pick('firstEdgeByObject', 'edges', 'slotByEdge'),
      },
      args: [await scratch.copyIn(Uint32Array, firstKeyByShape), keys],
      task,
    });
    await machine.inParallel('resolveAnswers', { over, slice: READ_AHEAD_SLICE, args: [keys], task });
    return keys;
  }

  /** A key for each of the objects. */
  of(objects: Uint32Array, task: Task): Promise<Uint32Array> {
    const { machine } = this.heap.index;
    return machine.withScratch(async (scratch) => {
      const keys = await scratch.copyIn(Uint32Array, objects);
      const args = [keys, 1, await this.ofAll(scratch, task)] as const;
      await machine.inParallel('translate', { over: objects.length, args: [...args], task });
      return machine.copyOut(keys);
    });
  }

  name(key: HolderKey): Holder {
    if (key < OTHER_HOLDERS.length) return { holder: OTHER_HOLDERS[key] };
    const { classes } = this.heap;
    const firsts = this.#firstKeyByClass;
    const record = classes.all[firstWhere(firsts.length, (id) => firsts[id] > key) - 1];
    const place = key - firsts[record.id];
    const { name, declaredBy } =
      place < record.statics.length
        ? { name: record.statics[place].name, declaredBy: record }
        : classes.fieldAtSlot(record.id, place - record.statics.length);
    // `SessionCache.table` says more than `HashMap.table`.
    const owner = isPlumbing(declaredBy) ? record : declaredBy;
    return { holder: `${simpleName(stableName(owner.name))}.${name}`, holderClass: owner.name };
  }
}
