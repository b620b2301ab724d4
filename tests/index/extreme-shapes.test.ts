// Heaps that are larger than one slice of a kernel, in the shapes that defeat recursion and quadratic algorithms.
import { expect, test } from 'vitest';
import { type HeapObject, HprofBuilder } from '../support/hprof-builder';
import { openIndex } from '../support/open-dump';

const COUNT = 70_000;

async function indexed(dump: HprofBuilder) {
  const index = await openIndex(dump);
  return { index, find: (object: HeapObject) => index.objectAt(object.address)! };
}

function linkedNodes(dump: HprofBuilder) {
  const nodes = Array.from({ length: COUNT }, () => dump.instance('app.Node'));
  return nodes.map((node, place) =>
    node.set({ next: nodes[place + 1] ?? null, previous: nodes[place - 1] ?? null }),
  );
}

test('in a doubly linked list, each node dominates the next', async () => {
  const dump = new HprofBuilder();
  const nodes = linkedNodes(dump);
  dump.root(nodes[0]);
  const { index, find } = await indexed(dump);
  expect(nodes.slice(1).every((node, place) => index.dominatorOf(find(node)) === find(nodes[place]))).toBe(
    true,
  );
  expect(index.retainedBytesOf(find(nodes[0]))).toBe(COUNT * 24);
});

test('a list that is held at both ends belongs to its holder, node by node', async () => {
  const dump = new HprofBuilder({ shuffle: 1 });
  const nodes = linkedNodes(dump);
  const list = dump.root(dump.instance('app.List', { first: nodes[0], last: nodes[COUNT - 1] }));
  const { index, find } = await indexed(dump);
  expect(nodes.every((node) => index.dominatorOf(find(node)) === find(list))).toBe(true);
  expect(index.holderOf(find(nodes[COUNT - 2]))).toBe(find(nodes[COUNT - 1]));
});

test('an object that every element of a long array refers to lists them all', async () => {
  const dump = new HprofBuilder();
  const shared = dump.instance('app.Shared');
  const array = dump.root(
    dump.array(Array.from({ length: COUNT }, () => dump.instance('app.Item', { shared }))),
  );
  const { index, find } = await indexed(dump);
  expect(index.referrersOf(find(shared)).count).toBe(COUNT);
  expect(index.dominatorOf(find(shared))).toBe(find(array));
});

test('sizes pass 32 GiB without wrapping', async () => {
  const dump = new HprofBuilder({ runtime: 'android' });
  const huge = [1, 2, 3, 4].map((n) =>
    dump
      .primitives('long', 2_000_000_000)
      .emptied()
      .at(BigInt(n) << 12n),
  );
  const holder = dump.root(dump.array(huge));
  const { index, find } = await indexed(dump);
  expect(index.shallowBytesOf(find(huge[0]))).toBe(16_000_000_016);
  expect(index.retainedBytesOf(find(holder))).toBe(4 * 16_000_000_016 + index.shallowBytesOf(find(holder)));
});
