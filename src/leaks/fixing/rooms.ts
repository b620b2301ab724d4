import type { ObjectId } from '../../index/model';

/** An entry's words. Entry 0 is not used, so that 0 ends a list. */
const [SOURCE, TARGET, NEXT, WORDS] = [0, 1, 2, 3];

/** How much more can flow between pairs of objects. In flat arrays, because a path down a queue has millions of steps. */
export class Rooms {
  readonly #firstByTarget: Uint32Array;
  #entries = new Uint32Array(1024 * WORDS);
  #rooms = new Float64Array(1024);
  #count = 1;

  constructor(objectCount: number) {
    this.#firstByTarget = new Uint32Array(objectCount);
  }

  get(source: ObjectId, target: ObjectId): number | undefined {
    for (let entry = this.#firstByTarget[target]; entry; entry = this.#entries[entry * WORDS + NEXT])
      if (this.#entries[entry * WORDS + SOURCE] === source) return this.#rooms[entry];
    return undefined;
  }

  set(source: ObjectId, target: ObjectId, room: number): void {
    let [last, entry] = [0, this.#firstByTarget[target]];
    while (entry && this.#entries[entry * WORDS + SOURCE] !== source)
      entry = this.#entries[(last = entry) * WORDS + NEXT];
    if (!entry) {
      if (this.#count === this.#rooms.length) this.#grow();
      entry = this.#count++;
      this.#entries[entry * WORDS + SOURCE] = source;
      this.#entries[entry * WORDS + TARGET] = target;
      if (last) this.#entries[last * WORDS + NEXT] = entry;
      else this.#firstByTarget[target] = entry;
    }
    this.#rooms[entry] = room;
  }

  /** In the order in which they were first set. */
  forEachSource(target: ObjectId, visit: (source: ObjectId, room: number) => void): void {
    for (let entry = this.#firstByTarget[target]; entry; entry = this.#entries[entry * WORDS + NEXT])
      visit(this.#entries[entry * WORDS + SOURCE], this.#rooms[entry]);
  }

  /** In the order in which they were first set. */
  forEachTarget(visit: (target: ObjectId) => void): void {
    for (let entry = 1; entry < this.#count; entry++) {
      const target = this.#entries[entry * WORDS + TARGET];
      if (this.#firstByTarget[target] === entry) visit(target);
    }
  }

  #grow(): void {
    const [entries, rooms] = [this.#entries, this.#rooms];
    (this.#entries = new Uint32Array(2 * entries.length)).set(entries);
    (this.#rooms = new Float64Array(2 * rooms.length)).set(rooms);
  }
}
