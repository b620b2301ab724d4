import type { ObjectLayout, ValueType } from '../../../src/index/model';

/** How a producer writes its dumps. Any of these can be set on top of a runtime. */
export interface Dialect {
  format: string;
  idSize: 4 | 8;
  /** Spaces the addresses, from which a reader infers it again. */
  layout: ObjectLayout;
  android: boolean;
  /** Gives each class the room that its instances take, as GraalVM does, with this much that no field shows. */
  unseenBytes?: number;
  /** `java/lang/String` and `[I`, or `java.lang.String` and `int[]`. */
  names: 'internal' | 'dotted';
  strings: 'shared chars' | 'chars' | 'coded bytes' | 'inline chars' | 'inline bytes';
  order: ('classes' | 'objects' | 'roots')[];
  /** A segment closes before it would pass this size. `whole` writes one heap record and no end record. */
  segmentBytes: number | 'whole';
}

export const LAYOUTS = {
  '32-bit': { objectHeader: 8, arrayHeader: 12, reference: 4, alignment: 8 },
  compressed: { objectHeader: 12, arrayHeader: 16, reference: 4, alignment: 8 },
  uncompressed: { objectHeader: 16, arrayHeader: 24, reference: 8, alignment: 8 },
  zgc: { objectHeader: 12, arrayHeader: 16, reference: 8, alignment: 8 },
  compact: { objectHeader: 8, arrayHeader: 12, reference: 4, alignment: 8 },
} satisfies Record<string, ObjectLayout>;

const jdk17: Dialect = {
  format: 'JAVA PROFILE 1.0.2',
  idSize: 8,
  layout: LAYOUTS.compressed,
  android: false,
  names: 'internal',
  strings: 'coded bytes',
  order: ['classes', 'objects', 'roots'],
  segmentBytes: 1 << 20,
};
const android: Dialect = {
  format: 'JAVA PROFILE 1.0.3',
  idSize: 4,
  layout: LAYOUTS['32-bit'],
  android: true,
  names: 'dotted',
  strings: 'inline bytes',
  order: ['roots', 'objects', 'classes'],
  segmentBytes: 4096,
};

export const RUNTIMES = {
  jdk6: { ...jdk17, format: 'JAVA PROFILE 1.0.1', strings: 'shared chars', segmentBytes: 'whole' },
  jdk8: { ...jdk17, strings: 'chars', segmentBytes: 1 << 30 },
  jdk17,
  jdk21: { ...jdk17, order: ['classes', 'roots', 'objects'] },
  android5: { ...android, strings: 'shared chars' },
  android7: { ...android, strings: 'inline chars' },
  android,
} satisfies Record<string, Dialect>;

export interface KnownClass {
  extends?: string;
  fields?: Record<string, ValueType>;
}

const STRING_FIELDS: Record<Dialect['strings'], KnownClass['fields']> = {
  'shared chars': { value: 'object', offset: 'int', count: 'int', hash: 'int' },
  chars: { value: 'object', hash: 'int' },
  'coded bytes': { value: 'object', coder: 'byte', hash: 'int' },
  'inline chars': { count: 'int', hash: 'int', value: 'object' },
  'inline bytes': { count: 'int', hash: 'int', value: 'object' },
};
const REFERENCE = 'java.lang.ref.Reference';

/** The library classes that a test may name without declaring them. */
export function knownClasses({ android, strings }: Dialect): Record<string, KnownClass> {
  return {
    'java.lang.Object': { fields: android ? { shadow$_klass_: 'object', shadow$_monitor_: 'int' } : {} },
    'java.lang.String': { fields: STRING_FIELDS[strings] },
    'java.lang.ClassLoader': { fields: { parent: 'object' } },
    'java.net.URLClassLoader': { extends: 'java.lang.ClassLoader' },
    'java.lang.Thread': { fields: { name: 'object', daemon: 'boolean', priority: 'int' } },
    [REFERENCE]: { fields: { referent: 'object', queue: 'object', next: 'object' } },
    'java.lang.ref.SoftReference': { extends: REFERENCE, fields: { timestamp: 'long' } },
    'java.lang.ref.WeakReference': { extends: REFERENCE },
    'java.lang.ref.PhantomReference': { extends: REFERENCE },
    'java.lang.ref.FinalReference': { extends: REFERENCE },
    'java.lang.ref.Finalizer': { extends: 'java.lang.ref.FinalReference', fields: { prev: 'object' } },
    'java.lang.ref.FinalizerReference': { extends: REFERENCE, fields: { zombie: 'object' } },
  };
}

const PRIMITIVE_BYTES = { boolean: 1, byte: 1, char: 2, short: 2, int: 4, float: 4, long: 8, double: 8 };
export const widthOf = (type: ValueType, referenceBytes: number) =>
  type === 'object' ? referenceBytes : PRIMITIVE_BYTES[type];
