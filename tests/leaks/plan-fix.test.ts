import { expect, test } from 'vitest';
import { answer } from '../../src/analyses/questions';
import { HprofBuilder } from '../support/hprof-builder';
import { openHeap } from '../support/open-dump';
import { seededRandom } from '../support/random';
import { investigate } from './investigate';

function* subsets<T>(items: T[], size: number, from = 0): Generator<T[]> {
  if (size === 0) return yield [];
  for (let at = from; at < items.length; at++)
    for (const rest of subsets(items, size - 1, at + 1)) yield [items[at], ...rest];
}

test('equals brute force on random graphs', async () => {
  const sizes = new Set<number | undefined>();
  for (let seed = 1; seed <= 80; seed++) {
    const random = seededRandom(seed);
    const dump = new HprofBuilder();
    const count = 5 + random.below(6);
    const rooted = 2 + random.below(2);
    const classes = Array.from(
      { length: count },
      (_, at) => ['app.Node', 'java.util.Node', 'app.Goal'][random.below(at < rooted && seed % 10 ? 2 : 3)],
    );
    classes[count - 1] = 'app.Goal';
    const nodes = classes.map((name) => dump.instance(name, { a: null, b: null, c: null }));
    const edges = nodes.flatMap((_, from) =>
      ['a', 'b', 'c']
        .filter(() => random.below(4) > 0)
        .map((field) => ({ from, field, to: random.below(count) })),
    );
    for (const { from, field, to } of edges) nodes[from].set({ [field]: nodes[to] });
    for (const node of nodes.slice(0, rooted)) dump.root(node);
    dump.root(dump.reference('weak', nodes[count - 1]));
    const heap = await openHeap(dump);

    const reached = (cut: typeof edges) => {
      const seen = new Set(Array.from({ length: rooted }, (_, at) => at));
      for (const at of seen)
        for (const edge of edges) if (edge.from === at && !cut.includes(edge)) seen.add(edge.to);
      return seen;
    };
    const freedBy = (cut: typeof edges) =>
      [...reached([])]
        .filter((at) => !reached(cut).has(at))
        .reduce((sum, at) => sum + heap.index.shallowBytesOf(heap.resolve(nodes[at].hex)), 0);
    const inPlatform = (cut: typeof edges) =>
      cut.filter(({ from }) => classes[from].startsWith('java.')).length;

    for (const args of [{ object: nodes[count - 1].hex }, { className: 'app.Goal' }]) {
      const goals = args.object
        ? [count - 1]
        : [...classes.keys()].filter((at) => classes[at] === 'app.Goal');
      const frees = (cut: typeof edges) =>
        [reached(cut)].every((seen) => goals.every((goal) => !seen.has(goal)));
      const plan = await answer(heap, 'planFix', args);
      const context = `seed ${seed}, ${JSON.stringify(args)}`;
      expect(plan.possible, context).toBe(frees(edges));
      sizes.add(plan.possible ? plan.cuts.length : undefined);
      if (!plan.possible) continue;

      const live = edges.filter(({ from }) => reached([]).has(from));
      let fewest: (typeof edges)[] = [];
      for (let size = 0; fewest.length === 0; size++) fewest = [...subsets(live, size)].filter(frees);
      const best = fewest.filter((cut) => inPlatform(cut) === Math.min(...fewest.map(inPlatform)));
      const planned = edges.filter(({ from, field }) =>
        plan.cuts.some((cut) => cut.from.address === nodes[from].hex && cut.reference.endsWith(`.${field}`)),
      );
      expect(best, context).toContainEqual(planned);
      expect([plan.cuts.length, plan.freedBytes], context).toEqual([planned.length, freedBy(planned)]);
      expect(plan.freedBytes, context).toBe(Math.min(...best.map(freedBy)));
    }
  }
  expect([...sizes]).toEqual(expect.arrayContaining([undefined, 0, 1, 2, 3, 4]));
});

test('a node deep in a list that links both ways takes one field', async () => {
  const dump = new HprofBuilder();
  const nodes = Array.from({ length: 300 }, () => dump.instance('app.Node', { next: null, previous: null }));
  nodes.forEach((node, at) => node.set({ next: nodes[at + 1] ?? null, previous: nodes[at - 1] ?? null }));
  dump.root(nodes[0]);
  const { cuts } = await answer(await openHeap(dump), 'planFix', { object: nodes[200].hex });
  expect(cuts).toMatchObject([{ reference: 'Node.next', from: { address: nodes[199].hex } }]);
});

test('keeps what is recorded EXPECTED', async () => {
  const dump = new HprofBuilder();
  const order = dump.instance('app.Order');
  const shop = dump.instance('app.Shop', { recent: dump.arrayList([order]), last: order });
  dump.class('app.Main', { statics: { shop } });
  const agent = await investigate(dump);
  const plan = async () =>
    (await agent.call('plan_fix', { className: 'Order' })).cuts.map((cut) => cut.reference).sort();
  expect(await plan()).toEqual(['Main.shop']);
  await agent.judge(shop, 'EXPECTED');
  expect(await plan()).toEqual(['Shop.last', 'Shop.recent']);
});

test("frees a loader by its classes' instances", async () => {
  const dump = new HprofBuilder();
  const loader = dump.loader();
  const plugin = dump.class('plugin.Hook', { loader });
  dump.class('app.Host', {
    statics: { first: dump.instance(plugin), second: dump.instance(plugin), loader },
  });
  const { cuts } = await (await investigate(dump)).call('plan_fix', { object: loader.hex });
  expect(cuts.map((cut) => cut.reference).sort()).toEqual(['Host.first', 'Host.loader', 'Host.second']);
});

test('says when a GC root is in the way, and refuses what names nothing', async () => {
  const dump = new HprofBuilder();
  const [local, global] = [dump.instance('app.Local'), dump.root(dump.instance('app.Global'))];
  dump.instance('other.Local');
  dump.thread('worker', [{ at: 'app.Work.run(Work.java:7)', locals: [local] }]);
  const { call, refusal } = await investigate(dump);
  expect((await call('plan_fix', { object: local.hex })).summary).toMatch(
    /impossible.*GC root.*app\.Work\.run\(Work\.java:7\)/,
  );
  expect(await call('plan_fix', { className: 'app.Global' })).toMatchObject({
    possible: false,
    freedBytes: 0,
    summary: expect.stringContaining(global.hex),
  });
  expect(await refusal('plan_fix', {})).toContain('either');
  expect(await refusal('plan_fix', { className: 'Nothing' })).toContain('no class');
  expect(await refusal('plan_fix', { className: 'Local' })).toContain('app.Local, other.Local');
});
