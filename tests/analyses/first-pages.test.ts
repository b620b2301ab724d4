// The short cuts by which a page of rows comes quickly, against the obvious ways to the same rows.
import { expect, test, vi } from 'vitest';
import { answer } from '../../src/analyses/questions';
import { Unreadable } from '../../src/bytes/dump-file';
import { PageCache } from '../../src/bytes/page-cache';
import { mapReadingTogether } from '../../src/bytes/read-together';
import { MemorySource } from '../../src/bytes/sources/memory-source';
import { placeOfElement } from '../../src/heap/element-places';
import { Heap } from '../../src/heap/heap';
import { Column } from '../../src/index/machine/column';
import { everyObject } from '../index/facts';
import { HprofBuilder } from '../support/hprof-builder';
import { openHeap, openIndex, sourceOf } from '../support/open-dump';
import { seededRandom } from '../support/random';

test.each([1, 2, 3])('pages of classes join up into one list by size and address (seed %i)', async (seed) => {
  const { below, chance } = seededRandom(seed);
  const dump = new HprofBuilder({ shuffle: seed });
  const made = Array.from({ length: 1500 }, () =>
    dump.instance(`app.Kind${below(3)}`, { load: chance(0.7) ? dump.primitives('long', below(6)) : null }),
  );
  dump.root(dump.array(made.filter(() => chance(0.6))));
  const heap = await openHeap(dump);
  const all = everyObject(heap.index)
    .map((object) => heap.obj(object))
    .sort((a, b) => b.retainedBytes - a.retainedBytes);

  for (const className of ['', 'app.Kind1', 'app.Kind', 'long[]']) {
    for (const unreachable of [false, true]) {
      const expected = all.filter(
        (obj) => obj.className.includes(className) && (obj.strength === 'unreachable') === unreachable,
      );
      for (const offset of [0, 130, 131, 200]) {
        expect(await answer(heap, 'findObjects', { className, unreachable, offset, limit: 70 })).toEqual({
          total: expected.length,
          objects: expected.slice(offset, offset + 70),
        });
      }
    }
  }
  const instances = all.filter(({ className }) => className === 'app.Kind2').map(({ address }) => address);
  for (const limit of [150, 1000]) {
    const args = { object: dump.class('app.Kind2').hex, direction: 'incoming', limit } as const;
    const { references } = await answer(heap, 'references', args);
    const listed = references.filter(({ reference }) => reference === '<class>');
    expect(listed.length).toBeGreaterThan(140);
    expect(listed.map(({ address }) => address)).toEqual(instances.slice(0, listed.length));
  }
});

test('the kernel lists the entries that a walk finds, however the nodes are tangled', async () => {
  let entries = 0;
  for (let seed = 1; seed <= 30; seed++) {
    const { below, chance, pick } = seededRandom(seed);
    const dump = new HprofBuilder({ shuffle: seed });
    const names = ['key', 'val', 'value', 'item', 'element', 'next', 'first', 'nextTable'];
    const type = dump.class('app.Node', {
      fields: Object.fromEntries(names.map((name) => [name, 'object'])),
    });
    const nodes = Array.from({ length: 150 }, () => dump.instance(type));
    const missing = dump.instance(type).omit();
    const table = () =>
      dump.array(Array.from({ length: below(90) }, () => pick([null, missing, pick(nodes)])));
    const tables = [table(), table(), dump.array([table(), pick(nodes), dump.primitives('int', 2)])];
    for (const node of nodes) {
      for (const name of names.slice(0, 6))
        node.set({ [name]: chance(0.9) ? pick(nodes) : pick([null, node, missing]) });
      if (chance(0.1)) node.set({ first: pick(nodes) });
      if (chance(0.05)) node.set({ nextTable: pick(tables) });
    }
    const collections = [
      dump.instance('java.util.concurrent.ConcurrentHashMap', {
        table: pick(tables),
        baseCount: 0,
        counterCells: null,
      }),
      dump.instance('java.util.concurrent.ConcurrentLinkedQueue', { head: pick(nodes) }),
      dump.instance('java.util.LinkedList', { header: pick(nodes), size: 0 }),
      dump.instance('java.util.Hashtable', { table: pick(tables), count: 0 }),
    ];
    const heap = await openHeap(dump);
    for (const { hex } of collections) {
      const collection = heap.collections.open(heap.resolve(hex))!;
      const { count, at } = await collection.listed({});
      expect(Array.from({ length: count }, (_, place) => at(place))).toEqual([...collection.entries()]);
      entries += count;
    }
  }
  expect(entries).toBeGreaterThan(2000);
});

