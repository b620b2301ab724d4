import { describe, expect, test, vi } from 'vitest';
import { answer } from '../../src/analyses/questions';
import { Heap } from '../../src/heap/heap';
import { packageOf } from '../../src/heap/obj';
import { chainTo, withoutFile } from '../support/asking';
import { HprofBuilder } from '../support/hprof-builder';
import { openHeap } from '../support/open-dump';
import { seededRandom } from '../support/random';

/** A forest with links across it, and sizes on both sides of where the sort's buckets stop being exact. */
async function randomHeap(seed) {
  const { below } = seededRandom(seed);
  const dump = new HprofBuilder();
  const nodes = [];
  for (let i = 0; i < 150; i++) {
    const payload = dump.primitives(
      'byte',
      [below(100), 140_000 + below(64), 65_500 + below(64)][below(10) ? 0 : 1 + below(2)],
    );
    const [left, right] = [0, 1].map(() => nodes[below(i + 20)] ?? null);
    nodes.push(dump.instance(['a.One', 'a.Two', 'b.Three'][below(3)], { payload, left, right }));
    if (below(6) === 0) dump.root(nodes[i]);
  }
  const heap = await openHeap(dump);
  const all = Array.from({ length: heap.index.summary.objectCount }, (_, object) => object);
  return { heap, all, reachable: all.filter((object) => heap.index.strengthOf(object) !== 'unreachable') };
}

describe.each([1, 2, 3])('against obvious code, on random heap %i', (seed) => {
  test('pages of objects join up, largest first', async () => {
    const { heap, all, reachable } = await randomHeap(seed);
    for (const [args, expected] of [
      [{}, reachable],
      [{ className: 'byte[]' }, reachable.filter((object) => heap.classes.of(object).name === 'byte[]')],
      [{ className: '^a\\.' }, reachable.filter((object) => heap.classes.of(object).name.startsWith('a.'))],
      [{ className: 'java.lang.Object', exactMatch: true, subclasses: true }, reachable],
      [{ unreachable: true }, all.filter((object) => !reachable.includes(object))],
    ]) {
      const found = [];
      for (let offset = 0; offset < all.length; offset += 17)
        found.push(...(await answer(heap, 'findObjects', { ...args, offset, limit: 17 })).objects);
      expect(found.map(({ address }) => address).sort()).toEqual(
        expected.map((object) => heap.addressOf(object)).sort(),
      );
      expect(found.map(({ retainedBytes }) => retainedBytes)).toEqual(
        expected.map((object) => heap.index.retainedBytesOf(object)).sort((a, b) => b - a),
      );
    }
  });

  test.each(['class', 'package'])('a %s retains each byte once', async (groupBy) => {
    const { heap, reachable } = await randomHeap(seed);
    const groupOf = (object) =>
      groupBy === 'class'
        ? heap.classes.of(object).name
        : packageOf(heap.classes.of(object).name) || '(default package)';
    const isUnder = (object, group) =>
      object !== undefined && (groupOf(object) === group || isUnder(heap.index.dominatorOf(object), group));
    const { rows } = await answer(heap, 'histogram', { groupBy });
    expect(rows.reduce((sum, row) => sum + row.objects, 0)).toBe(reachable.length);
    for (const { className, retainedBytes } of rows) {
      const retained = reachable.filter((object) => isUnder(object, className));
      expect(retainedBytes, className).toBe(
        retained.reduce((sum, object) => sum + heap.index.shallowBytesOf(object), 0),
      );
    }
  });

  test('incoming references are the outgoing ones turned round', async () => {
    const { heap, all } = await randomHeap(seed);
    const edges = { incoming: [], outgoing: [] };
    for (const object of all.map((id) => heap.addressOf(id))) {
      for (const direction of ['incoming', 'outgoing']) {
        for (let offset = 0, total = 1; offset < total; offset += 3) {
          const page = await answer(heap, 'references', { object, direction, offset, limit: 3 });
          total = page.total;
          for (const { address, reference } of page.references) {
            edges[direction].push(
              direction === 'incoming'
                ? `${address} ${reference} ${object}`
                : `${object} ${reference} ${address}`,
            );
          }
        }
      }
    }
    expect(edges.incoming.sort()).toEqual(edges.outgoing.sort());
    expect(edges.incoming.length).toBeGreaterThan(all.length + 150);
  });
});

test('a later page scans nothing', async () => {
  const { heap } = await randomHeap(1);
  await answer(heap, 'findObjects', { className: 'a.', limit: 5 });
  const scan = vi.spyOn(heap.index.machine, 'inOrder');
  expect(
    (await answer(heap.seenWith('masked'), 'findObjects', { className: 'a.', offset: 5, limit: 5 })).objects,
  ).toHaveLength(5);
  expect(scan).not.toHaveBeenCalled();
});

