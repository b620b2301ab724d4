import type { Entry } from '../../heap/collections/collection';
import { CLASS_LABEL, fieldOfEdge } from '../../heap/edge-labels';
import { placeOfElement } from '../../heap/element-places';
import type { Heap } from '../../heap/heap';
import type { Held } from '../../heap/object-reader';
import type { ObjectId } from '../../index/model';
import { SqlProblem } from '../model';
import type { Labels } from './labels';
import { Members } from './members';

/** A list reaches the engine as text, so its cost is several times the array's. */
const LONGEST_LIST = 20_000_000;

const PRIMITIVES_ARE_NULL =
  'A collection keeps primitives, which are no objects and read as null. UNNEST(asMap(…)) gives such keys as text.';

export const listText = (items: Iterable<unknown>): string => {
  let text = '';
  for (const item of items) text += `,${item ?? 'NULL'}`;
  return `[${text.slice(1)}]`;
};

/** What collections, arrays and edges hold, each as the text of a SQL list. Undefined for an unsuitable object. */
export class Lists {
  /** Lists hold no text, which would need quoting, but its place here. An element's index is negative. */
  readonly #names: string[] = [];
  readonly #placeByName = new Map<string, number>();
  #lastMap: { object: ObjectId; valueByLabel: Map<string, Held> } | undefined;

  constructor(
    private readonly heap: Heap,
    private readonly labels: Labels,
    private readonly warn: (warning: string) => void,
    private readonly onWithheld: (as: string) => void,
  ) {}

  nameAt(place: number): string {
    return place < 0 ? `[${-place - 1}]` : this.#names[place];
  }

  sizeOf(object: ObjectId): number {
    const { index, collections } = this.heap;
    if (index.kindOf(object) === 'object array') {
      const { first, end } = index.edgeRangeOf(object);
      return end - first;
    }
    const collection = collections.open(object);
    return collection ? (collection.size ?? [...collection.entries()].length) : -1;
  }

  values(object: ObjectId): string | undefined {
    const { index, reader, collections } = this.heap;
    if (index.kindOf(object) === 'object array')
      return listText(reader.targetsOf(this.#unlessTooLong(object)));
    const entries = collections.open(object)?.entries();
    return entries && listText(Array.from(entries, ({ value }) => this.#objectIn(value)));
  }

  slots(array: ObjectId): string | undefined {
    const { index, reader } = this.heap;
    if (index.kindOf(array) !== 'object array') return this.values(array);
    const addresses = reader.elements(this.#unlessTooLong(array), 0, Infinity);
    return listText(addresses.map((address) => reader.objectAt(address)));
  }

  primitives(array: ObjectId, type: string): string | undefined {
    const { index, reader, values } = this.heap;
    if (index.kindOf(array) !== 'primitive array' || reader.elementTypeOf(array) !== type) return undefined;
    const withheld = values.withholds(this.#unlessTooLong(array), 0, index.lengthOf(array));
    if (withheld) return void this.onWithheld(withheld);
    const elements = reader.elements(array, 0, Infinity);
    // Half a surrogate pair is no character in UTF-8.
    const isHalf = (code: unknown) => type === 'char' && ((code as number) & 0xf800) === 0xd800;
    return `[${elements.map((element) => (isHalf(element) ? 0xfffd : element)).join()}]`;
  }

  entries(map: ObjectId): string | undefined {
    const pairs = this.#entriesOf(map)?.map(({ key, value }) =>
      listText([this.#objectIn(key), this.#objectIn(value)]),
    );
    return pairs && listText(pairs);
  }

  /** Every entry, as a row with its key's label and its number. */
  labelled(map: ObjectId): string | undefined {
    const rows = this.#entriesOf(map)?.map(({ key, value }, place) => {
      const name = this.#placeOf(this.labels.ofHeld(key)) ?? 'NULL';
      return `{key:${name},value:${this.#objectIn(value) ?? 'NULL'},ordinality:${place + 1}}`;
    });
    return rows && listText(rows);
  }

  /** A SQL map's keys must differ and not be null. */
  distinctLabels(map: ObjectId): string | undefined {
    const byLabel = this.#byLabel(map);
    return (
      byLabel &&
      listText(
        Array.from(byLabel, ([label, value]) => listText([this.#placeOf(label), this.#objectIn(value)])),
      )
    );
  }

  valueFor(map: ObjectId, label: string): ObjectId | undefined {
    return this.#objectIn(this.#byLabel(map)?.get(label));
  }

  outbound(object: ObjectId): string {
    const { index, reader, classes } = this.heap;
    const pairs = [`[${this.#placeOf(CLASS_LABEL)},${classes.of(object).object}]`];
    for (const edge of index.edgesOf(object)) {
      const element = edge.via.kind === 'element' ? placeOfElement(reader, object, edge.id) : undefined;
      const name = fieldOfEdge(reader, object, edge)?.name ?? `<${edge.via.kind}>`;
      pairs.push(`[${element === undefined ? this.#placeOf(name) : -element - 1},${edge.target}]`);
    }
    return listText(pairs);
  }

  /** Each reachable referrer once. A class is also referred to by its instances. */
  inbound(object: ObjectId): string {
    const { index, classes } = this.heap;
    const represented = classes.representedBy(object);
    const referrers = index.referrersOf(object);
    const sources: ObjectId[] = [];
    for (let place = 0; place < referrers.count; place++) {
      const source = referrers.at(place);
      const comesBelow = represented !== undefined && classes.of(source) === represented;
      if (source !== sources.at(-1) && !comesBelow && index.strengthOf(source) !== 'unreachable')
        sources.push(source);
    }
    const instances = represented && new Members(index, [represented]);
    for (let place = 0; instances && place < instances.count; place++) sources.push(instances.at(place));
    return `[${sources.join()}]`;
  }

  #entriesOf(map: ObjectId): Entry[] | undefined {
    const collection = this.heap.collections.open(map);
    return collection?.kind === 'map' ? [...collection.entries()] : undefined;
  }

  /** The first entry for each label. One map is often asked for many keys in a row. */
  #byLabel(object: ObjectId): Map<string, Held> | undefined {
    if (this.#lastMap?.object === object) return this.#lastMap.valueByLabel;
    const entries = this.#entriesOf(object);
    if (!entries) return undefined;
    const valueByLabel = new Map<string, Held>();
    for (const { key, value } of entries) {
      const label = this.labels.ofHeld(key);
      if (label !== undefined && !valueByLabel.has(label)) valueByLabel.set(label, value);
    }
    this.#lastMap = { object, valueByLabel };
    return valueByLabel;
  }

  #objectIn(held: Held | undefined): ObjectId | undefined {
    if (typeof held === 'number') return held;
    if (held) this.warn(PRIMITIVES_ARE_NULL);
    return undefined;
  }

  #placeOf(name: string | undefined): number | undefined {
    if (name === undefined) return undefined;
    if (!this.#placeByName.has(name)) this.#placeByName.set(name, this.#names.push(name) - 1);
    return this.#placeByName.get(name);
  }

  #unlessTooLong(array: ObjectId): ObjectId {
    const length = this.heap.index.lengthOf(array);
    if (length <= LONGEST_LIST) return array;
    throw new SqlProblem(
      `The array at ${this.heap.addressOf(array)} has ${length} elements, and a SQL array may have ${LONGEST_LIST}. Filter by length(), or read single elements with array[index].`,
    );
  }
}
