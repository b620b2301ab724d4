import { readStrings } from '../../heap/bulk-strings';
import type { Heap } from '../../heap/heap';
import { bytesPerCharacter, STRING, type Encoding, type TextSpan } from '../../heap/strings';
import type { Task } from '../../index/task';
import { objectsOfShapes, Reach, shapesWhere } from '../listing/selection';

/** The gate judges a match a thousand times faster while its bytes pass than by a read of its own. */
const MOST_LOOKED_AT = 100_000;

/** A bit for each string that contains the text, whoever is asking: the caller must pass each through the gate. */
export async function stringsContaining(
  heap: Heap,
  text: string,
  whole: boolean,
  task: Task,
): Promise<Uint32Array> {
  const { index, reader } = heap;
  reader.requireFile();
  const found = new Uint32Array((index.summary.objectCount >>> 5) + 1);
  const strings = await objectsOfShapes(
    index,
    shapesWhere(heap, ({ name }) => name === STRING, Reach.any),
    task,
  );
  const needles = needlesFor(text);
  let matches = 0;
  const match = (bytes: Uint8Array, { array, encoding, start, length }: TextSpan, place: number) => {
    const needle = needles[encoding];
    if (!needle || length < text.length || (whole && length !== text.length)) return;
    const width = bytesPerCharacter(encoding);
    if (!contains(bytes, start * width, (start + length) * width, width, needle)) return;
    found[strings[place] >>> 5] |= 1 << (strings[place] & 31);
    if (++matches <= MOST_LOOKED_AT) heap.values.lookAt(array, bytes);
  };
  await readStrings(reader, strings, match, task);
  return found;
}

interface Needle {
  bytes: Uint8Array;
  /** Knuth, Morris and Pratt's table, by which no text takes longer than its length to search. */
  fallback: Int32Array;
}

function needlesFor(text: string): Partial<Record<Encoding, Needle>> {
  const units = Array.from({ length: text.length }, (_, place) => text.charCodeAt(place));
  return {
    latin1: units.every((unit) => unit < 256) ? needleOf(units) : undefined,
    'utf-16le': needleOf(units.flatMap((unit) => [unit, unit >> 8])),
    'utf-16be': needleOf(units.flatMap((unit) => [unit >> 8, unit])),
  };
}

function needleOf(values: number[]): Needle {
  const bytes = Uint8Array.from(values);
  const fallback = new Int32Array(bytes.length + 1);
  for (let length = 2, border = 0; length <= bytes.length; length++) {
    while (border > 0 && bytes[border] !== bytes[length - 1]) border = fallback[border];
    if (bytes[border] === bytes[length - 1]) border++;
    fallback[length] = border;
  }
  return { bytes, fallback };
}

function contains(
  haystack: Uint8Array,
  start: number,
  end: number,
  width: number,
  { bytes, fallback }: Needle,
): boolean {
  if (bytes.length === 0) return true;
  for (let at = start, matched = 0; at < end; at++) {
    while (matched > 0 && haystack[at] !== bytes[matched]) matched = fallback[matched];
    if (haystack[at] === bytes[matched]) matched++;
    if (matched < bytes.length) continue;
    if ((at + 1 - start) % width === 0) return true;
    matched = fallback[matched];
  }
  return false;
}