test('the overview and the class histogram read no column', async () => {
  const { heap } = await randomHeap(1);
  const reopened = new Heap(heap.index, undefined);
  for (const column of Object.values(heap.index.columns))
    Object.defineProperty(column, 'placed', { get: () => expect.unreachable() });
  expect((await answer(reopened, 'overview', {})).reachable.objects).toBe(
    (await answer(reopened, 'histogram', {})).objects,
  );
});

test('a filter is part of a name or an expression, and none can hang', async () => {
  const dump = new HprofBuilder();
  const names = [`${'a'.repeat(60)}!`, 'app.A$$Lambda+0x01', 'app.A$B'];
  for (const name of names) dump.root(dump.instance(name));
  const heap = await openHeap(dump);
  const matching = async (filter) =>
    (await answer(heap, 'histogram', { filter, sortBy: 'name' })).rows.map((row) => row.className);
  expect(await matching('^(a+)+$')).toEqual([]);
  expect(await matching('Lambda+0x01')).toEqual([names[1]]);
  expect(await matching('a$b')).toEqual([names[2]]);
  expect(await matching('^APP\\..*B$')).toEqual([names[2]]);
  await expect(matching('(oops')).rejects.toMatchObject({ name: 'Refusal' });
});

test('an element is labelled with its place among the nulls', async () => {
  const dump = new HprofBuilder();
  const held = dump.instance('app.Held');
  const places = [1, 2, 16_384, 39_999];
  const array = dump.root(
    dump.array(Array.from({ length: 40_000 }, (_, place) => (places.includes(place) ? held : null))),
  );
  const heap = await openHeap(dump);
  const labels = async (seen, args) =>
    (await answer(seen, 'references', args)).references.map(({ reference }) => reference);
  expect(await labels(heap, { object: held.hex, direction: 'incoming', offset: 1 })).toEqual([
    'Object[2]',
    'Object[16384]',
    'Object[39999]',
  ]);
  expect(await labels(withoutFile(heap), { object: array.hex, direction: 'outgoing', offset: 3 })).toEqual([
    'Object[…]',
    '<class>',
  ]);
});

describe('a chain', () => {
  async function labelsDown(length, link) {
    const dump = new HprofBuilder();
    const leaf = dump.instance('app.Leaf');
    let head = dump.instance('app.Node', { item: leaf });
    for (let i = 0; i < length; i++) head = link(dump, head, i);
    dump.class('app.Main', { statics: { head } });
    return chainTo(await openHeap(dump), leaf.hex);
  }

  test('folds a run, keeping both ends', async () => {
    expect(await labelsDown(5000, (dump, next) => dump.instance('app.Node', { next }))).toEqual([
      'Main.head',
      'Node.next ×5,000',
      'Node.item',
    ]);
  });

  test('folds a cycle of steps after showing it once', async () => {
    expect(
      await labelsDown(100, (dump, child) =>
        dump.instance('app.Node', { children: dump.arrayList([child]) }),
      ),
    ).toEqual([
      'Main.head',
      'Node.children',
      'children[0]',
      '(Node.children → ArrayList.elementData → Object[…]) ×99',
      'Node.item',
    ]);
  });

  test('keeps both ends when there is no pattern', async () => {
    const labels = await labelsDown(500, (dump, next, i) => dump.instance(`app.Step${i % 11}`, { next }));
    expect([labels.length, labels[39], labels.at(-1)]).toEqual([79, '424 more references', 'Node.item']);
  });

  test('names a local’s frame, a weak reference, and garbage', async () => {
    const dump = new HprofBuilder();
    const [held, garbage] = [dump.instance('app.Held'), dump.instance('app.Held')];
    dump.thread('worker', [
      'app.A.inner(A.java:1)',
      { at: 'app.A.run(A.java:9)', locals: [dump.reference('weak', held)] },
    ]);
    const heap = await openHeap(dump);
    expect(await answer(heap, 'chain', { object: held.hex })).toMatchObject({
      strength: 'weak',
      steps: [
        { reference: 'GC root: thread', preview: 'worker' },
        { reference: '<local>', frame: 'app.A.run(A.java:9)' },
        { reference: 'Reference.referent', referenceStrength: 'weak' },
      ],
    });
    expect(await answer(heap, 'chain', { object: garbage.hex })).toMatchObject({
      steps: [],
      strength: 'unreachable',
    });
  });
});

test('without the file, an object shows its references, and values are asked for', async () => {
  const dump = new HprofBuilder();
  const user = dump.root(dump.instance('app.User', { name: 'ada', age: 36 }));
  const heap = withoutFile(await openHeap(dump));
  const described = await answer(heap, 'describeObject', { object: user.hex });
  expect(described).toMatchObject({
    fileNeeded: true,
    fields: [{ name: 'name', value: { className: 'java.lang.String' } }],
  });
  expect(described.fields[0].value).not.toHaveProperty('text');
  await expect(answer(heap, 'findObjects', { text: 'ada' })).rejects.toMatchObject({ name: 'FileNeeded' });
  await expect(answer(heap, 'describeObject', { object: '0x123' })).rejects.toThrow(/no object at 0x123/);
});
