import type { Field } from '../../heap/classes';
import type { Heap } from '../../heap/heap';
import { HIDDEN } from '../../heap/obj';
import type { Held } from '../../heap/object-reader';
import { decodeText, readText, spanIn, STRING, type TextSpan } from '../../heap/strings';
import { BOOT_LOADER, type ClassId, type ObjectId } from '../../index/model';

/** Bytes are Latin-1. */
export type Text = string | Uint8Array;

const asString = (text: Text): string => (typeof text === 'string' ? text : decodeText(text, 'latin1'));

type TextLayout = Record<'value' | 'coder' | 'offset' | 'count', Field | undefined>;

const TEXT_CLASSES = [STRING, 'java.lang.AbstractStringBuilder'];

/** `toString`, as far as the viewer may see values. */
export class Labels {
  /** Looking fields up by name would cost more than reading them. Null for a class that is not text. */
  readonly #layoutByClass: (TextLayout | null | undefined)[];

  constructor(private readonly heap: Heap) {
    this.#layoutByClass = new Array(heap.classes.all.length).fill(undefined);
  }

  of(object: ObjectId): Text {
    const { heap } = this;
    if (heap.visibility === 'none') return this.#technical(object);
    return this.textOf(object) ?? this.#previewOf(object) ?? this.#technical(object);
  }

  /** For a result's cell, which must do without the file if there is none. */
  forCell(object: ObjectId, most?: number): string {
    if (!this.heap.file || this.heap.visibility === 'none') return this.#technical(object);
    return asString(this.textOf(object, most) ?? this.of(object));
  }

  ofHeld(held: Held | undefined): string | undefined {
    if (held === null || held === undefined) return undefined;
    return typeof held === 'number' ? asString(this.of(held)) : String(this.heap.values.element(held));
  }

  /** The characters of a string, a string builder or a `char[]`. */
  textOf(object: ObjectId, most = Infinity): Text | undefined {
    const { reader, values, classes, visibility } = this.heap;
    const { id, elementType } = classes.of(object);
    const layout = (this.#layoutByClass[id] ??= this.#layoutOf(id));
    if (!layout && elementType !== 'char') return undefined;
    if (visibility === 'none') return HIDDEN;
    const span = layout ? this.#spanOf(object, layout) : spanIn(reader, object, {});
    if (!span) return undefined;
    // All of it is judged, or cutting it ever shorter would show where a secret starts.
    const withheld = visibility !== 'all' && values.withholdsText(span);
    if (withheld) return withheld;
    const length = Math.min(span.length, most);
    return span.encoding === 'latin1'
      ? reader.bytesOf(span.array, span.start, length)
      : readText(reader, span, 0, length);
  }

  #layoutOf(classId: ClassId): TextLayout | null {
    const { classes } = this.heap;
    const owner = TEXT_CLASSES.find((name) => classes.extends(classId, name));
    if (!owner) return null;
    const field = (name: string) => classes.field(classId, `${owner}#${name}`);
    return { value: field('value'), coder: field('coder'), offset: field('offset'), count: field('count') };
  }

  #spanOf(object: ObjectId, { value, coder, offset, count }: TextLayout): TextSpan | undefined {
    const { index, reader } = this.heap;
    const array = value?.slot === undefined ? undefined : index.targetOf(object, value.slot);
    if (array === undefined) return undefined;
    return spanIn(reader, array, {
      coder: coder && (reader.valueOf(object, coder) as number),
      offset: offset && (reader.valueOf(object, offset) as number),
      count: count && (reader.valueOf(object, count) as number),
    });
  }

  #previewOf(object: ObjectId): string | undefined {
    const { index, reader, values, classes } = this.heap;
    if (index.kindOf(object) !== 'instance') return undefined;
    // Without the file every object would look as if it had no text.
    reader.requireFile();
    // Loaders that share a name must not read as one.
    return classes.isA(object, 'java.lang.ClassLoader') ? undefined : values.labelOf(object);
  }

  #technical(object: ObjectId): string {
    const { heap } = this;
    if (object === BOOT_LOADER) return '<system class loader>';
    const represented = heap.classes.representedBy(object);
    return `${represented ? `class ${represented.name}` : heap.classes.of(object).name} @ ${heap.addressOf(object)}`;
  }
}
