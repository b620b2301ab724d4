import type { Edge, ObjectId } from '../../index/model';
import type { Field } from '../classes';
import type { Collections } from '../collections/collections';
import { fieldOfEdge } from '../edge-labels';
import { placeOfElement } from '../element-places';
import { stepsOf, type ObjectReader } from '../object-reader';
import { ObjectSet } from '../object-set';
import { isString, readText, spanIn, textSpanOf } from '../strings';
import { roleOf, type HolderRole, type Naming } from './holder-roles';
import { isSecretName, LONGEST_NAME, wordsOf } from './secret-names';

/** A value such as `"true"` can have millions of holders. These bound the work for one value. */
const MOST_HOLDERS = 20_000;
const MOST_CLIMBED = 300;
const MOST_NAMES = 10_000;
/** Finding a neighbour means searching the array. A longer one is data, and not a list of options. */
const LONGEST_PAIRED_ARRAY = 65_536;
/** Settings and scraps, which the whole heap shares, and which are no credentials whatever they are called. */
const SWITCH = /^(?:true|false|null|none|yes|off|[ -~]{1,2})$/i;
/** A value with this many holders is worth a look of its own, before they are all read. */
const MANY_HOLDERS = 16;
const CACHED_BOX = /^java\.lang\.(?:Byte|Character|Short|Integer|Long)$/;

/** Something that holds the value in question, or is it. */
interface Carrier {
  object: ObjectId;
  /** The array edge last passed on the way up, by which a map with parallel arrays finds the key. */
  element?: { array: ObjectId; edge: Edge };
}

/** Tells a credential by where it is kept: climbs from a value through what only wraps it, reading the names on the way. */
export class SecretHolders {
  #roleByClass: (HolderRole | null)[] = [];
  /** What a climb has passed through to its end, finding nothing. A collection's elements then share the work. */
  #cleared: ObjectSet | undefined;
  #verdictByName = new Map<string, boolean>();

  constructor(
    private readonly reader: ObjectReader,
    private readonly collections: Collections,
    private readonly namings: Naming[],
  ) {}

