/** How the dominator tree is drawn. */
export const MAP_VIEWS = ['treemap', 'rings', 'flame', 'table'] as const;
export type MapView = (typeof MAP_VIEWS)[number];

/** Anywhere the window can be within one dump. An address is a lowercase, unpadded `0x…` string. */
export type Place =
  | { kind: 'overview' }
  | { kind: 'object'; address: string }
  /** The dominator tree under an object, or from its root. `group` narrows it to a crowd of siblings. */
  | { kind: 'map'; address?: string; view?: MapView; group?: string; heap?: string }
  | { kind: 'histogram'; filter?: string; groupBy?: 'class' | 'package' | 'loader'; among?: 'garbage' }
  /** `className` is exact; `search` is what a person typed in the class box; `text` is string content. */
  | {
      kind: 'objects';
      className?: string;
      search?: string;
      text?: string;
      among?: 'garbage';
      include?: 'subclasses';
    }
  | { kind: 'leaks' }
  /** `target` is an address or a class name. */
  | { kind: 'fix'; target?: string }
  | { kind: 'bitmaps' }
  /** `query` is put in the editor. */
  | { kind: 'sql'; query?: string }
  | { kind: 'suspects' }
  | { kind: 'threads'; address?: string }
  /** Who keeps some objects, or what they keep. `of` is a class name or an address. */
  | { kind: 'retention'; of?: string; view?: 'keepers' | 'retained' }
  | { kind: 'strings' }
  | { kind: 'waste'; only?: 'empty' | 'sparse' | 'oversized' | 'boxed' }
  /** `baseline` is another open dump's name. */
  | { kind: 'compare'; baseline?: string; by?: 'owner' | 'class' }
  | { kind: 'inspections'; name?: string; filter?: string }
  /** `reply` is the one whose visuals show; `call` opens a tool call there, with the figure `mark` picked out. */
  | { kind: 'chat'; conversation?: string; reply?: string; call?: string; mark?: string }
  | { kind: 'starred' }
  | { kind: 'notes' }
  | { kind: 'storage' }
  | { kind: 'agent-logs'; session?: string };

export type PlaceKind = Place['kind'];
export type PlaceOf<Kind extends PlaceKind> = Extract<Place, { kind: Kind }>;

interface Grammar<Key = string> {
  /** What the place is about: it follows the colon, and a note belongs to it. */
  subject?: Key;
  /** How it is looked at: these follow a question mark. A list names the only values allowed. */
  options?: { [K in Key & string]?: readonly string[] | 'text' };
}

const GRAMMAR: { [Kind in PlaceKind]: Grammar<keyof PlaceOf<Kind>> } = {
  overview: {},
  object: { subject: 'address' },
  map: { subject: 'address', options: { view: MAP_VIEWS, group: 'text', heap: 'text' } },
  histogram: { options: { filter: 'text', groupBy: ['class', 'package', 'loader'], among: ['garbage'] } },
  objects: {
    subject: 'className',
    options: { search: 'text', text: 'text', among: ['garbage'], include: ['subclasses'] },
  },
  leaks: {},
  fix: { subject: 'target' },
  bitmaps: {},
  sql: { options: { query: 'text' } },
  suspects: {},
  threads: { subject: 'address' },
  retention: { subject: 'of', options: { view: ['keepers', 'retained'] } },
  strings: {},
  waste: { options: { only: ['empty', 'sparse', 'oversized', 'boxed'] } },
  compare: { options: { baseline: 'text', by: ['owner', 'class'] } },
  inspections: { subject: 'name', options: { filter: 'text' } },
  chat: { options: { conversation: 'text', reply: 'text', call: 'text', mark: 'text' } },
  starred: {},
  notes: {},
  storage: {},
  'agent-logs': { subject: 'session' },
};

/** Every form that `parsePlace` reads, for help and refusals. */
export const PLACE_FORMS = Object.entries<Grammar>(GRAMMAR).map(([kind, { subject }]) =>
  kind === 'object' ? 'an address' : subject ? `${kind}[:${subject}]` : kind,
);

/** A place taken apart, unescaped. The text form and links spell the same parts differently. */
export interface PlaceParts {
  kind: string;
  subject?: string;
  query: string;
}

export function partsOf(place: Place): PlaceParts {
  const { subject, options = {} }: Grammar = GRAMMAR[place.kind];
  const values: Record<string, string | undefined> = place;
  const given = Object.keys(options).flatMap((key) => (values[key] ? [[key, values[key]]] : []));
  return { kind: place.kind, subject: subject && values[subject], query: String(new URLSearchParams(given)) };
}

/** Options that this version does not know are dropped, so that a newer link still leads somewhere. */
export function placeFrom({ kind, subject, query }: PlaceParts): Place | undefined {
  if (!Object.hasOwn(GRAMMAR, kind)) return undefined;
  const grammar: Grammar = GRAMMAR[kind as PlaceKind];
  const place: Record<string, string> = { kind };
  if (subject) {
    const value = grammar.subject === 'address' ? normalAddress(subject) : subject;
    if (!grammar.subject || !value) return undefined;
    place[grammar.subject] = value;
  } else if (kind === 'object') return undefined;
  const given = new URLSearchParams(query);
  for (const [key, allowed] of Object.entries(grammar.options ?? {})) {
    const value = given.get(key);
    if (value && (allowed === 'text' || allowed?.includes(value))) place[key] = value;
  }
  return place as Place;
}

/** The form that tools and stored records use: `0x12d368b8`, `objects:java.lang.String`, `histogram?filter=Map`. */
export function formatPlace(place: Place): string {
  if (place.kind === 'object') return place.address;
  const { kind, subject, query } = partsOf(place);
  return kind + (subject ? `:${subject.replace(/[%?]/g, encodeURIComponent)}` : '') + (query && `?${query}`);
}

export function parsePlace(text: string): Place | undefined {
  const address = normalAddress(text.trim());
  if (address) return { kind: 'object', address };
  const [, kind, subject, query = ''] = /^([^:?]*)(?::([^?]*))?(?:\?(.*))?$/s.exec(text.trim()) ?? [];
  return placeFrom({ kind, subject: subject?.replace(/%25|%3F/g, decodeURIComponent), query });
}

/** The place without its options: the treemap and the rings of one object share a note. */
export function subjectOf(place: Place): Place {
  return placeFrom({ ...partsOf(place), query: '' }) ?? place;
}

export function normalAddress(text: string): string | undefined {
  const digits = /^0x0*([0-9a-f]{1,16})$/i.exec(text)?.[1];
  return digits && `0x${digits.toLowerCase()}`;
}

/** The classes that a histogram's row for a package sums: not those of its subpackages. */
export function placeOfPackage(name: string): PlaceOf<'histogram'> {
  const prefix = name.startsWith('(') ? '' : `${name}.`.replace(/[^\p{L}\p{N}_]/gu, '\\$&');
  return { kind: 'histogram', filter: `^${prefix}[^.]+$` };
}
