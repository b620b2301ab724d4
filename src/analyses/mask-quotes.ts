import { readInFileOrder } from '../heap/bulk-read';
import type { Heap } from '../heap/heap';
import { HIDDEN, MASKED } from '../heap/obj';
import { decodeText } from '../heap/strings';
import { SHAPE_KINDS, type ObjectId } from '../index/model';
import { checkpoint, type Task } from '../index/task';
import { objectsOfShapes } from './listing/selection';

export interface MaskQuotesArgs {
  texts: string[];
  /** Hides the heap's other strings too, but for names and plain words. */
  everyValue?: boolean;
}

/** In elements. A PIN has four, and anything longer than a token is known by its shape. */
const SHORTEST = 4;
const LONGEST = 512;
/** A value with more copies in plain sight is no secret from a viewer of the heap. */
const MOST_COPIES = 200;
/** A heap has many such strings by chance: a word or a method's name, and a piece of a message. */
const PROSE = /^(?:\p{Ll}\p{L}*|[\s\p{P}\p{S}]+|\s[\p{Ll}\s\p{P}]*|[\p{Ll}\s\p{P}]*\s)$/u;
const WORD_PART = /[A-Za-z\d]/;

/** The texts, without the values in them that the heap masks. A password that a person pastes has no shape to know it by. */
export function maskQuotes(heap: Heap, { texts, everyValue }: MaskQuotesArgs, task: Task): Promise<string[]> {
  return heap.cached(`quotes ${heap.visibility} ${everyValue} ${JSON.stringify(texts)}`, async () => {
    const whole = texts.join('\n');
    const withheld: [value: string, mark: string][] = [];
    for (const [value, arrays] of await valuesQuotedIn(heap, whole, task)) {
      if (arrays.some((array) => heap.values.withholds(array, 0, LONGEST))) withheld.push([value, MASKED]);
      else if (everyValue && !isProse(value, whole) && !isName(value, heap)) withheld.push([value, HIDDEN]);
      await checkpoint(task);
    }
    withheld.sort(([a], [b]) => b.length - a.length);
    return texts.map((text) => withheld.reduce(without, text));
  });
}

/** A word in quotation marks is meant as a value. */
const isProse = (value: string, text: string) =>
  PROSE.test(value) && ![`"${value}"`, `'${value}'`, `“${value}”`].some((quoted) => text.includes(quoted));

const isName = (value: string, { classes }: Heap) =>
  classes.all.some(
    ({ name, fields, statics }) =>
      (name.includes(value) && without(name, [value, '']) !== name) ||
      [fields, statics].some((list) => list.some((field) => field.name === value)),
  );

/** Leaves a value that is only the middle of a longer word. */
function without(text: string, [value, mark]: [string, string]): string {
  const joins = (at: number) => WORD_PART.test(text.charAt(at - 1)) && WORD_PART.test(text.charAt(at));
  return text.replaceAll(value, (_, at: number) => (joins(at) || joins(at + value.length) ? value : mark));
}

/** The arrays of characters or bytes whose whole content is in the text. Every string has one. */
async function valuesQuotedIn({ index, classes, reader }: Heap, text: string, task: Task) {
  const { shapes } = index;
  const typeOf = (shape: number) => classes.all[shapes.classId[shape]].elementType;
  const wantedByShape = Uint8Array.from(shapes.length, (length, shape) => {
    const holdsText =
      SHAPE_KINDS[shapes.kind[shape]] === 'primitive array' && /byte|char/.test(typeOf(shape)!);
    return Number(holdsText && length >= SHORTEST && length <= LONGEST);
  });
  reader.requireFile();
  const arrays = await objectsOfShapes(index, wantedByShape, task);
  const windows = windowsOf(text);
  const found = new Map<string, ObjectId[]>();
  const match = (bytes: Uint8Array, place: number, shape: number) => {
    // Rules out nearly every array before it is decoded.
    for (let at = bytes.length - 4; at >= 0; at -= 4) if (!windows.has(windowAt(bytes, at))) return;
    const readings =
      typeOf(shape) === 'char'
        ? [decodeText(bytes, 'utf-16be')]
        : [decodeText(bytes, 'latin1'), decodeText(bytes, 'utf-16le'), UTF8.decode(bytes)];
    const value = readings.find((reading) => text.includes(reading));
    if (value === undefined) return;
    if (!found.has(value)) found.set(value, []);
    if (found.get(value)!.length < MOST_COPIES) found.get(value)!.push(arrays[place]);
  };
  await readInFileOrder(reader, arrays, match, task);
  return found;
}

const UTF8 = new TextDecoder();

const windowAt = (bytes: ArrayLike<number>, at: number) =>
  bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);

/** Every four bytes in a row that the text has, in each encoding that a heap keeps text in. */
function windowsOf(text: string): Set<number> {
  const units = Array.from({ length: text.length }, (_, place) => text.charCodeAt(place));
  const windows = new Set<number>();
  for (const bytes of [
    new TextEncoder().encode(text),
    Uint8Array.from(units),
    Uint8Array.from(units.flatMap((unit) => [unit, unit >> 8])),
    Uint8Array.from(units.flatMap((unit) => [unit >> 8, unit])),
  ]) {
    for (let at = 0; at + 4 <= bytes.length; at++) windows.add(windowAt(bytes, at));
  }
  return windows;
}
