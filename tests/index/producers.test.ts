import { describe, expect, test } from 'vitest';
import type { HeapIndex } from '../../src/index/heap-index';
import {
  type BuilderOptions,
  type HeapObject,
  HprofBuilder,
  LAYOUTS,
  pointer,
  RUNTIMES,
  typed,
} from '../support/hprof-builder';
import { openIndex } from '../support/open-dump';
import { factsOf } from './facts';
import { randomHeap } from './random-heap';

const find = (index: HeapIndex, object: HeapObject) => index.objectAt(object.address)!;
const named = (index: HeapIndex, name: string) => index.classes.filter((type) => type.name === name);

describe('one heap gives one index, however it is written', () => {
  test.each<[string, BuilderOptions]>([
    ['roots before objects', { order: ['classes', 'roots', 'objects'] }],
    ['classes after their instances', { order: ['objects', 'classes', 'roots'] }],
    ['roots first', { order: ['roots', 'objects', 'classes'] }],
    ['objects out of address order', { shuffle: 5 }],
    ['one whole heap record', { format: 'JAVA PROFILE 1.0.1', segmentBytes: 'whole' }],
    ['one whole heap record under the later version', { segmentBytes: 'whole' }],
    ['a segment for each record', { segmentBytes: 1 }],
    ['dotted names', { names: 'dotted' }],
  ])('%s', async (_, options) => {
    for (const seed of [3, 4, 5]) {
      const index = await openIndex(randomHeap(seed, options));
      expect(factsOf(index)).toEqual(factsOf(await openIndex(randomHeap(seed))));
      expect(index.summary.warnings).toEqual([]);
    }
  });

  test.each(Object.keys(RUNTIMES) as (keyof typeof RUNTIMES)[])(
    '%s, with every record straddling chunks',
    async (runtime) => {
      const bytes = randomHeap(4, { runtime }).bytes();
      const whole = await openIndex(bytes);
      for (const chunkBytes of [1, 3, 17, 100]) {
        const pieces = await openIndex(bytes, { chunkBytes });
        expect(factsOf(pieces), `${chunkBytes} bytes at a time`).toEqual(factsOf(whole));
        expect(pieces.tables).toEqual(whole.tables);
      }
    },
  );

  test('records that say nothing of the heap are skipped', async () => {
    const dump = randomHeap(4);
    const expected = factsOf(await openIndex(dump));
    const lengthsByTag = { 0x03: 4, 0x06: 34, 0x07: 24, 0x0b: 4, 0x0d: 8, 0x0e: 6, 0x1c: 0, 0x77: 100 };
    for (const [tag, length] of Object.entries(lengthsByTag))
      dump.record(Number(tag), new Uint8Array(length));
    const index = await openIndex(dump);
    expect(factsOf(index)).toEqual(expected);
    expect(index.summary.snapshots).toBe(1);
  });
});

describe('addresses', () => {
  /** Sizes are inferred from the gaps between addresses, so only the graph must stay the same. */
  async function graphOf(options: BuilderOptions) {
    const dump = randomHeap(4, options);
    const index = await openIndex(dump);
    const places = new Map(dump.objects.map((object, place) => [object.address, place]));
    for (const object of dump.objects) {
      const found = index.objectAt(object.address);
      expect(found === undefined ? undefined : index.addressOf(found)).toBe(
        object.omitted ? undefined : object.address,
      );
    }
    const facts = factsOf(index, (object) => places.get(index.addressOf(object)) ?? -1);
    return facts.map((line) => line.replace(/"\w+Bytes":\d+,/g, '')).sort();
  }

  test.each<[string, BuilderOptions]>([
    [
      'spread over terabytes',
      { addresses: (packed, place) => packed + (BigInt((place * 7) % 13) << 40n), shuffle: 1 },
    ],
    ['a terabyte apart each', { addresses: (_, place) => BigInt(place + 1) << 40n }],
    ['descending', { addresses: (_, place) => 0x7ff000000n - BigInt(place) * 512n }],
    ['with the top bit set', { addresses: (packed) => packed | 0xffff_0000_0000_0000n }],
    [
      'at both ends of 64 bits',
      { addresses: (packed, place) => (place % 2 ? packed : packed | (0xffn << 56n)) },
    ],
    [
      'small and unaligned among real ones',
      { addresses: (packed, place) => (place % 5 ? packed : BigInt(place + 1)) },
    ],
    [
      "the old profiling agent's serial numbers",
      { idSize: 4, addresses: (_, place) => 0x50000001n + BigInt(place) },
    ],
    ['above 2 GiB in four bytes', { idSize: 4, addresses: (packed) => packed | 0xe000_0000n }],
  ])('%s', async (_, options) => {
    expect(await graphOf(options)).toEqual(await graphOf({}));
  });
});

