import type { ObjectId } from '../../index/model';
import type { Field } from '../classes';
import type { Collections } from '../collections/collections';
import type { ObjectReader } from '../object-reader';
import { decodeText, isString } from '../strings';
import type { Naming } from './holder-roles';
import { SecretHolders } from './secret-holders';
import { isSecretName } from './secret-names';
import { hasSecretShape } from './secret-shapes';

/** How far round the asked-for elements to look. Longer than a private key, so that no page can land inside one unseen. */
const MARGIN = 16_384;
/** Large arrays are judged a block at a time, so that moving a page's edge does not tell where a secret starts. */
const BLOCK = 16_384;
const MOST_REMEMBERED = 50_000;

const Verdict = { unknown: 0, looksHarmless: 1, harmless: 2, secret: 3 };

/** Objects that are nothing but a value, so that their primitive fields give it away. */
const VALUE_CLASS =
  /^java\.(?:lang\.(?:Byte|Character|Short|Integer|Long|Float|Double)|math\.Big\w+|util\.UUID|util\.concurrent\.atomic\.Atomic(?:Integer|Long))$/;

/** Tells likely credentials. A string is judged by its array, so the two always agree. */
export class Secrets {
  #holders: SecretHolders;
  /** For the blocks of large arrays, and for the names of fields. */
  #verdicts = new Map<string, boolean>();
  /** A query judges millions. Only the pages that are written take memory. */
  #objectVerdicts: Uint8Array | undefined;
  #isValueByClass: boolean[] = [];

  constructor(
    private readonly reader: ObjectReader,
    collections: Collections,
    namings: Naming[],
  ) {
    this.#holders = new SecretHolders(reader, collections, namings);
  }

  /** Whether a primitive array's elements `start` up to `end` may be part of one. */
  inArray(array: ObjectId, start: number, end: number): boolean {
    const length = this.reader.index.lengthOf(array);
    if (length === 0) return false;
    if (length <= BLOCK) return this.#isSecretObject(array, true);
    const lastBlock = Math.floor(Math.min(Math.max(start, end - 1), length - 1) / BLOCK);
    for (let block = Math.floor(start / BLOCK); block <= lastBlock; block++) {
      if (this.#remembered(`${array}:${block}`, () => this.#looksSecret(array, block))) return true;
    }
    return this.#isSecretObject(array, false);
  }

  /** For a reader that has an array's bytes at hand, which spares a later question its read. */
  lookAt(array: ObjectId, bytes: Uint8Array): void {
    const verdicts = this.#verdictsByObject;
    if (verdicts[array] !== Verdict.unknown || this.reader.index.lengthOf(array) > BLOCK) return;
    verdicts[array] = this.#looksSecret(array, 0, bytes) ? Verdict.secret : Verdict.looksHarmless;
  }

  /** For a boxed number and the like. */
  isSecretValue(object: ObjectId): boolean {
    const { id, name } = this.reader.classes.of(object);
    return (this.#isValueByClass[id] ??= VALUE_CLASS.test(name)) && this.#isSecretObject(object, false);
  }

  /** For a primitive field. */
  inField(object: ObjectId, field: Field): boolean {
    if (field.type === 'boolean') return false;
    if (field.name === 'hash' || field.name === 'hashCode') {
      // A short password is quickly guessed from its hash code, which a string caches and a map's node copies.
      const { reader } = this;
      const string = isString(reader, object) ? object : reader.reference(object, 'key');
      const array =
        string !== undefined && isString(reader, string) ? reader.reference(string, 'value') : undefined;
      if (array !== undefined && reader.isArray(array) && this.inArray(array, 0, 1)) return true;
    }
    return this.#remembered(field.name, () => isSecretName(field.name)) || this.isSecretValue(object);
  }

  get #verdictsByObject(): Uint8Array {
    return (this.#objectVerdicts ??= new Uint8Array(this.reader.index.summary.objectCount));
  }

  /** By how it is held and, for an array of one block, by its shape too. */
  #isSecretObject(object: ObjectId, isOneBlock: boolean): boolean {
    const verdicts = this.#verdictsByObject;
    if (verdicts[object] === Verdict.unknown && isOneBlock && this.#looksSecret(object, 0))
      verdicts[object] = Verdict.secret;
    if (verdicts[object] < Verdict.harmless)
      verdicts[object] = this.#holders.holdAsSecret(object) ? Verdict.secret : Verdict.harmless;
    return verdicts[object] === Verdict.secret;
  }

  #looksSecret(array: ObjectId, block: number, atHand?: Uint8Array): boolean {
    const { reader } = this;
    const type = reader.elementTypeOf(array);
    if (type !== 'byte' && type !== 'char') return false;
    const bytes = atHand ?? reader.elementBytes(array, block * BLOCK - MARGIN, (block + 1) * BLOCK + MARGIN);
    const text = decodeText(bytes, type === 'char' ? 'utf-16be' : 'latin1');
    // Without its zeros, UTF-16 in a `byte[]` reads as the ASCII in it, in either byte order.
    return hasSecretShape(text) || (text.includes('\0') && hasSecretShape(text.replaceAll('\0', '')));
  }

  #remembered(key: string, judge: () => boolean): boolean {
    let verdict = this.#verdicts.get(key);
    if (verdict === undefined) {
      if (this.#verdicts.size === MOST_REMEMBERED) this.#verdicts.clear();
      this.#verdicts.set(key, (verdict = judge()));
    }
    return verdict;
  }
}
