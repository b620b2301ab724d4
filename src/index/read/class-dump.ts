import type { Address, RawValue, ValueType } from '../model';
import { widthOf } from '../values';
import type { Cursor } from './cursor';

/** A class as the file has it: names are string ids, and other objects are addresses. */
export interface ClassDump {
  address: Address;
  superclass: Address;
  loader: Address;
  signers: Address;
  protectionDomain: Address;
  declaredBytes: number;
  statics: { name: bigint; type: ValueType; value: RawValue }[];
  fields: { name: bigint; type: ValueType }[];
}

/** The JVM's own stack overflows long before this. It bounds the work on a damaged file. */
const DEEPEST_HIERARCHY = 1000;

export function readClassDump(cursor: Cursor): ClassDump {
  const address = cursor.id();
  cursor.take(4);
  const superclass = cursor.id();
  const loader = cursor.id();
  const signers = cursor.id();
  const protectionDomain = cursor.id();
  cursor.take(2 * cursor.idSize);
  const declaredBytes = cursor.u4();
  for (let constants = cursor.u2(); constants > 0; constants--) {
    cursor.take(2);
    cursor.value(cursor.type());
  }
  const statics = [];
  for (let left = cursor.u2(); left > 0; left--) {
    const name = cursor.id();
    const type = cursor.type();
    statics.push({ name, type, value: cursor.value(type) });
  }
  const fields = [];
  for (let left = cursor.u2(); left > 0; left--) fields.push({ name: cursor.id(), type: cursor.type() });
  return { address, superclass, loader, signers, protectionDomain, declaredBytes, statics, fields };
}

/** The class, then its ancestors as far as they are known. Cuts a cycle for good where it finds one. */
export function lineageOf(address: Address, classes: ReadonlyMap<Address, ClassDump>): ClassDump[] {
  const lineage = new Set<ClassDump>();
  for (let next = classes.get(address); next; next = classes.get(next.superclass)) {
    lineage.add(next);
    if (lineage.size === DEEPEST_HIERARCHY || lineage.has(classes.get(next.superclass)!))
      next.superclass = 0n;
  }
  return [...lineage];
}

/** Where each reference field lies among an instance's values, ancestors' first. */
export function referenceOffsets(lineage: readonly ClassDump[], idSize: number): number[] {
  let offsets: number[] = [];
  let offset = 0;
  for (const { fields } of lineage) {
    const own = [];
    for (const { type } of fields) {
      if (type === 'object') own.push(offset);
      offset += widthOf(type, idSize);
    }
    offsets = own.concat(offsets);
  }
  return offsets;
}
