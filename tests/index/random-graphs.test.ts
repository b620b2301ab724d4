import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { HeapIndex } from '../../src/index/heap-index';
import { openIndex } from '../support/open-dump';
import { chainTo, everyObject, hex } from './facts';
import { ObviousGraph } from './obvious-graph';
import { randomHeap } from './random-heap';

const SEEDS = 150;
const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);

describe.each(['jvm', 'mat'] as const)('random graphs under the %s accounting', (accounting) => {
  const cases: { seed: string; index: HeapIndex; graph: ObviousGraph }[] = [];

  beforeAll(async () => {
    for (let seed = 1; seed <= SEEDS; seed++) {
      const dump = randomHeap(seed, { runtime: seed % 2 ? 'jdk17' : 'jdk21', idSize: seed % 3 ? 8 : 4 });
      const index = await openIndex(dump, { accounting });
      cases.push({ seed: `seed ${seed}`, index, graph: new ObviousGraph(dump, accounting) });
    }
  });

  // Each index reserves gigabytes of address space.
  afterAll(() => void cases.splice(0));

  test('objects are numbered in address order, and are as strong as their best path', () => {
    for (const { seed, index, graph } of cases) {
      const found = everyObject(index).map(
        (object) => `${hex(index.addressOf(object))} ${index.strengthOf(object)}`,
      );
      const inOrder = graph.objects.toSorted((a, b) => Number(a - b));
      expect(found, seed).toEqual(inOrder.map((address) => `${hex(address)} ${graph.strengthOf(address)}`));
    }
    const strengths = new Set(
      cases.flatMap(({ graph }) => graph.objects.map((object) => graph.strengthOf(object))),
    );
    expect(strengths.size).toBe(accounting === 'jvm' ? 6 : 2);
  });

  test('dominators and retained sizes are those that deleting each object and marking again finds', () => {
    for (const { seed, index, graph } of cases) {
      const reachable = graph.objects.filter((address) => graph.strengthOf(address) !== 'unreachable');
      const retained = new Map(reachable.map((address) => [address, graph.retainedBy(address)]));
      const bytesOf = (addresses: bigint[]) =>
        sum(addresses.map((each) => index.shallowBytesOf(index.objectAt(each)!)));
      const expected = reachable.map((address) => {
        const above = reachable.filter(
          (other) => other !== address && retained.get(other)!.includes(address),
        );
        const [nearest] = above.sort((a, b) => retained.get(a)!.length - retained.get(b)!.length);
        return `${hex(address)} under ${nearest?.toString(16)} retains ${bytesOf(retained.get(address)!)}`;
      });
      const found = reachable.map((address) => {
        const object = index.objectAt(address)!;
        const dominator = index.dominatorOf(object);
        const above = dominator === undefined ? undefined : index.addressOf(dominator);
        return `${hex(address)} under ${above?.toString(16)} retains ${index.retainedBytesOf(object)}`;
      });
      expect(found, seed).toEqual(expected);

      const byClass = index.classes.map((type) => {
        const instances = reachable.filter((address) => index.classOf(index.objectAt(address)!) === type);
        return bytesOf([...new Set(instances.flatMap((address) => retained.get(address)!))]);
      });
      expect([...index.retainedBytesByClass], seed).toEqual(byClass);
    }
  });

  test('every reference is listed from both ends', () => {
    for (const { seed, index, graph } of cases) {
      const name = (object: number) => hex(index.addressOf(object));
      // The boot loader's classes are roots anyway, so whether it lists them changes nothing.
      const stored = graph.edges.filter(({ from, kind }) => kind !== 'class' && from !== 0n);
      const outgoing = everyObject(index)
        .slice(1)
        .flatMap((object) =>
          [...index.edgesOf(object)].map(({ target, via }) => `${name(object)} ${via.kind} ${name(target)}`),
        );
      const incoming = everyObject(index).flatMap((object) => {
        const { count, at } = index.referrersOf(object);
        const sources = Array.from({ length: count }, (_, place) => at(place)).filter(
          (source) => source !== 0,
        );
        return sources.map((source) => `${name(source)} ${name(object)}`);
      });
      expect(outgoing.sort(), seed).toEqual(
        stored.map(({ from, kind, to }) => `${hex(from)} ${kind} ${hex(to)}`).sort(),
      );
      expect(incoming.sort(), seed).toEqual(stored.map(({ from, to }) => `${hex(from)} ${hex(to)}`).sort());
    }
  });

  test('a chain leads from a root along edges that count, and is the shortest that needs no last resort', () => {
    for (const { seed, index, graph } of cases) {
      const steps = new Set(graph.counted.map(({ from, to }) => `${from} ${to}`));
      const avoided = accounting === 'jvm' ? ['local', 'class', 'loader', 'superclass'] : [];
      const shortest = graph.distances(
        graph.edges.filter(({ kind, strength }) => !avoided.includes(kind) && strength === 0),
        new Set(),
        [...graph.roots].filter((root) => !graph.lastResortRoots.has(root)),
      );
      for (const address of graph.distances(graph.counted).keys()) {
        const chain = chainTo(index, index.objectAt(address)!).map((step) => index.addressOf(step));
        const what = `${seed}: ${chain.map(hex).join(' → ')}`;
        expect(graph.roots.has(chain[0]), what).toBe(true);
        expect(
          chain.slice(1).every((to, place) => steps.has(`${chain[place]} ${to}`)),
          what,
        ).toBe(true);
        if (shortest.has(address)) expect(chain.length - 1, what).toBe(shortest.get(address));
      }
    }
  });
});
