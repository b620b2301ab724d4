import { readInFileOrder } from '../heap/bulk-read';
import type { Heap } from '../heap/heap';
import { MASKED } from '../heap/obj';
import { decodeText } from '../heap/strings';
import { SHAPE_KINDS, type ObjectId } from '../index/model';
import { checkpoint, type Task } from '../index/task';
import { objectsOfShapes } from './listing/selection';

export interface MaskQuotesArgs {
  texts: string[];
}

/** In elements. A PIN has four, and anything longer than a token is known by its shape. */
const SHORTEST = 4;
const LONGEST = 512;
/** A value with more copies in plain sight is no secret from a viewer of the heap. */
const MOST_COPIES = 200;
const WORD_PART = /[A-Za-z\d]/;

/** The texts, without the values in them that the heap masks. A password that a person pastes has no shape to know it by. */
export function maskQuotes(heap: Heap, { texts }: MaskQuotesArgs, task: Task): Promise<string[]> {
  return heap.cached(`quotes ${heap.visibility} ${JSON.stringify(texts)}`, async () => {
    const secrets: string[] = [];
    for (const [value, arrays] of await valuesQuotedIn(heap, texts.join('\n'), task)) {
      if (arrays.some((array) => heap.values.withholds(array, 0, LONGEST))) secrets.push(value);
      await checkpoint(task);
    }
    secrets.sort((a, b) => b.length - a.length);
    return texts.map((text) => secrets.reduce(without, text));
  });
}

/** Leaves a value that is only the middle of a longer word. */
function without(text: string, secret: string): string {
  const joins = (at: number) => WORD_PART.test(text.charAt(at - 1)) && WORD_PART.test(text.charAt(at));
  return text.replaceAll(secret, (_, at: number) =>
    joins(at) || joins(at + secret.length) ? secret : MASKED,
  );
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