describe('classes', () => {
  test('are named as Java writes them', async () => {
    const dump = new HprofBuilder();
    const names = [
      'app.Outer$Inner',
      'app.Outer$Inner[][]',
      'int[][]',
      'boolean[]',
      'app.Größe𝒳',
      'app.Nul\0',
      'B',
      'B[]',
    ];
    const classes = names.map((name) => dump.class(name));
    const index = await openIndex(dump);
    expect(classes.map((type) => index.classRepresentedBy(find(index, type))?.name)).toEqual(names);
  });

  test('of one name in two loaders stay apart', async () => {
    const dump = new HprofBuilder();
    const loaders = [dump.root(dump.loader()), dump.root(dump.loader())];
    const instances = loaders.map((loader) => dump.root(dump.instance(dump.class('app.Twin', { loader }))));
    const index = await openIndex(dump);
    expect(instances.map((each) => index.classOf(find(index, each)).loader)).toEqual(
      loaders.map((each) => find(index, each)),
    );
  });

  test('keep statics of every type', async () => {
    const dump = new HprofBuilder();
    const held = dump.instance('app.Held');
    const [byte, short, char, float] = [
      typed('byte', -2),
      typed('short', -3),
      typed('char', 0xfffe),
      typed('float', 0.5),
    ];
    dump.class('app.Statics', {
      statics: {
        flag: true,
        byte,
        short,
        char,
        float,
        int: -4,
        long: -(2n ** 62n) - 1n,
        double: 0.1,
        held,
        none: null,
      },
    });
    const [{ statics }] = named(await openIndex(dump), 'app.Statics');
    expect(statics.map(({ value }) => value)).toEqual([
      true,
      -2,
      -3,
      0xfffe,
      0.5,
      -4,
      -(2n ** 62n) - 1n,
      0.1,
      held.address,
      0n,
    ]);
  });

  test.each([3, 249, 250, 251, 700])('with %i reference fields say which one holds what', async (count) => {
    const dump = new HprofBuilder();
    const targets = Array.from({ length: count }, (_, place) =>
      place % 3 === 1 ? null : dump.instance('app.Leaf'),
    );
    const wide = dump.root(
      dump.instance('app.Wide', Object.fromEntries(targets.map((each, place) => [`f${place}`, each]))),
    );
    const index = await openIndex(dump);
    const expected = targets.map((target) => (target ? find(index, target) : undefined));
    expect(targets.map((_, slot) => index.targetOf(find(index, wide), slot))).toEqual(expected);
    expect([...index.edgesOf(find(index, wide))].map(({ via, target }) => [via, target])).toEqual(
      expected.flatMap((target, slot) => (target === undefined ? [] : [[{ kind: 'field', slot }, target]])),
    );
  });

  test('that have no record leave their instances and arrays in the heap', async () => {
    const dump = new HprofBuilder();
    const orphans = [
      dump.instance('app.Lost', { n: 1 }),
      dump.array([null], 'app.Lost'),
      dump.primitives('int', 3),
    ];
    for (const name of ['app.Lost', 'app.Lost[]', 'int[]']) dump.class(name).omit();
    orphans.forEach((orphan) => dump.root(orphan));
    const index = await openIndex(dump);
    expect(orphans.map((orphan) => index.classOf(find(index, orphan)).name)).toEqual([
      'app.Lost',
      'app.Lost[]',
      'int[]',
    ]);
    expect(orphans.map((orphan) => index.strengthOf(find(index, orphan)))).toEqual([
      'strong',
      'strong',
      'strong',
    ]);
  });
});

describe('roots', () => {
  test.each([
    ...[
      'unknown',
      'JNI global',
      'JNI local',
      'Java local',
      'native stack',
      'system class',
      'thread block',
      'monitor',
    ].map((kind) => [kind, 'strong']),
    ...['interned string', 'debugger', 'VM internal', 'JNI monitor'].map((kind) => [kind, 'strong']),
    ['finalizing', 'finalizer'],
    ['reference cleanup', 'phantom'],
    ['unreachable', 'unreachable'],
  ])('an object that only a %s record names is %s', async (kind: any, strength) => {
    const dump = new HprofBuilder({ runtime: 'android' });
    const held = dump.root(dump.root(dump.instance('app.Held'), kind), kind);
    const index = await openIndex(dump);
    expect(index.strengthOf(find(index, held))).toBe(strength);
    expect(index.rootKindsOf(find(index, held))).toEqual(kind === 'unreachable' ? [] : [kind]);
  });

  test('that are null or absent are what healthy dumps hold, and raise no warning', async () => {
    const dump = new HprofBuilder();
    const holder = dump.root(dump.instance('app.Holder', { gone: pointer(0x1234560n) }));
    const before = await openIndex(dump);
    dump.root(pointer(0x7654320n));
    dump.root(null, 'thread');
    const index = await openIndex(dump);
    expect([...index.edgesOf(find(index, holder))]).toEqual([]);
    expect(index.summary).toMatchObject({ warnings: [], rootCount: before.summary.rootCount });
  });

  test('a thread has its frames, and retains its locals', async () => {
    const dump = new HprofBuilder();
    const buffer = dump.primitives('byte', 1000);
    const thread = dump.thread('worker', [
      'java.lang.Object.wait(Native Method)',
      { at: 'app.Job.run(Job.java:42)', locals: [buffer] },
    ]);
    const index = await openIndex(dump);
    expect(index.dominatorOf(find(index, buffer))).toBe(find(index, thread));
    expect(index.threads).toMatchObject([
      {
        object: find(index, thread),
        frames: [
          { className: 'java.lang.Object', method: 'wait', sourceFile: undefined, line: -3 },
          { className: 'app.Job', method: 'run', sourceFile: 'Job.java', line: 42 },
        ],
        locals: [{ object: find(index, buffer), kind: 'Java local', frame: 1 }],
      },
    ]);
  });
});

