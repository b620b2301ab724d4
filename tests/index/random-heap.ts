import { type BuilderOptions, type HeapObject, HprofBuilder, type Instance } from '../support/hprof-builder';
import { seededRandom } from '../support/random';

/** A tangle of instances, arrays, references of every strength, loaders, statics, threads and garbage. */
export function randomHeap(seed: number, options: BuilderOptions = {}) {
  const { below, chance, pick } = seededRandom(seed);
  const dump = new HprofBuilder(options);
  const loaders = [dump.loader(), dump.loader()];
  const fields = { a: 'object', count: 'int', b: 'object' } as const;
  const node = dump.class('app.Node', { fields });
  const plugin = dump.class('app.Plugin', { extends: node, fields: { c: 'object' }, loader: loaders[0] });
  const classes = [
    node,
    plugin,
    dump.class('app.SubPlugin', { extends: plugin, loader: loaders[1] }),
    dump.class('app.Plugin$$Lambda+0x0000000801001000', { fields, loader: loaders[0] }),
    dump.class('app.Entry', { extends: 'java.lang.ref.WeakReference', fields }),
    // Named like a reference's field, and as strong as any other.
    dump.class('app.Impostor', { fields: { referent: 'object' } }),
  ];

  const size = 2 + below(50);
  const density = pick([0.2, 0.4, 0.6, 0.9]);
  const objects: HeapObject[] = [];
  const wirings: ((target: () => HeapObject | null) => unknown)[] = [];
  function addInstance(instance: Instance) {
    const names = ['a', 'b', 'c', 'referent', 'parent'].filter((name) => instance.type.field(name));
    wirings.push((target) => names.forEach((name) => instance.set({ [name]: target() })));
    objects.push(instance);
  }
  while (objects.length < size) {
    if (chance(0.55)) addInstance(dump.instance(chance(0.6) ? node : pick(classes)));
    else if (chance(0.4))
      addInstance(dump.reference(pick(['soft', 'weak', 'finalizer', 'phantom'] as const), null));
    else if (chance(0.35)) objects.push(dump.primitives(pick(['byte', 'char', 'long'] as const), below(40)));
    else {
      const array = dump.array(Array(below(6)).fill(null), pick(['java.lang.Object', plugin]));
      wirings.push((target) => array.elements.forEach((_, place) => (array.elements[place] = target())));
      objects.push(array);
    }
  }
  loaders.forEach(addInstance);
  const missing = dump.instance(node).omit();

  // Mostly a near neighbour, because edges drawn evenly give shallow trees.
  wirings.forEach((wire, place) => {
    const near = () =>
      objects[(Math.floor((place * objects.length) / wirings.length) + 1 + below(3)) % objects.length];
    const any = () => (chance(0.1) ? pick([...classes, missing]) : pick(objects));
    wire(() => (chance(density) ? (chance(0.7) ? near() : any()) : null));
  });
  for (const type of classes) if (chance(0.3)) type.set({ shared: pick(objects) });
  for (let roots = 1 + below(3); roots > 0; roots--)
    dump.root(pick(objects), pick(['JNI global', 'unknown'] as const));
  for (let threads = below(3); threads > 0; threads--) {
    dump.thread(`thread-${threads}`, [
      { at: 'app.Node.run(Node.java:1)', locals: [...new Set([pick(objects), pick(objects)])] },
    ]);
  }
  return dump;
}
