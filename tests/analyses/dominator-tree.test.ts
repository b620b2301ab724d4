import { describe, expect, test, vi } from 'vitest';
import { dominatorMap } from '../../src/analyses/dominators/map';
import { dominatorPath } from '../../src/analyses/dominators/path';
import { dominatorTree, rememberTopOfTree } from '../../src/analyses/dominators/tree';
import { ANDROID_HEAPS } from '../../src/index/model';
import { HprofBuilder } from '../support/hprof-builder';
import { openHeap } from '../support/open-dump';
import { seededRandom } from '../support/random';

const ask = (heap, args) => dominatorTree(heap, args, {});
const mapOf = async (heap, args = {}) => (await dominatorMap(heap, { mostCells: 500, ...args }, {})).root;
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const cellsIn = (cell) => [cell, ...(cell.children ?? []).flatMap(cellsIn)];

/** An array of `width` random trees, some of whose parts are shared. */
function randomHeap(seed, width) {
  const random = seededRandom(seed);
  const dump = new HprofBuilder();
  const made = [];
  function grow(depth) {
    if (made.length > 0 && random.chance(0.03)) return random.pick(made);
    const object =
      depth > 4 || random.chance(0.6)
        ? dump.primitives('byte', random.below(random.chance(0.01) ? 40_000 : 60))
        : dump.instance(random.pick(['a.A', 'a.B', 'b.C']), {
            left: grow(depth + 1),
            right: grow(depth + 1),
          });
    made.push(object);
    return object;
  }
  const array = dump.root(dump.array(Array.from({ length: width }, () => grow(0))));
  return { dump, array };
}

/** Children by asking every object for its dominator. */
function obviousChildren({ index }) {
  const children = new Map();
  for (let object = 0; object < index.summary.objectCount; object++) {
    if (index.rankOf(object) === undefined) continue;
    const above = index.dominatorOf(object);
    if (!children.has(above)) children.set(above, []);
    children.get(above).push(object);
  }
  const order = (a, b) =>
    index.retainedBytesOf(b) - index.retainedBytesOf(a) || index.rankOf(a) - index.rankOf(b);
  return (object) => (children.get(object) ?? []).toSorted(order);
}