describe('Android', () => {
  test('objects know their heap, which each segment resets', async () => {
    const dump = new HprofBuilder({ runtime: 'android', segmentBytes: 60 });
    const heaps = [
      'zygote',
      'zygote',
      'default',
      'image',
      'default',
      'default',
      'app',
      'app',
      'zygote',
      'default',
    ] as const;
    const objects = heaps.map((heap) => dump.inHeap(heap, () => dump.root(dump.instance('app.Thing'))));
    const index = await openIndex(dump);
    expect(index.summary).toMatchObject({ android: true, idSize: 4 });
    expect(objects.map((object) => index.androidHeapOf(find(index, object)))).toEqual(heaps);
  });

  test('an instance is as large as its class says, header and all', async () => {
    const dump = new HprofBuilder({ runtime: 'android' });
    const thing = dump.root(dump.instance('app.Thing', { a: 1, b: 2 }));
    const index = await openIndex(dump);
    expect(index.shallowBytesOf(find(index, thing))).toBe(16);
  });

  test('an array without its values keeps its size', async () => {
    const dump = new HprofBuilder({ runtime: 'android' });
    const [emptied, full] = [
      dump.root(dump.primitives('int', 1000).emptied()),
      dump.root(dump.primitives('int', 1000)),
    ];
    const index = await openIndex(dump);
    expect(index.valuesOffsetOf(find(index, emptied))).toBeUndefined();
    expect(index.shallowBytesOf(find(index, emptied))).toBe(index.shallowBytesOf(find(index, full)));
  });

  test("a class's overhead array is found at its odd address", async () => {
    const dump = new HprofBuilder({ runtime: 'android' });
    const type = dump.class('app.Thing');
    const overhead = dump.primitives('byte', 64).at(type.address | 1n);
    type.set({ $classOverhead: overhead });
    const index = await openIndex(dump);
    expect(index.dominatorOf(find(index, overhead))).toBe(find(index, type));
  });
});

test.each(Object.entries(LAYOUTS))(
  'the %s layout is inferred from the gaps between addresses',
  async (name, layout) => {
    const dump = new HprofBuilder({ layout, idSize: name === '32-bit' ? 4 : 8 });
    for (let size = 0; size < 200; size++) {
      const ints = Object.fromEntries(Array.from({ length: size % 4 }, (_, place) => [`n${place}`, place]));
      const elements = [
        dump.instance(`app.Ints${size % 4}`, ints),
        dump.instance('app.Pair', { a: null, b: null }),
        dump.primitives('byte', size),
      ];
      dump.root(dump.array([...elements, ...Array(size % 9).fill(null)]));
    }
    expect((await openIndex(dump)).summary.layout).toEqual(layout);
  },
);

test.each(['whole', 200] as const)(
  'each of several snapshots stands alone (segments: %s)',
  async (segmentBytes) => {
    const dump = new HprofBuilder({ segmentBytes });
    const registry = dump.class('app.Registry');
    const expected = [];
    for (const sessions of [1, 2, 3]) {
      registry.set({
        sessions: dump.array(Array.from({ length: sessions }, () => dump.instance('app.Session'))),
      });
      expected.push(dump.objects.length + 1);
      if (sessions < 3) dump.snapshot();
    }
    for (const snapshot of [1, 2, 3, undefined]) {
      const { summary } = await openIndex(dump, { snapshot });
      expect(summary).toMatchObject({
        snapshot: snapshot ?? 3,
        snapshots: 3,
        objectCount: expected[(snapshot ?? 3) - 1],
        warnings: [],
      });
    }
    await expect(openIndex(dump, { snapshot: 4 })).rejects.toThrow(/no snapshot 4.*holds 3/);
  },
);
