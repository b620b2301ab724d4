import { STRENGTH_MASK } from '../../index/columns';
import type { HeapIndex } from '../../index/heap-index';
import { STRENGTHS, type ClassRecord, type ObjectId } from '../../index/model';
import { whole } from './fetch-first';

const UNREACHABLE = STRENGTHS.indexOf('unreachable');
/** Objects looked at in one go: a fraction of a millisecond. */
const STRIDE = 1 << 16;

/** The reachable instances of some classes, in address order. They are found only as far as a query reads. */
export class Members {
  readonly #wantedByShape: Uint8Array;
  readonly #objects: Uint32Array;
  #found = 0;
  #scanned = 0;

  constructor(
    private readonly index: HeapIndex,
    classes: readonly ClassRecord[],
  ) {
    const { classId, reachableObjects } = index.shapes;
    const wanted = new Set(classes.map(({ id }) => id));
    this.#wantedByShape = Uint8Array.from(classId, (id) => Number(wanted.has(id)));
    this.#objects = new Uint32Array(
      reachableObjects.reduce((sum, count, shape) => sum + count * this.#wantedByShape[shape], 0),
    );
  }

  get count(): number {
    return this.#objects.length;
  }

  at(place: number): ObjectId {
    while (place >= this.#found && this.#scanned < this.index.summary.objectCount) this.#scanOn();
    return this.#objects[place];
  }

  #scanOn(): void {
    const { machine, columns } = this.index;
    const shapes = whole(machine, columns.shapeByObject);
    const flags = whole(machine, columns.flagsByObject);
    const [wanted, objects] = [this.#wantedByShape, this.#objects];
    const end = Math.min(this.#scanned + STRIDE, this.index.summary.objectCount);
    let found = this.#found;
    for (let object = this.#scanned; object < end; object++) {
      if (wanted[shapes[object]] !== 0 && (flags[object] & STRENGTH_MASK) !== UNREACHABLE)
        objects[found++] = object;
    }
    this.#found = found;
    this.#scanned = end;
  }
}
