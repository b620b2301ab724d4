import type { ObjectId } from '../../index/model';

export const REFERENCE_TYPE = 'TIMESTAMP_NS';

const HOUR_MS = 3_600_000;
const FIRST_HOUR = Date.UTC(2200, 0) / HOUR_MS;
/** The type ends in 2262. */
const HOURS = 500_000;

/**
 * The engine has no types of one's own, so a reference is an object's number in microseconds after a random hour in the
 * 23rd century. Like an integer, that is cheap to make, compare, sort and join. Unlike one, it cannot be added to or
 * mixed with numbers, and no other value can pass for it, even after the engine has widened it or made it text.
 */
export class References {
  /** Object 0, in epoch microseconds. */
  readonly origin: bigint;
  readonly #anywhere: RegExp;
  readonly #whole: RegExp;

  constructor() {
    const start = (FIRST_HOUR + Math.floor(Math.random() * HOURS)) * HOUR_MS;
    this.origin = BigInt(start) * 1000n;
    const hour = new Date(start).toISOString().slice(0, 13).replace('T', ' ');
    const printed = `${hour}:(0\\d):(\\d\\d)(?:\\.(\\d{1,6}))?`;
    this.#anywhere = new RegExp(`'${printed}'|${printed}`, 'g');
    this.#whole = new RegExp(`^${printed}$`);
  }

  /** The object that the engine printed as this text. */
  objectIn(text: string): ObjectId | undefined {
    const [, minutes, seconds, fraction = ''] = this.#whole.exec(text) ?? [];
    if (minutes === undefined) return undefined;
    return (Number(minutes) * 60 + Number(seconds)) * 1e6 + Number(fraction.padEnd(6, '0'));
  }

  /** For the text of a row, a map or an error. */
  replaceIn(text: string, label: (object: ObjectId) => string): string {
    return text.replace(this.#anywhere, (printed) => label(this.objectIn(printed.replaceAll("'", ''))!));
  }
}
