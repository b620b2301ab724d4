import type { Task } from '../index/task';
import { followInAll, readInFileOrder } from './bulk-read';
import { viewOf, type ObjectReader } from './object-reader';
import { spanOfShape, type TextFields, type TextSpan } from './strings';

const TEXT_FIELDS = ['coder', 'offset', 'count'] as const;

/**
 * Visits the characters of many strings, undecoded and whoever is asking: `bytes` is the whole of the span's array,
 * valid only during the visit. Reads the file twice, for the strings' own fields and then for their arrays.
 */
export async function readStrings(
  reader: ObjectReader,
  strings: Uint32Array,
  visit: (bytes: Uint8Array, span: TextSpan, place: number) => void,
  task: Task,
): Promise<void> {
  const slot = strings.length > 0 ? reader.fieldOf(strings[0], 'value')?.slot : undefined;
  if (slot === undefined) return;
  const arrays = await followInAll(reader, strings, slot, task);
  const fieldsAt = await textFieldsOf(reader, strings, half(task, 0));
  const read = (bytes: Uint8Array, place: number, shape: number) => {
    const span = spanOfShape(reader, arrays[place], shape, fieldsAt(place));
    if (span) visit(bytes, span, place);
  };
  await readInFileOrder(reader, arrays, read, half(task, 1));
}

const half = (task: Task, which: number): Task => ({
  ...task,
  onProgress: (fraction) => task.onProgress?.((which + fraction) / 2),
});

async function textFieldsOf(
  reader: ObjectReader,
  strings: Uint32Array,
  task: Task,
): Promise<(place: number) => TextFields> {
  const [coders, offsets, counts] = TEXT_FIELDS.map((name) => {
    const field = reader.fieldOf(strings[0], name);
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
