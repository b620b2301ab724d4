import type { Obj, Value } from '../heap/obj';
import type { AndroidHeap, RootKind, ValueType } from '../index/model';

export interface FieldValue {
  name: string;
  type: ValueType;
  value: Value;
  declaredBy: string;
}

export interface ObjectDescription extends Obj {
  kind: 'instance' | 'class' | 'object array' | 'primitive array';
  /** Null when only the GC roots together dominate it, and for garbage. */
  dominator: Obj | null;
  /** Its own class's first. For a class object, its statics. */
  fields: FieldValue[];
  /** An instance's class's. */
  statics: FieldValue[];
  classObject: Obj;
  /** Of its class; for a class object, of the class that it stands for. Nearest first. */
  superclasses: string[];
  loader: Obj;
  /** Ways in which it is a GC root. */
  roots: RootKind[];
  /** Short facts for a header: `GC root: thread`, `3 entries`. */
  labels: string[];
  /** Set when `collectionContents` can list it. */
  collection?: { kind: 'list' | 'set' | 'queue' | 'map'; size?: number; capacity?: number };
  /** The array behind a string, for `arrayContents`. */
  textArray?: string;
  androidHeap?: AndroidHeap;
  /** Without the file, `fields` holds only the references that are not null. */
  fileNeeded?: true;
}