test('a long queue is counted and paged, and a count that is wrong is still found out', async () => {
  const dump = new HprofBuilder();
  const items = Array.from({ length: 7 }, () => dump.instance('app.Item'));
  let head = null;
  for (let place = 39_999; place >= 0; place--)
    head = dump.instance('app.Node', { item: items[place % 7], next: head });
  const queue = dump.instance('java.util.concurrent.ConcurrentLinkedQueue', { head });
  const list = dump.instance('java.util.LinkedList', { first: head, size: 50_000 });
  const heap = await openHeap(dump);
  for (const offset of [0, 29_990, 39_990]) {
    const page = await answer(heap, 'collectionContents', { object: queue.hex, offset, limit: 20 });
    expect(page.total).toBe(40_000);
    expect(page.elements.map(({ address }) => address)).toEqual(
      Array.from({ length: Math.min(20, 40_000 - offset) }, (_, place) => items[(offset + place) % 7].hex),
    );
  }
  expect(await answer(heap, 'collectionContents', { object: list.hex, offset: 39_990 })).toMatchObject({
    total: 40_000,
    warning: expect.stringContaining('50000'),
  });
});

test.each(['a list', 'a table', 'gaps', 'repeats'])('places far into a long array: %s', async (kind) => {
  const { below, chance, pick } = seededRandom(1);
  const dump = new HprofBuilder();
  const few = [dump.instance('app.Item'), dump.instance('app.Item'), dump.instance('app.Item').omit()];
  const isFilled = {
    'a list': (place) => place < 130_000,
    'a table': (place) => chance(0.3 + place / 400_000),
    gaps: (place) => place < 100_000 || place > 170_000,
    repeats: () => chance(0.7),
  }[kind];
  const elements = Array.from({ length: 200_000 }, (_, place) => {
    if (!isFilled(place)) return null;
    return place % 16_384 < 6 && chance(kind === 'repeats' ? 0.2 : 0.8)
      ? dump.instance('app.Item')
      : pick(few);
  });
  const array = dump.root(dump.array(elements));
  const places = [...elements.keys()].filter((place) => elements[place]);
  const { index, file } = await openHeap(dump);
  const read = vi.spyOn(file, 'read');
  for (let run = 0; run < 8; run++) {
    const heap = new Heap(index, file);
    const object = heap.resolve(array.hex);
    const placeOf = (ordinal) =>
      placeOfElement(heap.reader, object, index.edgeRangeOf(object).first + ordinal);
    read.mockClear();
    expect(placeOf(places.length - 1 - run)).toBe(places.at(-1 - run));
    if (kind === 'a list') expect(read.mock.calls.length).toBeLessThan(5);
    for (const ordinal of [below(places.length), below(places.length), 0])
      expect(placeOf(ordinal)).toBe(places[ordinal]);
  }
});

test('rows that are read together equal those read one by one, masked or not, with no blocking read', async () => {
  const dump = new HprofBuilder({ shuffle: 1 });
  const keys = Array.from({ length: 3000 }, (_, place) =>
    place % 9 ? `name${place}` : `db${place}.password`,
  );
  dump.root(
    dump.hashMap(
      keys.map((key, place) => [key, `the value number ${place}`]),
      4096,
    ),
  );
  const bytes = dump.bytes();
  for (const visibility of ['all', 'masked'] as const) {
    const plain = await openHeap(bytes, { visibility });
    const objects = everyObject(plain.index).filter((object) => object % 41 === 0);
    const index = await openIndex(bytes);
    for (const [name, column] of Object.entries(index.columns)) {
      const home = new MemorySource(column.read(0, column.byteLength).slice());
      index.columns[name] = new Column(column.type, column.length, 'anything', home);
    }
    const file = sourceOf(bytes);
    const read = vi.spyOn(file, 'read');
    const objs = await new Heap(index, new PageCache(file, 256), undefined, visibility).objs(objects);
    expect(objs).toEqual(objects.map((object) => plain.obj(object)));
    expect(objs.some(({ text }) => text === '[masked]')).toBe(visibility === 'masked');
    // The last two rows of a batch wait for nobody.
    expect(read.mock.calls.length).toBeLessThan(objects.length / 10);
  }
});

test('a read that fails, or a row that does, fails the page and leaves later reads alone', async () => {
  const file = sourceOf(Uint8Array.from({ length: 100 }, (_, place) => place));
  const cache = new PageCache(file, 4);
  const byteAt = (offset) => cache.read(offset, 1)[0];
  vi.spyOn(file, 'stream').mockImplementationOnce(() => {
    throw new Unreadable('the file');
  });
  await expect(mapReadingTogether([0, 10, 20], byteAt)).rejects.toThrow(Unreadable);
  await expect(mapReadingTogether([30, 40, 500], byteAt)).rejects.toThrow(RangeError);
  expect(byteAt(50)).toBe(50);
  expect(await mapReadingTogether([0, 60, 70, 99], byteAt)).toEqual([0, 60, 70, 99]);
});
