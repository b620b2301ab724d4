import { viewOf } from '../bytes/ranges';
import type { ShapeId } from '../index/model';
import type { Task } from '../index/task';
import { followInAll, readInFileOrder } from './bulk-read';
import type { ObjectReader } from './object-reader';
import { spanOfShape, type TextFields, type TextSpan } from './strings';

/** For the arrays that lie before their strings. Those that find no room cost a second pass over the file. */
const MOST_WAITING_BYTES = 64 << 20;

const Seen = { neither: 0, fields: 1, array: 2, noRoom: 3 };

/**
 * Visits the characters of many strings in one pass over the file, in no order, undecoded and whoever is asking.
 * `bytes` is the whole of the span's array, valid only during the visit.
 */
export async function readStrings(
  reader: ObjectReader,
  strings: Uint32Array,
  visit: (bytes: Uint8Array, span: TextSpan, place: number) => void,
  task: Task,
  mostWaitingBytes = MOST_WAITING_BYTES,
): Promise<void> {
  const slot = strings.length > 0 ? reader.fieldOf(strings[0], 'value')?.slot : undefined;
  if (slot === undefined) return;
  const count = strings.length;
  const objects = new Uint32Array(2 * count);
  objects.set(strings);
  objects.set(await followInAll(reader, strings, slot, task), count);
  const arrays = objects.subarray(count);
  const fields = new KeptFields(reader, strings);
  const waiting = new WaitingArrays(count, mostWaitingBytes);
  const seen = new Uint8Array(count);
  const late: number[] = [];

  const finish = (bytes: Uint8Array, place: number, shape: ShapeId) => {
    const span = spanOfShape(reader, arrays[place], shape, fields.at(place));
    if (span) visit(bytes, span, place);
  };
  const readString = (bytes: Uint8Array, place: number) => {
    fields.keep(place, bytes);
    if (seen[place] === Seen.array) {
      const shape = reader.index.shapeOf(arrays[place]);
      finish(waiting.take(place, reader.valueBytesByShape[shape]), place, shape);
    } else if (seen[place] === Seen.noRoom) late.push(place);
    seen[place] = Seen.fields;
  };
  const readArray = (bytes: Uint8Array, place: number, shape: ShapeId) => {
    if (seen[place] === Seen.fields) finish(bytes, place, shape);
    else seen[place] = waiting.keep(place, bytes) ? Seen.array : Seen.noRoom;
  };
  await readInFileOrder(
    reader,
    objects,
    (bytes, place, shape) =>
      place < count ? readString(bytes, place) : readArray(bytes, place - count, shape),
    task,
  );
  await readInFileOrder(
    reader,
    Uint32Array.from(late, (place) => arrays[place]),
    (bytes, i, shape) => finish(bytes, late[i], shape),
    { signal: task.signal },
  );
}

/** The fields that say how to read each string's array. */
class KeptFields {
  readonly #present;
  readonly #byName;
  /** One view for all, because making one for each of millions of strings costs more than copying. */
  readonly #copy: Uint8Array;
  readonly #view: DataView;

  constructor(
    private readonly reader: ObjectReader,
    strings: Uint32Array,
  ) {
    const columnFor = (name: keyof TextFields) => {
      const field = reader.fieldOf(strings[0], name);
      if (!field) return undefined;
      const end = field.offset + reader.classes.widthOf(field.type);
      return { field, end, values: new Int32Array(strings.length) };
    };
    this.#byName = { coder: columnFor('coder'), offset: columnFor('offset'), count: columnFor('count') };
    this.#present = Object.values(this.#byName).filter((column) => column !== undefined);
    this.#copy = new Uint8Array(Math.max(0, ...this.#present.map(({ end }) => end)));
    this.#view = viewOf(this.#copy);
  }

  keep(place: number, bytes: Uint8Array): void {
    for (const { field, end, values } of this.#present) {
      for (let at = field.offset; at < end; at++) this.#copy[at] = bytes[at];
      values[place] = Number(this.reader.decode(this.#view, field.offset, field.type));
    }
  }

  at(place: number): TextFields {
    const { coder, offset, count } = this.#byName;
    return { coder: coder?.values[place], offset: offset?.values[place], count: count?.values[place] };
  }
}

/** A stack, because a string mostly comes right after such an array, whose room is then free again. */
class WaitingArrays {
  readonly #bytes: Uint8Array;
  readonly #startByPlace: Uint32Array;
  #end = 0;

  constructor(places: number, mostBytes: number) {
    this.#bytes = new Uint8Array(mostBytes);
    this.#startByPlace = new Uint32Array(places);
  }

  /** False if there is no room. */
  keep(place: number, bytes: Uint8Array): boolean {
    if (this.#end + bytes.length > this.#bytes.length) return false;
    this.#bytes.set(bytes, this.#end);
    this.#startByPlace[place] = this.#end;
    this.#end += bytes.length;
    return true;
  }

  /** Valid until the next `keep`. */
  take(place: number, length: number): Uint8Array {
    const start = this.#startByPlace[place];
    if (start + length === this.#end) this.#end = start;
    return this.#bytes.subarray(start, start + length);
  }
}
