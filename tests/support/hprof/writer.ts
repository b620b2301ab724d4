import type { AndroidHeap, FrameRecord, RootKind } from '../../../src/index/model';
import { seededRandom } from '../random';
import { Encoder, TYPE_TAGS } from './encoder';
import { fieldBytes } from './footprint';
import {
  HeapClass,
  type HeapObject,
  Instance,
  ObjectArray,
  type PrimitiveArray,
  type Stored,
  typeOf,
} from './objects';
import { type Dialect, widthOf } from './runtimes';

export interface Root {
  object: Stored;
  /** Android's `unreachable` record looks like a root, and is none. */
  kind: Exclude<RootKind, 'assumed'> | 'unreachable';
  thread?: number;
  frame?: number;
}

/** A thread's serial number is its place in the list of stacks, from 1. */
export type Stack = (Omit<FrameRecord, 'className'> & { type: HeapClass })[];

export const ROOT_TAGS: Record<Root['kind'], number> = {
  unknown: 0xff,
  'JNI global': 0x01,
  'JNI local': 0x02,
  'Java local': 0x03,
  'native stack': 0x04,
  'system class': 0x05,
  'thread block': 0x06,
  monitor: 0x07,
  thread: 0x08,
  'interned string': 0x89,
  finalizing: 0x8a,
  debugger: 0x8b,
  'reference cleanup': 0x8c,
  'VM internal': 0x8d,
  'JNI monitor': 0x8e,
  unreachable: 0x90,
};
const HEAP_TAGS = { default: 0, app: 0x41, zygote: 0x5a, image: 0x49 };
const DESCRIPTORS = {
  boolean: 'Z',
  char: 'C',
  float: 'F',
  double: 'D',
  byte: 'B',
  short: 'S',
  int: 'I',
  long: 'J',
};
/** Objects name an empty trace, and thread n has trace n + 1. */
const EMPTY_TRACE = 1;

function internalName(name: string) {
  const element = name.replace(/(\[\])+$/, '');
  const slashed = element.replaceAll('.', '/');
  if (element === name) return slashed;
  return '['.repeat((name.length - element.length) / 2) + (DESCRIPTORS[element] ?? `L${slashed};`);
}

/** Turns a described heap into records. Names keep their ids from one snapshot to the next. */
export class Writer {
  readonly #nameIds = new Map<string, number>();

  constructor(readonly dialect: Dialect) {}

  encoder() {
    return new Encoder(this.dialect.idSize);
  }

  #name(text: string) {
    if (!this.#nameIds.has(text)) this.#nameIds.set(text, this.#nameIds.size + 1);
    return this.#nameIds.get(text)!;
  }

