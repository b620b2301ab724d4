import {
  ANDROID_HEAPS,
  BOOT_LOADER,
  SHAPE_KINDS,
  type Accounting,
  type Address,
  type ClassId,
  type ClassRecord,
  type PrimitiveType,
} from '../model';
import { lineageOf, type ClassDump } from '../read/class-dump';
import type { ParsedDump } from '../read/read-dump';
import type { StagedShape } from '../read/staging';
import { VALUE_TYPES } from '../values';

const PRIMITIVE_ARRAYS = new Map(
  Object.values(VALUE_TYPES).flatMap((type) =>
    type === 'object' ? [] : [[`${type}[]`, type as PrimitiveType]],
  ),
);

export interface NamedClasses {
  /** `object` and `loader` are filled in once addresses are resolved. */
  classes: ClassRecord[];
  dumps: ClassDump[];
  android: boolean;
  /** The shape columns that do not depend on sizes or reachability. */
  shapes: { classId: Uint32Array; kind: Uint8Array; length: Uint32Array; androidHeap: Uint8Array };
}

/** Names the classes, and stages a stand-in for each one that objects need and the dump lacks. */
export function nameClasses({ header, heap, symbols }: ParsedDump, accounting: Accounting): NamedClasses {
  const { staging } = heap;
  const dumps = [...heap.classes.values()];
  for (const { address } of dumps) lineageOf(address, heap.classes);
  const idByAddress = new Map(dumps.map(({ address }, id) => [address, id]));
  // Settled before any stand-in takes an address, so that none can close a ring.
  const superclasses = dumps.map(({ superclass }) => idByAddress.get(superclass));
  let unnamed = 0;
  const nameOf = (address: Address, suffix = '') =>
    symbols.classNameAt(address) ?? `unknown-class-${unnamed++}${suffix}`;
  const names = dumps.map(({ address }) => nameOf(address));
  const bootClassByName = new Map<string, ClassId>();
  names.forEach((name, id) => {
    if (dumps[id].loader === 0n || !bootClassByName.has(name)) bootClassByName.set(name, id);
  });

  staging.core.androidHeap.value = ANDROID_HEAPS.indexOf('default');
  let lastMadeUp: Address | undefined;
  /** Past every object. A damaged dump may reach the last address, and the next after that is not null. */
  const unusedAddress = () =>
    (lastMadeUp =
      BigInt.asUintN(64, (lastMadeUp ?? staging.core.addressBits.value & ~0xffn) + 0x100n) || 0x100n);
  const standIn = (name: string, at?: Address): ClassId => {
    superclasses.push(name === 'java.lang.Object' ? undefined : named('java.lang.Object'));
    const address = at ?? unusedAddress();
    staging.addObject(address, 0, 'class', address, 0);
    idByAddress.set(address, dumps.length);
    dumps.push({
      address,
      superclass: 0n,
      loader: 0n,
      signers: 0n,
      protectionDomain: 0n,
      declaredBytes: 0,
      statics: [],
      fields: [],
    });
    return names.push(name) - 1;
  };
  const named = (name: string): ClassId => {
    if (!bootClassByName.has(name)) bootClassByName.set(name, standIn(name));
    return bootClassByName.get(name)!;
  };
  const classOf = ({ kind, classAddress }: StagedShape): ClassId => {
    if (kind === 'pseudo') return named('java.lang.ClassLoader');
    if (kind === 'class') return named('java.lang.Class');
    if (kind === 'primitive array' || kind === 'emptied array')
      return named(`${VALUE_TYPES[Number(classAddress)]}[]`);
    const suffix = kind === 'object array' ? '[]' : '';
    if (classAddress === 0n) return named(`unknown-class${suffix}`);
    const id = idByAddress.get(classAddress) ?? standIn(nameOf(classAddress, suffix), classAddress);
    // Elements are read as the class says, which in a damaged dump may not be what the record holds.
    return kind === 'object array' && PRIMITIVE_ARRAYS.has(names[id]) ? named('unknown-class[]') : id;
  };
  // Stand-ins that come with an address go first, so that the others' addresses lie beyond them.
  for (const shape of staging.shapes)
    if (shape.kind === 'instance' || shape.kind === 'object array') classOf(shape);
  const classIds = [];
  for (const shape of staging.shapes) classIds.push(classOf(shape));

  const nameAt = (id: bigint) => symbols.strings.get(id) ?? `unknown-field-${id.toString(16)}`;
  const classes = dumps.map((dump, id): ClassRecord => {
    const statics = dump.statics.map(({ name, type, value }) => ({ name: nameAt(name), type, value }));
    // The class object really holds these two, though MAT ignores them.
    if (accounting === 'jvm' && dump.signers)
      statics.push({ name: '<signers>', type: 'object', value: dump.signers });
    if (accounting === 'jvm' && dump.protectionDomain) {
      statics.push({ name: '<protection_domain>', type: 'object', value: dump.protectionDomain });
    }
    const name = names[id];
    return {
      id,
      object: BOOT_LOADER,
      address: dump.address,
      name,
      superclass: superclasses[id],
      loader: BOOT_LOADER,
      fields: dump.fields.map((field) => ({ name: nameAt(field.name), type: field.type })),
      statics,
      elementType: name.endsWith('[]') ? (PRIMITIVE_ARRAYS.get(name) ?? 'object') : undefined,
    };
  });

  const { shapes } = staging;
  const lengthOf = (shape: StagedShape) =>
    shape.kind === 'class' ? idByAddress.get(shape.classAddress)! : shape.length;
  return {
    classes,
    dumps,
    // `hprof-conv` relabels a dump, but its boot classes give it away. Robolectric has them in another loader.
    android:
      header.format.endsWith('3') ||
      dumps[bootClassByName.get('dalvik.system.VMRuntime') ?? -1]?.loader === 0n,
    shapes: {
      classId: Uint32Array.from(classIds),
      kind: Uint8Array.from(shapes, ({ kind }) => SHAPE_KINDS.indexOf(kind)),
      length: Uint32Array.from(shapes, lengthOf),
      androidHeap: Uint8Array.from(shapes, ({ androidHeap }) => androidHeap),
    },
  };
}
