import { computed, type ReadonlySignal } from '@preact/signals-core';
import { greatest, isExposure, type Exposure } from './exposure';
import { isText, optional, type FieldChecks } from './fields';
import { formatPlace, parsePlace, subjectOf, type Place } from './place';
import { randomId, type RecordKind, type RecordLog, type RecordOf } from './record-log';
import { REVISION, standing, type Revision } from './revisions';

interface NoteFields extends Revision {
  place: string;
  /** Markdown. Empty removes what it replaces. */
  text: string;
  /** The agent that wrote it; absent for a person. */
  agent?: string;
  exposure: Exposure;
}

export const AUTHOR: FieldChecks<Author> = { agent: optional(isText), exposure: isExposure };

export const NOTE: RecordKind<NoteFields> = {
  kind: 'note',
  version: 1,
  fields: {
    ...REVISION,
    ...AUTHOR,
    place: (place) => isText(place) && parsePlace(place) !== undefined,
    text: isText,
  },
};

export type NotePart = RecordOf<NoteFields>;
/** What an edit needs to know of the text that it started from. */
export type NoteBase = Pick<NotePart, 'id' | 'exposure'>[];

export interface Note {
  place: Place;
  /** The parts, a blank line between them. */
  text: string;
  /** More than one after an agent has added to the note, or after two edits that did not see each other. */
  parts: NotePart[];
  /** When it last changed. */
  at: number;
}

export interface Author {
  agent?: string;
  exposure: Exposure;
}

/** A person writes for their agents to read, unless those may see no values at all. */
export const PERSON: Author = { exposure: 'masked' };

/** One dump's notes. */
export class Notes {
  /** Those with any text, in the order of their oldest part. */
  readonly all: ReadonlySignal<Note[]>;
  readonly loaded: Promise<void>;
  readonly #log: RecordLog;
  readonly #dump: string;

  constructor(log: RecordLog, dump: string) {
    const { records, loaded } = log.view(NOTE, dump);
    this.#log = log;
    this.#dump = dump;
    this.loaded = loaded;
    this.all = computed(() => notesIn(records.value));
  }

  at(place: Place): Note | undefined {
    const key = keyOf(place);
    return this.all.value.find((note) => keyOf(note.place) === key);
  }

  /**
   * Puts `text` in the place of `base`, the parts that its author was looking at; with none, adds to the note.
   * Whatever arrived meanwhile is kept beside it. The returned `base` is the one for the author's next edit.
   */
  write(
    place: Place,
    text: string,
    base: NoteBase,
    author = PERSON,
    id = randomId(),
  ): { base: NoteBase; saved: Promise<void> } {
    const fields = fieldsOf(place, text, base, author);
    return {
      base: [{ id, exposure: fields.exposure }],
      saved: this.#log.append(NOTE, this.#dump, fields, id),
    };
  }

  /** The record that a person's `write` would add. */
  draft(place: Place, text: string, base: NoteBase, id: string): NotePart {
    return this.#log.draft(NOTE, this.#dump, fieldsOf(place, text, base, PERSON), id);
  }
}

function fieldsOf(place: Place, text: string, base: NoteBase, author: Author): NoteFields {
  // An edit may still quote whatever the earlier text did.
  const exposure = greatest([author, ...base].map((source) => source.exposure));
  return { ...author, exposure, place: keyOf(place), text, replaces: base.map((part) => part.id) };
}

export const joinParts = (texts: string[]): string => [...new Set(texts)].join('\n\n');

const keyOf = (place: Place) => formatPlace(subjectOf(place));

function notesIn(records: NotePart[]): Note[] {
  const partsByPlace = new Map<string, NotePart[]>();
  for (const part of standing(records).filter(({ text }) => text.trim())) {
    const parts = partsByPlace.get(part.place) ?? [];
    parts.push(part);
    partsByPlace.set(part.place, parts);
  }
  return [...partsByPlace].flatMap(([key, parts]) => {
    const place = parsePlace(key);
    const text = joinParts(parts.map((part) => part.text));
    return place ? [{ place, text, parts, at: parts[parts.length - 1].at }] : [];
  });
}
