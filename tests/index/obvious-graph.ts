// What the index must say, worked out from a described heap in the slowest and plainest way.
import { type Accounting, STRENGTHS } from '../../src/index/model';
import type { HprofBuilder } from '../support/hprof-builder';
import { HeapClass, HeapObject, Instance, ObjectArray, PrimitiveArray } from '../support/hprof/objects';

const BOOT_LOADER = 0n;
const UNREACHABLE = STRENGTHS.indexOf('unreachable');
const REFERENT_STRENGTHS = {
  'java.lang.ref.SoftReference': STRENGTHS.indexOf('soft'),
  'java.lang.ref.WeakReference': STRENGTHS.indexOf('weak'),
  'java.lang.ref.FinalReference': STRENGTHS.indexOf('finalizer'),
  'java.lang.ref.FinalizerReference': STRENGTHS.indexOf('finalizer'),
  'java.lang.ref.PhantomReference': STRENGTHS.indexOf('phantom'),
};

export interface ObviousEdge {
  from: bigint;
  to: bigint;
  kind: string;
  /** A place in `STRENGTHS`. */
  strength: number;
}

export class ObviousGraph {
  readonly objects: bigint[];
  readonly edges: ObviousEdge[] = [];
  readonly roots = new Set<bigint>();
  /** Roots from which a chain starts only when it has no other start. */
  readonly lastResortRoots = new Set<bigint>();
  /** The edges that shape the tree: the path through them is as strong as any to their target. */
  readonly counted: ObviousEdge[];
  readonly #strengths = new Map<bigint, number>();

  constructor(dump: HprofBuilder, accounting: Accounting) {
    const objects = dump.objects.filter((object) => !object.omitted);
    this.objects = [BOOT_LOADER, ...objects.map((object) => object.address)];
    const link = (from: bigint, to: unknown, kind: string, strength = 0) => {
      if (to instanceof HeapObject && !to.omitted) this.edges.push({ from, to: to.address, kind, strength });
    };

    if (accounting === 'jvm') this.roots.add(BOOT_LOADER);
    link(BOOT_LOADER, dump.class('java.lang.ClassLoader'), 'class');
    for (const object of objects) {
      const from = object.address;
      if (object instanceof HeapClass) {
        const loader = object.loader?.address ?? BOOT_LOADER;
        link(from, dump.class('java.lang.Class'), 'class');
        link(from, object.superclass, 'superclass');
        this.edges.push({ from, to: loader, kind: 'loader', strength: 0 });
        for (const value of object.statics.values()) link(from, value, 'static');
        if (accounting === 'jvm' && !object.name.includes('+0x')) link(loader, object, 'loaded class');
      } else if (object instanceof Instance) {
        link(from, object.type, 'class');
        const referent = object.type.field('java.lang.ref.Reference.referent');
        const weakness = object.type.lineage.map(({ name }) => REFERENT_STRENGTHS[name]).find(Boolean);
        for (const [field, value] of object.values) {
          link(from, value, 'field', accounting === 'jvm' && field === referent ? weakness : 0);
        }
      } else if (object instanceof ObjectArray) {
        link(from, object.type, 'class');
        for (const element of object.elements) link(from, element, 'element');
      } else if (object instanceof PrimitiveArray) {
        link(from, dump.class(`${object.elementType}[]`), 'class');
      }
    }
    for (const { object, kind, thread } of dump.allRoots()) {
      const owner = dump.roots.find((root) => root.kind === 'thread' && root.thread === thread)
        ?.object as HeapObject;
      if (owner && kind !== 'thread') link(owner.address, object, 'local');
      else if (object instanceof HeapObject && !object.omitted) this.roots.add(object.address);
    }
    const deliberate = dump
      .allRoots()
      .filter(({ kind }) => ['system class', 'thread', 'JNI global'].includes(kind));
    for (const root of accounting === 'jvm' ? this.roots : []) {
      const isDeliberate = deliberate.some(({ object }) => (object as HeapObject).address === root);
      if (!isDeliberate && root !== BOOT_LOADER) this.lastResortRoots.add(root);
    }

    for (let strength = 0; strength < UNREACHABLE; strength++) {
      for (const object of this.distances(this.edges.filter((edge) => edge.strength <= strength)).keys()) {
        if (!this.#strengths.has(object)) this.#strengths.set(object, strength);
      }
    }
    const rank = (object: bigint) => this.#strengths.get(object) ?? UNREACHABLE;
    this.counted = this.edges.filter(({ from, to, strength }) => Math.max(rank(from), strength) <= rank(to));
  }

  strengthOf(object: bigint) {
    return STRENGTHS[this.#strengths.get(object) ?? UNREACHABLE];
  }

  /** How many edges from a root each object is that `edges` lead to, if `deleted` were gone. */
  distances(edges: ObviousEdge[], deleted = new Set<bigint>(), roots = [...this.roots]) {
    const targets = new Map(this.objects.map((object) => [object, [] as bigint[]]));
    for (const { from, to } of edges) targets.get(from)!.push(to);
    const found = new Map(roots.filter((root) => !deleted.has(root)).map((root) => [root, 0]));
    for (const [object, distance] of found) {
      for (const to of targets.get(object)!)
        if (!deleted.has(to) && !found.has(to)) found.set(to, distance + 1);
    }
    return found;
  }

  /** Deletes the object, marks again, and lists what is no longer marked. */
  retainedBy(object: bigint) {
    const left = this.distances(this.counted, new Set([object]));
    return [...this.#strengths.keys()].filter((each) => !left.has(each));
  }
}
