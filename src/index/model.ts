/** An object's number: its place in address order, from 0. The boot loader, at address 0, is object 0. */
export type ObjectId = number;
/** A class's place in `HeapIndex.classes`. */
export type ClassId = number;
/** Objects that agree in class, length and Android heap share a shape, and so a shallow size. */
export type ShapeId = number;
/** An edge's place in the `edges` column. */
export type EdgeId = number;
/** An object's place in the preorder of the dominator tree. Rank 0 is the virtual root above the GC roots. */
export type Rank = number;
export type Address = bigint;

export const BOOT_LOADER: ObjectId = 0;

export type Accounting = 'jvm' | 'mat';

/** Strongest first. Columns store a strength as its place in this list. */
export const STRENGTHS = ['strong', 'soft', 'weak', 'finalizer', 'phantom', 'unreachable'] as const;
export type Strength = (typeof STRENGTHS)[number];

export const ANDROID_HEAPS = ['default', 'app', 'zygote', 'image'] as const;
export type AndroidHeap = (typeof ANDROID_HEAPS)[number];

export type PrimitiveType = 'boolean' | 'char' | 'float' | 'double' | 'byte' | 'short' | 'int' | 'long';
export type ValueType = 'object' | PrimitiveType;
/** A `long`, and the address in an `object` (0 for null), are bigints. A `char` is its code unit. */
export type RawValue = number | bigint | boolean;

export interface FieldRecord {
  name: string;
  type: ValueType;
}

export interface StaticRecord extends FieldRecord {
  value: RawValue;
}

/** No source declares these: `<resolved_references>`, `$class$dexCache`. They show what the runtime holds. */
export const isMadeUp = (fieldName: string): boolean =>
  /^(<|\$class|\$staticOverhead|shadow\$)/.test(fieldName);

export interface ClassRecord {
  id: ClassId;
  /** The `java.lang.Class` object. */
  object: ObjectId;
  address: Address;
  /** As Java writes it: `java.util.HashMap$Node[]`. */
  name: string;
  superclass: ClassId | undefined;
  loader: ObjectId;
  /** Its own instance fields, in file order. */
  fields: FieldRecord[];
  statics: StaticRecord[];
  /** Set for array classes. */
  elementType: ValueType | undefined;
}

/** One row of the shape table in each column. */
export interface Shapes {
  /** `java.lang.Class` for a class object. */
  classId: Uint32Array;
  /** A `SHAPE_KINDS` place. */
  kind: Uint8Array;
  /** An array's elements, an instance's bytes in the file, or the `ClassId` that a class object stands for. */
  length: Uint32Array;
  /** An `ANDROID_HEAPS` place. */
  androidHeap: Uint8Array;
  shallowBytes: Float64Array;
  objects: Uint32Array;
  reachableObjects: Uint32Array;
}

/** An `emptied array` is a primitive array whose values were left out; a `pseudo` object has no record at all. */
export const SHAPE_KINDS = [
  'instance',
  'object array',
  'primitive array',
  'emptied array',
  'class',
  'pseudo',
] as const;
export type ShapeKind = (typeof SHAPE_KINDS)[number];

export const ROOT_KINDS = [
  'system class',
  'thread',
  'JNI global',
  'JNI local',
  'Java local',
  'native stack',
  'thread block',
  'monitor',
  'JNI monitor',
  'interned string',
  'debugger',
  'VM internal',
  'unknown',
  // Stands in for roots that a damaged dump lost.
  'assumed',
  'finalizing',
  'reference cleanup',
] as const;
export type RootKind = (typeof ROOT_KINDS)[number];

export interface FrameRecord {
  className: string;
  method: string;
  signature: string;
  sourceFile: string | undefined;
  /** -1 unknown, -2 compiled, -3 native. */
  line: number;
}

export interface LocalRecord {
  object: ObjectId;
  kind: RootKind;
  /** A place in the thread's frames, or -1. */
  frame: number;
}

/** A thread holds its locals by edges; they are not roots themselves. */
export interface ThreadRecord {
  object: ObjectId;
  /** Top of the stack first. */
  frames: FrameRecord[];
  locals: LocalRecord[];
}

/** How the runtime laid objects out, in bytes. */
export interface ObjectLayout {
  objectHeader: number;
  arrayHeader: number;
  reference: number;
  alignment: number;
}

export interface Tally {
  objects: number;
  bytes: number;
}

export interface IndexSummary {
  /** `JAVA PROFILE 1.0.2` and the like. */
  format: string;
  idSize: 4 | 8;
  /** Epoch milliseconds. */
  takenAt: number;
  android: boolean;
  accounting: Accounting;
  /** From 1. */
  snapshot: number;
  snapshots: number;
  layout: ObjectLayout;
  objectCount: number;
  edgeCount: number;
  /** Distinct root objects. */
  rootCount: number;
  byStrength: Record<Strength, Tally>;
  warnings: string[];
  /** Part of the dump is missing. The warnings say which. */
  damaged: boolean;
}

export interface Edge {
  id: EdgeId;
  target: ObjectId;
  /** Always `strong` under the `mat` accounting. */
  strength: Exclude<Strength, 'unreachable'>;
  /** What holds the target. */
  via: EdgeSource;
}

export type EdgeSource =
  /** A place in `HeapIndex.referenceFieldsOf(class)`. */
  | { kind: 'field'; slot: number }
  /** Nulls are not stored, so only the file knows an element's index, unless the array has no nulls. */
  | { kind: 'element' }
  /** A place in the class's `statics`. */
  | { kind: 'static'; slot: number }
  | { kind: 'superclass' | 'loader' | 'loaded class' | 'local' };

export const INDEX_PHASES = ['reading', 'linking', 'marking', 'dominators', 'sizes'] as const;

export interface IndexProgress {
  phase: (typeof INDEX_PHASES)[number];
  /** Of this phase, from 0 to 1. */
  fraction: number;
}

/** Known as soon as the file is read, so it counts unreachable objects too. */
export interface EarlyHistogramRow {
  className: string;
  objects: number;
  shallowBytes: number;
}
