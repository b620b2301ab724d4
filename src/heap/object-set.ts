import type { ObjectId } from '../index/model';

/** Past this, a bit for each object in the heap costs less than a `Set`. */
const MOST_IN_SET = 4096;

/** Cheap both for a handful of objects and for millions. */
export class ObjectSet {
  #few = new Set<ObjectId>();
  #bits: Uint8Array | undefined;

  constructor(private readonly objectCount: number) {}

  has(object: ObjectId): boolean {
    return this.#bits ? (this.#bits[object >>> 3] & (1 << (object & 7))) !== 0 : this.#few.has(object);
  }

  /** False if the object was there already. */
  add(object: ObjectId): boolean {
    if (this.#bits) {
      const before = this.#bits[object >>> 3];
      return (this.#bits[object >>> 3] |= 1 << (object & 7)) !== before;
    }
    if (this.#few.has(object)) return false;
    this.#few.add(object);
    if (this.#few.size > MOST_IN_SET) {
      this.#bits = new Uint8Array((this.objectCount >>> 3) + 1);
      for (const member of this.#few) this.add(member);
    }
    return true;
  }
}
