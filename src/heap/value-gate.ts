import type { ClassId, ObjectId, PrimitiveType, RawValue, StaticRecord } from '../index/model';
import type { Field } from './classes';
import { isSecretName } from './masking/secret-names';
import type { Secrets } from './masking/secrets';
import { HIDDEN, MASKED, type Obj, type Visibility } from './obj';
import type { ObjectReader, PrimitiveElement } from './object-reader';
import { literalOf, PREVIEWS, type Subject } from './previews';
import { Refusal } from './refusal';
import { isString, readText, spanIn, textSpanOf, type TextSpan } from './strings';

/** Enough for a table's cell. */
const SUMMARY_LENGTH = 200;
/** A zoned date goes three deep. A damaged dump could go round for ever. */
const DEEPEST_PREVIEW = 4;

type Literal = number | boolean | string;
export type Withheld = typeof MASKED | typeof HIDDEN;

/** Every text and number that the heap holds reaches an answer through here, as far as the visibility allows. */
export class ValueGate {
  constructor(
    private readonly reader: ObjectReader,
    private readonly secrets: Secrets,
    private readonly visibility: Visibility,
  ) {}

  /** Whether `summaryOf` can say anything of a class's instances. It reads no column. */
  summarises(classId: ClassId): boolean {
    return this.reader.classes
      .lineageOf(classId)
      .some(({ name }) => name === 'java.lang.String' || PREVIEWS.has(name));
  }

  /** The parts of an Obj that are values. */
  summaryOf(object: ObjectId): Pick<Obj, 'text' | 'textLength' | 'preview'> {
    if (!this.#reads) return {};
    if (!isString(this.reader, object)) {
      const preview = this.#previewOf(object, 0);
      return preview === undefined ? {} : { preview };
    }
    const span = textSpanOf(this.reader, object);
    if (!span) return {};
    const text = this.textOf(span, 0, SUMMARY_LENGTH);
    return span.length > SUMMARY_LENGTH && text !== MASKED ? { text, textLength: span.length } : { text };
  }

  /** A string's start or another object's preview. Undefined without the file, and under `none`. */
  labelOf(object: ObjectId | undefined): string | undefined {
    return object === undefined || !this.#reads ? undefined : this.#labelOf(object, 0);
  }

  /** Characters `start` up to `end`. */
  textOf(span: TextSpan, start = 0, end = span.length): string {
    return this.withholdsText(span, start, end) ?? readText(this.reader, span, start, end);
  }

  withholdsText(span: TextSpan, start = 0, end = span.length): Withheld | undefined {
    const { reader } = this;
    const elementsPerCharacter =
      span.encoding !== 'latin1' && reader.elementTypeOf(span.array) === 'byte' ? 2 : 1;
    return this.withholds(
      span.array,
      (span.start + start) * elementsPerCharacter,
      (span.start + Math.min(end, span.length)) * elementsPerCharacter,
    );
  }

  /** Why a primitive array's elements `start` up to `end` may not be shown, if they may not. */
  withholds(array: ObjectId, start: number, end: number): Withheld | undefined {
    return this.#unless(() => this.secrets.inArray(array, start, end));
  }

  /** Lets `withholds` answer for this array later without reading it again. */
  lookAt(array: ObjectId, bytes: Uint8Array): void {
    if (this.visibility === 'masked') this.secrets.lookAt(array, bytes);
  }

  element({ array, place }: PrimitiveElement): Literal {
    const [raw] = this.reader.elements(array, place, place + 1);
    const type = this.reader.elementTypeOf(array) as PrimitiveType;
    return this.withholds(array, place, place + 1) ?? (raw === undefined ? HIDDEN : literalOf(type, raw));
  }

  /** Null when the object's record is too short to have the field. */
  field(object: ObjectId, field: Field): Literal | null {
    const raw = this.reader.valueOf(object, field);
    if (raw === undefined) return null;
    return this.#literal(field.type as PrimitiveType, raw, () => this.secrets.inField(object, field));
  }

  /** Why a primitive field may not be shown, if it may not. */
  withholdsField(object: ObjectId, field: Field): Withheld | undefined {
    return this.#unless(() => this.secrets.inField(object, field));
  }

  staticField({ name, type, value }: StaticRecord): Literal {
    return this.#literal(type as PrimitiveType, value, () => type !== 'boolean' && isSecretName(name));
  }

  /** Whether a search finds something tells as much as reading it, so a search passes the gate too. */
  requireSearchable(): void {
    if (this.visibility !== 'none') return;
    throw new Refusal(
      'Heap values are hidden from this connection, so text cannot be searched. Search by class, or ask the person to allow values.',
    );
  }

  get #reads(): boolean {
    return this.visibility !== 'none' && this.reader.file !== undefined;
  }

  #unless(isSecret: () => boolean): Withheld | undefined {
    if (this.visibility === 'all') return undefined;
    if (this.visibility !== 'masked') return HIDDEN;
    return isSecret() ? MASKED : undefined;
  }

  #literal(type: PrimitiveType, raw: RawValue, isSecret: () => boolean): Literal {
    return this.#unless(isSecret) ?? literalOf(type, raw);
  }

  #labelOf(object: ObjectId, depth: number): string | undefined {
    if (isString(this.reader, object)) return this.#startOf(textSpanOf(this.reader, object));
    // A thread's name was a bare `char[]` until JDK 8.
    if (depth > 0 && this.reader.classes.of(object).name === 'char[]')
      return this.#startOf(spanIn(this.reader, object, {}));
    return depth < DEEPEST_PREVIEW ? this.#previewOf(object, depth) : undefined;
  }

  #startOf(span: TextSpan | undefined): string | undefined {
    return span && this.textOf(span, 0, SUMMARY_LENGTH);
  }

  #previewOf(object: ObjectId, depth: number): string | undefined {
    const { reader } = this;
    if (reader.index.kindOf(object) !== 'instance') return undefined;
    const owner = reader.classes
      .lineageOf(reader.classes.of(object).id)
      .find(({ name }) => PREVIEWS.has(name))?.name;
    if (owner === undefined) return undefined;
    const raw = (path: string) => reader.primitiveAt(object, `${owner}#${path}`);
    const subject: Subject = {
      object,
      reader,
      number: (path) => Number(raw(path)),
      long: (field) => [raw(field)].find((value) => typeof value === 'bigint'),
      literal(name) {
        const [field, value] = [reader.fieldOf(object, `${owner}#${name}`), raw(name)];
        return field && value !== undefined
          ? String(literalOf(field.type as PrimitiveType, value))
          : undefined;
      },
      textAt: (path) => {
        const target = reader.follow(object, `${owner}#${path}`);
        return target === undefined ? undefined : this.#labelOf(target, depth + 1);
      },
      text: () => this.#startOf(textSpanOf(reader, object)),
    };
    return this.#unless(() => this.secrets.isSecretValue(object)) ?? PREVIEWS.get(owner)!(subject);
  }
}
