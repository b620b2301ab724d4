import * as z from 'zod';
import { pageOf } from '../../analyses/listing/paging';
import { hasSecretShape } from '../../heap/masking/secret-shapes';
import { MASKED, type Visibility } from '../../heap/obj';
import { isFileNeeded, Refusal } from '../../heap/refusal';
import { exceeds } from '../../investigation/exposure';
import { joinParts, Notes, type Author, type Note, type NotePart } from '../../investigation/notes';
import { formatPlace } from '../../investigation/place';
import { place } from '../registry/arguments';
import { defineTool, type DumpCall } from '../registry/tool';
import { checkExists, linkTo, thingFor } from './show';

const LONGEST_ADDITION = 50_000;
/** A longer note takes several rows, so that any of it can be reached within an answer's budget. */
const ROW_OF_TEXT = /.{1,6000}/gsu;

export const readNotes = defineTool({
  name: 'read_notes',
  description: 'The notes that people and agents left on this dump, or on one place in it.',
  input: { place: place.optional().describe('As for show') },
  lists: ['notes'],
  prose: ['text'],
  async run(args, call) {
    const all = await notesOf(call);
    const notes = args.place ? [all.at(args.place) ?? []].flat() : all.all.value;
    const { textOf, needsFile } = await readerOf(notes, call);
    const rows = notes.flatMap((note) => rowsOf(note, textOf));
    const hidden = notes.filter(({ parts }) => parts.some((part) => textOf(part) === undefined));
    const remedy = needsFile
      ? ' The person can allow access to the dump file, to have their own checked.'
      : '';
    return {
      total: rows.length,
      notes: pageOf(rows, args),
      withheld: hidden.length
        ? `Text in ${hidden.length} of the notes may quote values that this connection is not shown.${remedy}`
        : undefined,
    };
  },
  sentence: ({ place }, object) =>
    place
      ? ['Read the note on', object ?? thingFor(place)]
      : ['Read', { label: 'the notes', place: { kind: 'notes' } }],
});

export const takeNote = defineTool({
  name: 'take_note',
  description:
    'Adds markdown to the note on a place, for the person and later agents. Addresses in it become links.',
  input: {
    place: place.describe('As for show'),
    text: z.string().max(LONGEST_ADDITION),
    replace: z.boolean().optional().describe('Replace the note instead of adding to it'),
  },
  changes: true,
  async run({ place, text, replace }, call) {
    if (!text.trim() && !replace)
      throw new Refusal('The text is empty. To remove a note, set replace as well.');
    const [notes] = await Promise.all([notesOf(call), checkExists(place, call)]);
    // An agent replaces only what it could read in full.
    const replaced = replace ? notes.at(place) : undefined;
    const parts = replaced?.parts ?? [];
    const { textOf } = await readerOf(replaced ? [replaced] : [], call);
    const base = parts.filter((part) => textOf(part) === part.text);
    call.signal.throwIfAborted();
    await notes.write(place, text, base, authorOf(call)).saved.catch(() => {
      throw new Refusal(
        'The note is taken, but storage refused it. Tell the person to export the investigation.',
      );
    });
    const kept = base.length < parts.length ? 'Text that this connection is not shown was kept.' : undefined;
    return { place: formatPlace(place), link: linkTo(place, call), kept };
  },
  sentence: ({ place, replace }, object) => [
    `${replace ? 'Rewrote the' : 'Wrote a'} note on`,
    object ?? thingFor(place),
  ],
});

export const authorOf = ({ connection }: DumpCall): Author => ({
  agent: connection.client.peek(),
  exposure: connection.exposure,
});

async function notesOf({ host, identity }: DumpCall): Promise<Notes> {
  const notes = new Notes(host.records, identity);
  await notes.loaded;
  return notes;
}

/** Nothing says which words of a note came from the heap, so it is judged by what its author could see. */
export function readable(
  { text, agent, exposure }: Author & { text: string },
  visibility: Visibility,
): string | undefined {
  if (exceeds(exposure, visibility)) return undefined;
  if (visibility === 'all' || agent !== undefined) return text;
  // A person sees everything, and may have pasted a credential.
  return text
    .split(/(\n\s*\n)/)
    .map((paragraph) => (hasSecretShape(paragraph) ? MASKED : paragraph))
    .join('');
}

/** As `readable`, and a person's words are checked against the heap's credentials too, which takes the file. */
async function readerOf(notes: readonly Note[], { visibility, ask }: DumpCall) {
  const texts = new Map(
    notes.flatMap(({ parts }) => parts).map((part) => [part, readable(part, visibility)]),
  );
  const unchecked = [...texts.keys()].filter(
    (part) => visibility === 'masked' && part.agent === undefined && texts.get(part),
  );
  let checked: string[] | undefined = [];
  try {
    if (unchecked.length > 0)
      checked = await ask('maskQuotes', { texts: unchecked.map((part) => texts.get(part)!) });
  } catch (error) {
    if (!isFileNeeded(error)) throw error;
    checked = undefined;
  }
  unchecked.forEach((part, at) => texts.set(part, checked?.[at]));
  return { textOf: (part: NotePart) => texts.get(part), needsFile: !checked };
}

function rowsOf({ place, parts }: Note, textOf: (part: NotePart) => string | undefined) {
  const whole = joinParts(parts.flatMap((part) => textOf(part) ?? []));
  return (whole.match(ROW_OF_TEXT) ?? []).map((text, row) => ({
    place: formatPlace(place),
    text,
    ...(row > 0 && { continued: true }),
  }));
}
