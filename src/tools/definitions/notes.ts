import * as z from 'zod';
import { pageOf } from '../../analyses/listing/paging';
import { Refusal } from '../../heap/refusal';
import { joinParts, Notes, type Author, type Note, type NotePart } from '../../investigation/notes';
import { formatPlace } from '../../investigation/place';
import { place } from '../registry/arguments';
import { defineTool, type DumpCall } from '../registry/tool';
import { textsForAgent } from '../written-text';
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
    const { textOf, needsFile } = await textsForAgent(
      notes.flatMap(({ parts }) => parts),
      call,
    );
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
    const parts = (replace && notes.at(place)?.parts) || [];
    const { textOf } = await textsForAgent(parts, call);
    const base = parts.filter((part) => textOf(part) === part.text);
    call.signal.throwIfAborted();
    await stored(notes.write(place, text, base, authorOf(call)).saved);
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

export const stored = (saved: Promise<void>): Promise<void> =>
  saved.catch(() => {
    throw new Refusal('It is recorded, but storage refused it. Tell the person to export the investigation.');
  });

async function notesOf({ host, identity }: DumpCall): Promise<Notes> {
  const notes = new Notes(host.records, identity);
  await notes.loaded;
  return notes;
}

function rowsOf({ place, parts }: Note, textOf: (part: NotePart) => string | undefined) {
  const whole = joinParts(parts.flatMap((part) => textOf(part) ?? []));
  return (whole.match(ROW_OF_TEXT) ?? []).map((text, row) => ({
    place: formatPlace(place),
    text,
    ...(row > 0 && { continued: true }),
  }));
}
