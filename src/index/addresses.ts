import type { Columns } from './columns';
import { firstWhere } from './machine/column';
import { BOOT_LOADER, type Address, type ObjectId } from './model';

/** How `assembly/link/address-map.ts` laid the bitmap out. */
export interface AddressScale {
  /** A bit stands for `2 ** alignmentBits` bytes. */
  alignmentBits: number;
  /** A page has `2 ** pageBits` bits. */
  pageBits: number;
  /** The first object of every `WORDS_PER_STRETCH` words, so that a search reads one stretch of the column. */
  firstObjectByStretch: Uint32Array;
}

export const WORDS_PER_STRETCH = 4096;

/** Turns addresses into object numbers and back, reading only the words that it needs. */
export class Addresses {
  #alignmentBits: bigint;
  #pageBits: bigint;
  #wordsPerPage: number;

  constructor(
    private readonly columns: Pick<Columns, 'addressPages' | 'addressWords'>,
    private readonly scale: AddressScale,
  ) {
    this.#alignmentBits = BigInt(scale.alignmentBits);
    this.#pageBits = BigInt(scale.pageBits);
    this.#wordsPerPage = 2 ** scale.pageBits / 32;
  }

  objectAt(address: Address): ObjectId | undefined {
    if (address === 0n) return BOOT_LOADER;
    const { addressPages, addressWords } = this.columns;
    const position = address >> this.#alignmentBits;
    if (position << this.#alignmentBits !== address) return undefined;
    const number = position >> this.#pageBits;
    const [high, low] = [Number(number >> 32n), Number(number & 0xffffffffn)];
    const pages = addressPages.length / 2;
    const order = (page: number) => addressPages.get(2 * page + 1) - high || addressPages.get(2 * page) - low;
    const page = firstWhere(pages, (place) => order(place) >= 0);
    if (page === pages || order(page) !== 0) return undefined;

    const bit = Number(position - (number << this.#pageBits));
    const word = page * this.#wordsPerPage + (bit >>> 5);
    const bits = addressWords.get(2 * word);
    if (((bits >>> (bit & 31)) & 1) === 0) return undefined;
    let object = addressWords.get(2 * word + 1);
    for (let below = bits & ~(-1 << (bit & 31)); below; below &= below - 1) object++;
    return object;
  }

  addressOf(object: ObjectId): Address {
    if (object === BOOT_LOADER) return 0n;
    const { addressPages, addressWords } = this.columns;
    const stretches = this.scale.firstObjectByStretch;
    const start =
      (firstWhere(stretches.length, (place) => stretches[place] > object) - 1) * WORDS_PER_STRETCH;
    const words = Math.min(WORDS_PER_STRETCH, addressWords.length / 2 - start);
    const word = start + firstWhere(words, (place) => addressWords.get(2 * (start + place) + 1) > object) - 1;
    let bits = addressWords.get(2 * word);
    for (let skip = object - addressWords.get(2 * word + 1); skip > 0; skip--) bits &= bits - 1;
    const bit = (word % this.#wordsPerPage) * 32 + 31 - Math.clz32(bits & -bits);
    const page = Math.floor(word / this.#wordsPerPage);
    const number = (BigInt(addressPages.get(2 * page + 1)) << 32n) | BigInt(addressPages.get(2 * page));
    return ((number << this.#pageBits) | BigInt(bit)) << this.#alignmentBits;
  }
}