// The wider one is past what is read child by child, and takes several slices of a kernel.
describe.each([400, 14_000])('a random tree %i wide', async (width) => {
  const { dump, array } = randomHeap(width, width);
  const heap = await openHeap(dump);
  const childrenOf = obviousChildren(heap);
  const children = childrenOf(heap.resolve(array.hex));
  const bytesOf = (objects) => sum(objects.map((object) => heap.index.retainedBytesOf(object)));
  const ofClass = (objects, name) => objects.filter((object) => heap.classes.of(object).name === name);
  /** The children of a crowd, looking through those of its own class. */
  const below = (members, name) =>
    members
      .flatMap(childrenOf)
      .flatMap((child) => (ofClass([child], name).length ? below([child], name) : child));

  async function expectPage(object, expected, offset) {
    const page = await ask(heap, { object, offset, maxChildren: 30 });
    const listed = expected.slice(offset, offset + 30);
    const after = expected.slice(offset + 30);
    expect(page.children.map(({ address }) => address)).toEqual(listed.map((id) => heap.addressOf(id)));
    expect(page.remainder).toEqual(
      after.length ? { children: after.length, retainedBytes: bytesOf(after) } : undefined,
    );
  }

  test('pages list the largest first and sum the rest', async () => {
    for (const offset of [0, 170, 185, children.length >> 1, children.length - 10, children.length + 5]) {
      await expectPage(array.hex, children, offset);
    }
  });

  test('groups sum their members, and can be entered', async () => {
    const groups = (await ask(heap, { object: array.hex, groupByClass: true, maxDepth: 2 })).children;
    expect(groups.map(({ className }) => className).sort()).toEqual(['a.A', 'a.B', 'b.C', 'byte[]']);
    for (const { className, group, objects, retainedBytes, children: inner = [] } of groups) {
      const members = ofClass(children, className);
      expect({ objects, retainedBytes }).toEqual({
        objects: members.length,
        retainedBytes: bytesOf(members),
      });
      await expectPage(group, members, 0);
      await expectPage(group, members, 190);
      const held = below(members, className);
      expect(sum(inner.map((each) => each.objects))).toBe(held.length);
      for (const each of inner) expect(each.retainedBytes).toBe(bytesOf(ofClass(held, each.className)));
    }
    const nested = ofClass(below(ofClass(children, 'a.A'), 'a.A'), 'byte[]');
    const { index } = heap;
    nested.sort((a, b) => bytesOf([b]) - bytesOf([a]) || index.rankOf(a) - index.rankOf(b));
    await expectPage(`${array.hex};a.A;byte[]`, nested, 20);
  });

  test('objects listed apart from their groups are counted once', async () => {
    for (const object of [undefined, ...children.slice(0, 20).map((id) => heap.addressOf(id))]) {
      const listed = (await ask(heap, { object, groupByClass: true, largeApart: true, maxChildren: 99 }))
        .children;
      const expected = childrenOf(object && heap.resolve(object)).filter((id) => bytesOf([id]) > 0);
      expect(sum(listed.map(({ objects = 1 }) => objects))).toBe(expected.length);
      expect(sum(listed.map(({ retainedBytes }) => retainedBytes))).toBe(bytesOf(expected));
    }
  });

  test('every block of the map is as large as the place it leads to, and holds its children', async () => {
    const root = await mapOf(heap, { exploreCrowds: true, mostCells: 100 });
    expect(cellsIn(root).length).toBeGreaterThan(8);
    for (const { kind, key, bytes, children = [] } of cellsIn(root)) {
      expect(sum(children.map((child) => child.bytes))).toBeLessThanOrEqual(bytes);
      if (kind === 'object' || kind === 'crowd')
        expect((await ask(heap, { object: key })).retainedBytes, key).toBe(bytes);
    }
  });

  test('a deep and wide request is bounded', async () => {
    const tree = await ask(heap, { object: array.hex, maxDepth: 100, maxChildren: 2_000 });
    expect(cellsIn(tree).length).toBeLessThanOrEqual(5_001);
    for (const { children = [], remainder, shallowBytes, retainedBytes } of cellsIn(tree).slice(1)) {
      expect(
        shallowBytes + sum(children.map((child) => child.retainedBytes)) + (remainder?.retainedBytes ?? 0),
      ).toBe(retainedBytes);
    }
  });
});

describe('a long list', async () => {
  const dump = new HprofBuilder();
  const links = [dump.instance('a.Link', { next: null, item: dump.primitives('byte', 100) })];
  while (links.length < 3_000)
    links.push(dump.instance('a.Link', { next: links.at(-1), item: dump.primitives('byte', 100) }));
  dump.class('a.Main', { statics: { head: links.at(-1) } });
  const heap = await openHeap(dump);

  test('is one crowd that shows what its links hold', async () => {
    const cells = cellsIn(await mapOf(heap, { exploreCrowds: true }));
    expect(cells.find(({ kind, className }) => kind === 'crowd' && className === 'a.Link')).toMatchObject({
      field: 'next',
      objects: 2_999,
      children: [{ className: 'byte[]', objects: 2_999 }],
    });
  });

  test.each([5, 2_999])('folds in the path to link %i', async (depth) => {
    const { crumbs, parent } = await dominatorPath(heap, { node: links.at(-1 - depth).hex }, {});
    expect(crumbs.slice(-3)).toMatchObject([
      { classObjectOf: 'a.Main' },
      { field: 'head', run: depth, key: links.at(-1).hex },
      { field: 'next', key: links.at(-1 - depth).hex },
    ]);
    expect(parent).toBe(links.at(-depth).hex);
  });
});

