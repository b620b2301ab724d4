import type { Heap } from '../../heap/heap';
import { MASKED } from '../../heap/obj';
import type { ObjectId, RawValue } from '../../index/model';
import { fits, type Site } from '../dialect/guesses';
import { pathIn } from '../dialect/subscripts';
import type { Statement } from '../dialect/translate';
import type { Returned } from '../engine/call-bridge';
import { NATIVE_VALUE } from '../engine/macros';
import type { Kind } from '../tables';
import { Dates } from './dates';
import { Fields, Step } from './fields';
import { frameRows, type FrameRow } from './frames';
import { Labels } from './labels';
import { Lists } from './lists';
import { Members } from './members';

const MASKED_VALUES = 'Some numbers and arrays are likely credentials, and read as null on this connection.';
const HIDDEN_VALUES =
  'Heap values are hidden from this connection: numbers and arrays read as null, and toString gives class and address.';

/** All that one query reads of the heap, as one viewer. The engine sees nothing that has not passed through here. */
export class QueryReader {
  readonly labels: Labels;
  readonly lists: Lists;
  readonly dates: Dates;
  readonly #fields: Fields;
  readonly #membersByTable: Members[] = [];
  readonly #stepsBySite: Step[][] = [];
  readonly #stepsByKey = new Map<string, Step[]>();
  #frames: FrameRow[] | undefined;

  constructor(
    readonly heap: Heap,
    readonly statement: Statement,
  ) {
    const warn = (warning: string) => void statement.warnings.add(warning);
    this.labels = new Labels(heap);
    this.#fields = new Fields(heap, this.noteWithheld);
    this.lists = new Lists(heap, this.labels, warn, this.noteWithheld);
    this.dates = new Dates(heap, this.#fields);
  }

  noteWithheld = (as: string): void =>
    void this.statement.warnings.add(as === MASKED ? MASKED_VALUES : HIDDEN_VALUES);

  get frames(): FrameRow[] {
    return (this.#frames ??= frameRows(this.heap));
  }

  isObject(number: number): boolean {
    return number >= 0 && number < this.heap.index.summary.objectCount;
  }

  member(table: number, place: number): ObjectId {
    return (this.#membersByTable[table] ??= new Members(
      this.heap.index,
      this.statement.tables[table].classes,
    )).at(place);
  }

  /** A column or a subscript, as the kind that the query was translated for. */
  read(number: number, object: ObjectId, key: string | null | undefined): Returned {
    const { guesses, warnings } = this.statement;
    const site = guesses.sites[number];
    if (object === NATIVE_VALUE) guesses.learn(site, 'native');
    if (!this.isObject(object) || key === null) return undefined;
    const steps =
      key === undefined ? (this.#stepsBySite[number] ??= stepsOf(site.path!)) : this.#stepsFor(key);
    const value = steps.length > 0 ? this.#fields.follow(object, steps, site.isStatic) : undefined;
    if (value === undefined) return undefined;

    const { kind } = this.#fields;
    if (site.seen && !site.seen.has(kind)) guesses.learn(site, kind);
    const reading = site.guess.chosen;
    if (reading === 'text')
      return kind === 'object' ? this.labels.of(value as ObjectId) : this.#fields.primitiveText(value);
    if (fits(kind, reading))
      return typeof value === 'boolean' ? Number(value) : (value as Exclude<RawValue, boolean>);
    if (site.seen) warnings.add(mixedWarning(site, kind));
    return undefined;
  }

  #stepsFor(key: string): Step[] {
    if (this.#stepsByKey.size > MOST_KEYS) this.#stepsByKey.clear();
    if (!this.#stepsByKey.has(key)) this.#stepsByKey.set(key, stepsOf(pathIn(key)));
    return this.#stepsByKey.get(key)!;
  }
}

const MOST_KEYS = 10_000;

const stepsOf = (path: string[]) => path.map((name) => new Step(name));

const mixedWarning = ({ text, guess }: Site, kind: Kind) =>
  `The query needs ${text} to be of type ${guess.chosen}, so where it is of type ${kind} it reads as null.`;
