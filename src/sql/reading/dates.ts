import { EPOCH_MILLIS, type ReadNumber } from '../../heap/epoch-millis';
import type { Heap } from '../../heap/heap';
import type { ObjectId } from '../../index/model';
import { SqlProblem } from '../model';
import { Step, type Fields } from './fields';

const day = (read: ReadNumber, at: string) =>
  new Date(0).setUTCFullYear(read(`${at}year`), read(`${at}month`) - 1, read(`${at}day`));
const local = (read: ReadNumber, at: string) =>
  day(read, `${at}date.`) +
  ((read(`${at}time.hour`) * 60 + read(`${at}time.minute`)) * 60 + read(`${at}time.second`)) * 1000 +
  Math.floor(read(`${at}time.nano`) / 1e6);
const withOffset = (read: ReadNumber) => local(read, 'dateTime.') - read('offset.totalSeconds') * 1000;

/** Epoch milliseconds, by class or ancestor. A date with no zone is taken as UTC. */
const INSTANTS: Record<string, (read: ReadNumber) => number> = {
  ...EPOCH_MILLIS,
  'java.time.Instant': (read) => read('seconds') * 1000 + Math.floor(read('nanos') / 1e6),
  'java.time.LocalDate': (read) => day(read, ''),
  'java.time.LocalDateTime': (read) => local(read, ''),
  'java.time.OffsetDateTime': withOffset,
  'java.time.ZonedDateTime': withOffset,
  'java.lang.Long': (read) => read('value'),
};

const UNITS: [string, bigint][] = [
  ['d', 86_400_000n],
  ['h', 3_600_000n],
  ['m', 60_000n],
];
/** Of a JavaScript date. The engine's timestamps go a little further. */
const LATEST_MS = 8.64e15;

/** The instants and spans that objects hold. */
export class Dates {
  readonly #instantOf;
  readonly #stepsByPath = new Map<string, Step[]>();

  constructor(
    private readonly heap: Heap,
    private readonly fields: Fields,
  ) {
    this.#instantOf = heap.classes.inherited(({ name }) =>
      Object.hasOwn(INSTANTS, name) ? INSTANTS[name] : undefined,
    );
  }

  epochMillisOf(object: ObjectId): number | undefined {
    const millis = this.#instantOf(this.heap.classes.of(object).id)?.((path) =>
      Number(this.#read(object, path)),
    );
    return Number.isSafeInteger(millis) ? millis : undefined;
  }

  durationOf(object: ObjectId): string | undefined {
    if (this.heap.classes.of(object).name !== 'java.time.Duration') return undefined;
    const [seconds, nanos] = ['seconds', 'nanos'].map((path) => this.#read(object, path));
    if (typeof seconds !== 'bigint' || typeof nanos !== 'number') return undefined;
    return durationText(seconds * 1000n + BigInt(Math.floor(nanos / 1e6)));
  }

  #read(object: ObjectId, path: string) {
    if (!this.#stepsByPath.has(path))
      this.#stepsByPath.set(
        path,
        path.split('.').map((name) => new Step(name)),
      );
    return this.fields.follow(object, this.#stepsByPath.get(path)!);
  }
}

export function durationText(millis: bigint): string {
  if (millis < 0n) return `-${durationText(-millis)}`;
  const parts: string[] = [];
  for (const [unit, length] of UNITS) {
    if (millis >= length) parts.push(`${millis / length}${unit}`);
    millis %= length;
  }
  if (millis > 0n || parts.length === 0) parts.push(`${Number(millis) / 1000}s`);
  return parts.join(' ');
}

const formatByZone = new Map<string, Intl.DateTimeFormat>();

/** The instant as a clock in that zone shows it, in microseconds. Undefined for a number that is no date. */
export function localMicros(millis: number, zone: string): bigint | undefined {
  if (!(Math.abs(millis) <= LATEST_MS)) return undefined;
  return BigInt(Math.floor(millis) + (zone === 'UTC' ? 0 : offsetMillis(millis, zone))) * 1000n;
}

function offsetMillis(millis: number, timeZone: string): number {
  const isOffset = /^[+-]\d\d:\d\d$/.test(timeZone);
  if (!isOffset && !formatByZone.has(timeZone)) {
    try {
      formatByZone.set(timeZone, new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' }));
    } catch {
      throw new SqlProblem(
        `There is no time zone ${timeZone}. Write one as 'UTC', 'Europe/Madrid' or '+02:00'.`,
      );
    }
  }
  const named = isOffset ? timeZone : formatByZone.get(timeZone)!.format(millis);
  const [, sign, hours = 0, minutes = 0, seconds = 0] = /([+-])(\d\d):(\d\d)(?::(\d\d))?$/.exec(named) ?? [];
  return (sign === '-' ? -1000 : 1000) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
}