  /** The header, and the records that come before any heap. Call it last, when every name is known. */
  preamble(takenAt: number, classes: HeapClass[], stacks: Stack[]) {
    const tables = this.encoder();
    classes.forEach((type, place) => {
      const name = this.#name(this.dialect.names === 'dotted' ? type.name : internalName(type.name));
      tables.record(
        0x02,
        this.encoder()
          .u4(place + 1)
          .id(type)
          .u4(EMPTY_TRACE)
          .id(name)
          .bytes(),
      );
    });
    tables.record(0x05, this.encoder().u4(EMPTY_TRACE).u4(0).u4(0).bytes());
    let frameId = 0;
    stacks.forEach((frames, place) => {
      const thread = place + 1;
      const trace = this.encoder()
        .u4(thread + EMPTY_TRACE)
        .u4(thread)
        .u4(frames.length);
      for (const { type, method, signature, sourceFile, line } of frames) {
        const frame = this.encoder().id(++frameId).id(this.#name(method)).id(this.#name(signature));
        frame
          .id(sourceFile ? this.#name(sourceFile) : 0)
          .u4(classes.indexOf(type) + 1)
          .u4(line);
        tables.record(0x04, frame.bytes());
        trace.id(frameId);
      }
      tables.record(0x05, trace.bytes());
    });
    const file = this.encoder().text(this.dialect.format).u1(0).u4(this.dialect.idSize).u8(BigInt(takenAt));
    for (const [text, id] of this.#nameIds) file.record(0x01, this.encoder().id(id).text(text).bytes());
    return file.raw(tables.bytes()).bytes();
  }

  /** One snapshot: its segments and their end record. */
  heap(objects: HeapObject[], roots: Root[], shuffle: number | undefined) {
    const { order, segmentBytes } = this.dialect;
    const written = objects.filter((object) => !object.omitted);
    const inOrder = shuffle === undefined ? written : seededRandom(shuffle).shuffled(written);
    const entries = order.flatMap((part): { bytes: Uint8Array; heap?: AndroidHeap }[] =>
      part === 'roots'
        ? roots.map((root) => ({ bytes: this.#root(root) }))
        : inOrder
            .filter((object) => object instanceof HeapClass === (part === 'classes'))
            .map((object) => ({ bytes: this.#object(object), heap: object.heap })),
    );
    const file = this.encoder();
    let segment = this.encoder();
    let current: AndroidHeap = 'default';
    for (const { bytes, heap } of entries) {
      if (segmentBytes !== 'whole' && segment.length > 0 && segment.length + bytes.length > segmentBytes) {
        file.record(0x1c, segment.bytes());
        segment = this.encoder();
        current = 'default';
      }
      if (heap && heap !== current)
        segment
          .u1(0xfe)
          .u4(HEAP_TAGS[heap])
          .id(this.#name((current = heap)));
      segment.raw(bytes);
    }
    if (segmentBytes === 'whole') return file.record(0x0c, segment.bytes()).bytes();
    return file.record(0x1c, segment.bytes()).record(0x2c).bytes();
  }

  #root({ object, kind, thread = 0, frame = -1 }: Root) {
    const out = this.encoder().u1(ROOT_TAGS[kind]).id(object);
    if (kind === 'JNI global') out.id(1);
    if (kind === 'thread') out.u4(thread).u4(thread + EMPTY_TRACE);
    if (kind === 'native stack' || kind === 'thread block') out.u4(thread);
    if (kind === 'JNI local' || kind === 'Java local' || kind === 'JNI monitor') out.u4(thread).u4(frame);
    return out.bytes();
  }

  #object(object: HeapObject) {
    const { idSize, layout, unseenBytes } = this.dialect;
    const start = (tag: number) => this.encoder().u1(tag).id(object).u4(EMPTY_TRACE);
    if (object instanceof HeapClass) {
      const out = start(0x20)
        .id(object.superclass)
        .id(object.loader)
        .zeros(4 * idSize);
      const real = unseenBytes && layout.objectHeader + unseenBytes + fieldBytes(object, layout.reference);
      out
        .u4(real ?? fieldBytes(object, idSize))
        .u2(0)
        .u2(object.statics.size);
      for (const [name, value] of object.statics) {
        out.id(this.#name(name)).u1(TYPE_TAGS[typeOf(value)]).value(typeOf(value), value);
      }
      out.u2(object.fields.length);
      for (const { name, type } of object.fields) out.id(this.#name(name)).u1(TYPE_TAGS[type]);
      return out.bytes();
    }
    if (object instanceof Instance) {
      const out = start(0x21).id(object.type).u4(fieldBytes(object.type, idSize));
      for (const { fields } of object.type.lineage) {
        for (const field of fields) out.value(field.type, object.values.get(field));
      }
      return out.bytes();
    }
    if (object instanceof ObjectArray) {
      const out = start(0x22).u4(object.elements.length).id(object.type);
      for (const element of object.elements) out.id(element);
      return out.bytes();
    }
    const { elementType, length, elements, hasValues } = object as PrimitiveArray;
    const out = start(hasValues ? 0x23 : 0xc3)
      .u4(length)
      .u1(TYPE_TAGS[elementType]);
    if (!hasValues) return out.bytes();
    if (!elements) return out.zeros(length * widthOf(elementType, 0)).bytes();
    for (let place = 0; place < length; place++) out.value(elementType, elements[place]);
    return out.bytes();
  }
}