  holdAsSecret(value: ObjectId): boolean {
    if (this.#isInPlainField(value)) return false;
    const { index } = this.reader;
    const cleared = (this.#cleared ??= new ObjectSet(index.summary.objectCount));
    const carriers: Carrier[] = [{ object: value }];
    const climb = (carrier: Carrier) => {
      const { object, element } = carrier;
      if (carriers.length === MOST_CLIMBED || (!element && cleared.has(object))) return;
      for (const other of carriers) if (other.object === object) return;
      carriers.push(carrier);
    };
    let budget = MOST_HOLDERS;
    for (const carrier of carriers) {
      const holders = index.referrersOf(carrier.object);
      if (holders.count >= MANY_HOLDERS && this.#isCommonplace(value)) return false;
      // From both ends, so that one crowd of holders does not use up the budget before a lone one is seen.
      for (let turn = 0; turn < holders.count && budget-- > 0; turn++) {
        const holder = holders.at(turn % 2 === 0 ? turn / 2 : holders.count - (turn + 1) / 2);
        if (this.#marksSecret(holder, carrier, climb)) return !SWITCH.test(this.#shortText(value) ?? '');
      }
    }
    if (budget > 0 && carriers.length < MOST_CLIMBED) for (const { object } of carriers) cleared.add(object);
    return false;
  }

  /** Most text has one string, in one field of a class that says nothing of it. Seeing that takes no climb. */
  #isInPlainField(value: ObjectId): boolean {
    const { index } = this.reader;
    const string = index.onlyReferrerOf(value);
    if (string === undefined || !isString(this.reader, string)) return false;
    const holder = index.onlyReferrerOf(string);
    return holder !== undefined && index.kindOf(holder) === 'instance' && !this.#roleOf(holder);
  }

  /** A switch, or a small number's box that many hold: the runtime hands the same one to whoever boxes that number. */
  #isCommonplace(value: ObjectId): boolean {
    const { reader } = this;
    if (!CACHED_BOX.test(reader.classes.of(value).name)) return SWITCH.test(this.#shortText(value) ?? '');
    const number = reader.number(value, 'value') ?? NaN;
    return number >= -128 && number <= 127 && reader.index.referrersOf(value).count >= MANY_HOLDERS;
  }

  #marksSecret(holder: ObjectId, carrier: Carrier, climb: (carrier: Carrier) => void): boolean {
    switch (this.reader.index.kindOf(holder)) {
      case 'class':
        return this.#inSecretStatic(holder, carrier.object);
      case 'object array':
        return this.#inArray(holder, carrier.object, climb);
      case 'instance':
        return this.#inInstance(holder, carrier, climb);
      default:
        return false;
    }
  }

  #inSecretStatic(holder: ObjectId, held: ObjectId): boolean {
    const { reader } = this;
    return [...reader.index.edgesBetween(holder, held)].some((edge) => {
      const name = fieldOfEdge(reader, holder, edge)?.name ?? '';
      if (!isSecretName(name)) return false;
      // `KEY_PASSWORD = "password"` only spells a key's name.
      const text = this.#shortText(held) ?? '';
      return !(
        isSecretName(text) && wordsOf(name).join('').endsWith(text.toLowerCase().replace(/[._-]/g, ''))
      );
    });
  }

  /** As in `["--password", value]`, a header list, or a map that alternates keys and values. */
  #inArray(array: ObjectId, held: ObjectId, climb: (carrier: Carrier) => void): boolean {
    const { index } = this.reader;
    // A node has its key in itself, so its place in a table says nothing.
    if (this.#roleOf(held)?.passesOn === 'node') return (climb({ object: array }), false);
    if (this.#isConstantPool(array)) return false;
    const { first, end } = index.edgeRangeOf(array);
    let checked = 0;
    for (const edge of end - first <= LONGEST_PAIRED_ARRAY ? index.edgesBetween(array, held) : []) {
      if (edge.id > first && this.#namesSecret(index.edgeAt(array, edge.id - 1)?.target)) return true;
      climb({ object: array, element: { array, edge } });
      if (++checked === MOST_CLIMBED) break;
    }
    climb({ object: array });
    return false;
  }

  /** HotSpot lists a class's string literals side by side, where neighbours mean nothing. */
  #isConstantPool(array: ObjectId): boolean {
    const { reader } = this;
    const holders = reader.index.referrersOf(array);
    if (holders.count === 0 || reader.index.kindOf(holders.at(0)) !== 'class') return false;
    const [edge] = reader.index.edgesBetween(holders.at(0), array);
    return fieldOfEdge(reader, holders.at(0), edge)?.name === '<resolved_references>';
  }

  #inInstance(holder: ObjectId, { object, element }: Carrier, climb: (carrier: Carrier) => void): boolean {
    const { index } = this.reader;
    const role = this.#roleOf(holder);
    if (element && this.#namesSecret(this.#parallelKey(holder, element))) return true;
    if (!role) return false;
    if (role.passesOn === 'box' && this.#namesSecret(this.#loneKey(holder, object))) return true;
    const target = (field: Field) => index.targetOf(holder, field.slot!);
    if (role.secretFields.some((field) => target(field) === object)) return true;
    // A tree's `left` and `right` are no name and value.
    const isLink = role.passesOn === 'node' && this.#roleOf(object)?.passesOn === 'node';
    for (const { name, value } of role.pairs) {
      if (isLink && value.name === 'right') continue;
      if (target(value) === object && this.#namesSecret(target(name))) return true;
    }
    if (role.passesOn === 'box') climb({ object: holder, element });
    // Straight to the collection where the index knows the way, and not along every other node.
    if (role.passesOn === 'node') climb({ object: (isLink && this.#collectionAbove(object)) || holder });
    return false;
  }

  #collectionAbove(node: ObjectId): ObjectId | undefined {
    let above = this.reader.index.dominatorOf(node);
    for (let steps = 0; above !== undefined && steps < MOST_CLIMBED; steps++) {
      // A node that is cleared has shown that of its collection too, which spares a deep tree most of the way.
      if (this.#cleared!.has(above) || this.collections.storageOf(above)) return above;
      if (!this.reader.isArray(above) && this.#roleOf(above)?.passesOn !== 'node') break;
      above = this.reader.index.dominatorOf(above);
    }
    return undefined;
  }

  /** The key in the same place as the element, when the holder keeps keys in an array of their own. */
  #parallelKey(holder: ObjectId, { array, edge }: NonNullable<Carrier['element']>): ObjectId | undefined {
    const { reader } = this;
    const layout = this.collections.storageOf(holder)?.layout;
    const paths = layout?.form === 'array' && layout.keys ? [layout.keys] : ['keys', 'names', 'key'];
    const keys = paths.map((path) => reader.follow(holder, path)).find((found) => found !== undefined);
    if (keys === undefined || keys === array || reader.index.kindOf(keys) !== 'object array')
      return undefined;
    const place = placeOfElement(reader, array, edge.id);
    return place === undefined ? undefined : reader.objectAt(reader.elements(keys, place, place + 1)[0]);
  }

  /** The only key of a map that keeps a lone entry apart, when the climb came up from its value. */
  #loneKey(holder: ObjectId, from: ObjectId): ObjectId | undefined {
    const layout = this.collections.storageOf(holder)?.layout;
    const single = layout?.form === 'array' ? layout.single : undefined;
    const cameFromValue = single && this.reader.reference(holder, stepsOf(single.values[0])[0]) === from;
    return cameFromValue && single.keys ? this.reader.follow(holder, single.keys[0]) : undefined;
  }

  #namesSecret(key: ObjectId | undefined): boolean {
    const text = key === undefined ? undefined : this.#shortText(key);
    if (text === undefined) return false;
    let verdict = this.#verdictByName.get(text);
    if (verdict === undefined) {
      // One word, however it is joined, and with no value of its own: a sentence about passwords names nothing.
      const name = text.replace(/\s*[:=]?\s*$/, '');
      verdict = !name.includes('=') && name.split(' ').length <= 2 && isSecretName(name);
      if (this.#verdictByName.size === MOST_NAMES) this.#verdictByName.clear();
      this.#verdictByName.set(text, verdict);
    }
    return verdict;
  }

  /** The text of a string, an enum constant, an array of characters, or a box of one. */
  #shortText(object: ObjectId): string | undefined {
    const { reader } = this;
    const inner = isString(reader, object)
      ? object
      : (['java.lang.Enum#name', 'str', 'value', 'data', 'bytes']
          .map((name) => reader.reference(object, name))
          .find((found) => found !== undefined) ?? object);
    const span = isString(reader, inner) ? textSpanOf(reader, inner) : spanIn(reader, inner, {});
    return span && span.length <= LONGEST_NAME ? readText(reader, span) : undefined;
  }

  #roleOf(object: ObjectId): HolderRole | undefined {
    const record = this.reader.classes.of(object);
    if (this.#roleByClass[record.id] === undefined)
      this.#roleByClass[record.id] = roleOf(this.namings, record.id) ?? null;
    return this.#roleByClass[record.id] ?? undefined;
  }
}
