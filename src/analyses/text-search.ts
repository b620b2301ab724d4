import { readInFileOrder } from '../heap/bulk-read';
import type { Heap } from '../heap/heap';
import { viewOf } from '../heap/object-reader';
import { bytesPerCharacter, spanIn, STRING, type Encoding, type TextFields } from '../heap/strings';
import { NONE } from '../index/columns';
import { checkpoint, type Task } from '../index/task';
import { objectsOfShapes, Reach, shapesWhere } from './selection';

const BATCH = 1 << 14;
const TEXT_FIELDS = ['coder', 'offset', 'count'] as const;

/**
 * A bit for each string that contains the text, whoever is asking: the caller must pass each through the gate.
 * Reads the strings in file order, then their arrays, and compares bytes without decoding any.
 */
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
  const arrays = await arraysOf(heap, strings, task);
  const fieldsAt = await textFieldsOf(heap, strings, half(task, 0));
  const needles = needlesFor(text);

  await readInFileOrder(
    reader,
    arrays,
    (bytes, place) => {
      const span = spanIn(reader, arrays[place], fieldsAt(place));
      const needle = span && needles[span.encoding];
      if (!needle || span.length < text.length || (whole && span.length !== text.length)) return;
      const width = bytesPerCharacter(span.encoding);
      const start = span.start * width;
      if (contains(bytes, start, start + span.length * width, width, needle))
        found[strings[place] >>> 5] |= 1 << (strings[place] & 31);
    },
    half(task, 1),
  );
  return found;
}

const half = (task: Task, which: number): Task => ({
  ...task,
  onProgress: (fraction) => task.onProgress?.((which + fraction) / 2),
});

/** The boot loader, which has no values to read, stands in for an array that is missing. */
async function arraysOf({ index, classes }: Heap, strings: Uint32Array, task: Task): Promise<Uint32Array> {
  const arrays = new Uint32Array(strings.length);
  const slot = strings.length > 0 ? (classes.field(classes.of(strings[0]).id, 'value')?.slot ?? NONE) : NONE;
  if (slot === NONE) return arrays;
  await index.machine.hold(
    Object.values(index.pick('firstEdgeByObject', 'edges', 'slotByEdge')),
    async () => {
      for (let place = 0; place < strings.length; place++) {
        if (place % BATCH === 0) await checkpoint(task);
        arrays[place] = index.targetOf(strings[place], slot) ?? 0;
      }
    },
  );
  return arrays;
}

async function textFieldsOf(
  { reader }: Heap,
  strings: Uint32Array,
  task: Task,
): Promise<(place: number) => TextFields> {
  const [coders, offsets, counts] = TEXT_FIELDS.map((name) => {
    const field = strings.length > 0 ? reader.fieldOf(strings[0], name) : undefined;
    return field && { field, values: new Int32Array(strings.length) };
  });
  const present = [coders, offsets, counts].filter((column) => column !== undefined);
  // Copied into one view, because making a view for each of millions of strings costs more.
  const copy = new Uint8Array(
    Math.max(0, ...present.map(({ field }) => field.offset + reader.classes.widthOf(field.type))),
  );
  const view = viewOf(copy);
  const read = (bytes: Uint8Array, place: number) => {
    for (let at = 0; at < copy.length; at++) copy[at] = bytes[at];
    for (const { field, values } of present)
      values[place] = Number(reader.decode(view, field.offset, field.type));
  };
  if (present.length > 0) await readInFileOrder(reader, strings, read, task);
  return (place) => ({
    coder: coders?.values[place],
    offset: offsets?.values[place],
    count: counts?.values[place],
  });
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
