import type { ObjectId, PrimitiveType, RawValue } from '../index/model';
import { EPOCH_MILLIS, type ReadNumber } from './epoch-millis';
import type { ObjectReader } from './object-reader';

/** One object, as the class that a preview is for sees it. */
export interface Subject {
  object: ObjectId;
  reader: ObjectReader;
  number: ReadNumber;
  long(field: string): bigint | undefined;
  /** A primitive field, written as Java would. */
  literal(field: string): string | undefined;
  /** The text or the preview of what a field refers to. */
  textAt(path: string): string | undefined;
  /** Its own characters. */
  text(): string | undefined;
}

type Preview = (subject: Subject) => string | undefined;

const each = (prefix: string, names: string, preview: Preview) =>
  names.split(' ').map((name): [string, Preview] => [prefix + name, preview]);
const textAt = (path: string) => (subject: Subject) => subject.textAt(path);

/** What an object stands for, by its class or an ancestor. To show another class's, add a line. */
export const PREVIEWS = new Map<string, Preview>([
  ...each('java.lang.', 'Boolean Byte Character Short Integer Long Float Double', (it) =>
    it.literal('value'),
  ),
  ...each('java.util.concurrent.atomic.', 'AtomicInteger AtomicLong', (it) => it.literal('value')),
  ['java.util.concurrent.atomic.AtomicBoolean', (it) => String(it.number('value') !== 0)],
  ...each('java.lang.', 'Enum Thread ThreadGroup Module ClassLoader', textAt('name')),
  ['java.lang.AbstractStringBuilder', (it) => it.text()],
  ['java.lang.Throwable', textAt('detailMessage')],
  ['java.io.File', textAt('path')],
  ['java.net.URI', textAt('string')],
  ['java.util.regex.Pattern', textAt('pattern')],
  ['java.util.UUID', uuid],
  ['java.math.BigInteger', bigInteger],
  ['java.math.BigDecimal', bigDecimal],
  ...Object.entries(EPOCH_MILLIS).map(([name, of]): [string, Preview] => [name, (it) => utc(of(it.number))]),
  [
    'java.time.Instant',
    (it) => utc(it.number('seconds') * 1000)?.replace('.000', fraction(it.number('nanos'))),
  ],
  ['java.time.Duration', (it) => `${it.number('seconds') + it.number('nanos') / 1e9} s`],
  [
    'java.time.LocalDate',
    (it) => ['year', 'month', 'day'].map((field) => padded(it.number(field))).join('-'),
  ],
  [
    'java.time.LocalTime',
    (it) =>
      ['hour', 'minute', 'second'].map((field) => padded(it.number(field))).join(':') +
      fraction(it.number('nano')),
  ],
  ['java.time.LocalDateTime', (it) => joined('T', it.textAt('date'), it.textAt('time'))],
  ...each('java.time.', 'OffsetDateTime ZonedDateTime', (it) =>
    joined('', it.textAt('dateTime'), it.textAt('offset')),
  ),
  ...each('java.time.', 'ZoneOffset ZoneRegion', textAt('id')),
]);

/** A primitive in JSON's terms, which has no 64-bit integers, NaN or infinities. */
export function literalOf(type: PrimitiveType, raw: RawValue): number | boolean | string {
  if (typeof raw === 'boolean') return raw;
  if (typeof raw === 'bigint') return Number.isSafeInteger(Number(raw)) ? Number(raw) : String(raw);
  if (type === 'char') return String.fromCharCode(raw);
  if (!Number.isFinite(raw)) return String(raw);
  return type === 'float' ? shortestFloat(raw) : raw;
}

/** 0.1, and not 0.10000000149011612. */
function shortestFloat(value: number): number {
  for (let digits = 1; ; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return rounded;
  }
}

const padded = (value: number) => String(value).padStart(2, '0');
const fraction = (nanos: number) =>
  `.${String(nanos).padStart(9, '0')}`.replace(/(?:000)+$/, '').replace(/\.$/, '');
const joined = (separator: string, ...parts: (string | undefined)[]) =>
  parts.includes(undefined) ? undefined : parts.join(separator);

function utc(milliseconds: number): string | undefined {
  const date = new Date(milliseconds);
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString();
}

function uuid(it: Subject): string {
  const halves = ['mostSigBits', 'leastSigBits'].map((field) => BigInt.asUintN(64, it.long(field) ?? 0n));
  const digits = halves.map((half) => half.toString(16).padStart(16, '0')).join('');
  return digits.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

/** More would not fit in a preview. */
const MOST_WORDS = 20;
const LARGEST_PLAIN_SCALE = 40;

function bigInteger(it: Subject): string | undefined {
  const { reader } = it;
  const words = reader.reference(it.object, 'java.math.BigInteger#mag');
  if (words === undefined || reader.index.kindOf(words) !== 'primitive array') return undefined;
  if (reader.index.lengthOf(words) > MOST_WORDS) return undefined;
  const magnitude = reader
    .elementBytes(words, 0, MOST_WORDS)
    .reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
  return String(it.number('signum') < 0 ? -magnitude : magnitude);
}

function bigDecimal(it: Subject): string | undefined {
  const compact = it.long('intCompact');
  const unscaled = compact === undefined || compact === -(2n ** 63n) ? it.textAt('intVal') : String(compact);
  const scale = it.number('scale');
  const [, sign, digits] = /^(-?)(\d+)$/.exec(unscaled ?? '') ?? [];
  if (digits === undefined || scale === 0) return unscaled;
  if (!(scale > 0 && scale <= LARGEST_PLAIN_SCALE)) return `${unscaled}E${-scale}`;
  const plain = digits.padStart(scale + 1, '0');
  return `${sign}${plain.slice(0, -scale)}.${plain.slice(-scale)}`;
}
