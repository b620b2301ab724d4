import type { ObjectId } from '../../index/model';
import type { Field } from '../classes';
import type { Collections } from '../collections/collections';
import type { ObjectReader } from '../object-reader';
import { decodeText, isString } from '../strings';
import { SecretHolders } from './secret-holders';
import { isSecretName } from './secret-names';
import { hasSecretShape } from './secret-shapes';

/** How far round the asked-for elements to look. Longer than a private key, so that no page can land inside one unseen. */
const MARGIN = 16_384;
/** Large arrays are judged a block at a time, so that moving a page's edge does not tell where a secret starts. */
const BLOCK = 16_384;
const MOST_REMEMBERED = 50_000;

/** Objects that are nothing but a value, so that their primitive fields give it away. */
const VALUE_CLASS =
  /^java\.(?:lang\.(?:Byte|Character|Short|Integer|Long|Float|Double)|math\.Big\w+|util\.UUID|util\.concurrent\.atomic\.Atomic(?:Integer|Long))$/;

/** Tells likely credentials. A string is judged by its array, so the two always agree. */
export class Secrets {
  #holders: SecretHolders;
  #verdicts = new Map<string, boolean>();

  constructor(
    private readonly reader: ObjectReader,
    collections: Collections,
  ) {
    this.#holders = new SecretHolders(reader, collections);
  }

  /** Whether a primitive array's elements `start` up to `end` may be part of one. */
  inArray(array: ObjectId, start: number, end: number): boolean {
    const length = this.reader.index.lengthOf(array);
    if (length === 0) return false;
    const lastBlock = Math.floor(Math.min(Math.max(start, end - 1), length - 1) / BLOCK);
    for (let block = Math.floor(start / BLOCK); block <= lastBlock; block++) {
      if (this.#remembered(`${array}:${block}`, () => this.#looksSecret(array, block))) return true;
    }
    return this.#isHeldAsSecret(array);
  }

  /** For a boxed number and the like. */
  isSecretValue(object: ObjectId): boolean {
    return VALUE_CLASS.test(this.reader.classes.of(object).name) && this.#isHeldAsSecret(object);
  }

  /** For a primitive field. */
  inField(object: ObjectId, field: Field): boolean {
    if (field.type === 'boolean') return false;
    if (/^(?:hash|hashCode)$/.test(field.name)) {
      // A short password is quickly guessed from its hash code, which a string caches and a map's node copies.
      const { reader } = this;
      const string = isString(reader, object) ? object : reader.reference(object, 'key');
      const array =
        string !== undefined && isString(reader, string) ? reader.reference(string, 'value') : undefined;
      if (array !== undefined && reader.isArray(array) && this.inArray(array, 0, 1)) return true;
    }
    return isSecretName(field.name) || this.isSecretValue(object);
  }

  #isHeldAsSecret(object: ObjectId): boolean {
    return this.#remembered(String(object), () => this.#holders.holdAsSecret(object));
  }

  #looksSecret(array: ObjectId, block: number): boolean {
    const { reader } = this;
    const type = reader.elementTypeOf(array);
    if (type !== 'byte' && type !== 'char') return false;
    const bytes = reader.elementBytes(array, block * BLOCK - MARGIN, (block + 1) * BLOCK + MARGIN);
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