test('a long path of alternating classes keeps both ends', async () => {
  const dump = new HprofBuilder();
  const chain = [dump.primitives('int', 1)];
  for (let i = 0; i < 203; i++) chain.unshift(dump.instance(i % 2 ? 'a.A' : 'a.B', { next: chain[0] }));
  dump.root(chain[0]);
  const { crumbs } = await dominatorPath(await openHeap(dump), { node: chain.at(-1).hex }, {});
  expect(crumbs.slice(1).map(({ key }) => key)).toEqual(
    [...chain.slice(0, 16), ...chain.slice(-17)].map(({ hex }) => hex),
  );
  expect(crumbs.filter(({ afterGap }) => afterGap)).toEqual([crumbs[17]]);
});

test('garbage is apart from the tree, and can be browsed', async () => {
  const dump = new HprofBuilder();
  const lost = [84, 984, 184].map((length) => dump.primitives('byte', length));
  const heap = await openHeap(dump);
  expect((await ask(heap, {})).unreachable).toEqual({ objects: 3, bytes: 1_304 });
  expect((await mapOf(heap)).children.at(-1)).toMatchObject({
    kind: 'garbage',
    children: [{ key: 'garbage;byte[]' }],
  });
  expect(await ask(heap, { object: 'garbage;byte[]', offset: 1, maxChildren: 1 })).toMatchObject({
    children: [{ address: lost[2].hex }],
    remainder: { children: 1, retainedBytes: 104 },
  });
  expect(await ask(heap, { object: lost[1].hex })).toMatchObject({ retainedBytes: 1_000, children: [] });
});

test("an Android heap's bytes are found under another heap's objects", async () => {
  const dump = new HprofBuilder({ runtime: 'android' });
  const own = dump.primitives('byte', 50_000);
  const holder = dump.inHeap('zygote', () =>
    dump.root(dump.instance('a.Cache', { own, shared: dump.primitives('int', 9_000) })),
  );
  const heap = await openHeap(dump);
  const ownBytes = heap.obj(heap.resolve(own.hex)).shallowBytes;
  const [largest] = (await ask(heap, { heap: 'app', maxDepth: 2 })).children;
  expect(largest).toMatchObject({
    address: holder.hex,
    retainedBytes: ownBytes,
    children: [{ field: 'own' }],
  });
  const parts = await Promise.all(ANDROID_HEAPS.map((name) => mapOf(heap, { heap: name })));
  expect(sum(parts.map(({ bytes }) => bytes))).toBe((await mapOf(heap)).bytes);
});

test('children are described as every other answer describes them', async () => {
  const dump = new HprofBuilder();
  dump.thread('main');
  dump.root(dump.string('text'));
  dump.root(dump.reference('soft', dump.primitives('int', 900)));
  const heap = await openHeap(dump);
  const listed = cellsIn(await ask(heap, { maxDepth: 3, maxChildren: 50 })).slice(1);
  expect(listed.map(({ text, preview, strength }) => text ?? preview ?? strength)).toEqual(
    expect.arrayContaining(['text', 'main', 'soft']),
  );
  for (const child of listed) expect(child).toMatchObject(heap.obj(heap.resolve(child.address)));
});

test('the top of a remembered tree reads no column', async () => {
  const heap = await openHeap(randomHeap(1, 9_000).dump, { visibility: 'none' });
  await rememberTopOfTree(heap);
  const expected = await ask(heap, { maxDepth: 2 });
  const reads = Object.values(heap.index.columns).map((column) => vi.spyOn(column, 'get'));
  expect(await ask(heap, { maxDepth: 2 })).toEqual(expected);
  expect(reads.flatMap(({ mock }) => mock.calls)).toEqual([]);
});

test('what is not in the tree is refused by name', async () => {
  const heap = await openHeap(new HprofBuilder());
  await expect(ask(heap, { object: 'nonsense' })).rejects.toThrow(/"nonsense" is neither/);
  await expect(ask(heap, { object: 'heap;a.Missing' })).rejects.toThrow(/no class named a.Missing/);
  await expect(ask(heap, { object: '0x1234' })).rejects.toThrow(/no object at 0x1234/);
});
