import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compareProfiles } from '../../src/analyses/growth/compare';
import { stableName } from '../../src/analyses/growth/stable-name';
import { answer } from '../../src/analyses/questions';
import { HprofBuilder } from '../support/hprof-builder';
import { hasJdk, javaDump } from '../support/java';
import { openHeap } from '../support/open-dump';
import { startTools } from '../support/tools';

const SHOP = `
import java.util.*;
public class Main {
  public static void main(String[] args) throws Exception {
    int orders = Integer.getInteger("orders");
    Shop shop = Shop.instance;
    // Takes a lambda's number and address, so that the next one's differ between the runs.
    if (orders > 1000) { Runnable early = () -> {}; early.run(); }
    for (long id = 0; id < orders; id++) shop.recentOrders.put(id + 1000, new Order());
    for (int i = 0; i < 5000; i++) { int n = i; shop.listeners.add(() -> System.out.println(n)); }
    for (int i = 0; i < 200; i++) shop.customers.add(new Customer(orders / 10));
    // A running method that refers to the map leaves it with no dominator but the roots.
    Object local = Boolean.getBoolean("local") ? shop.recentOrders : null;
    shop = null;
    Dump.now();
    System.out.println(local);
  }
}
class Order { byte[] receipt = new byte[1000]; }
class Customer { long[] visits; Customer(int count) { visits = new long[count]; } }
class Shop {
  static final Shop instance = new Shop();
  final Map<Long, Order> recentOrders = new HashMap<>();
  final List<Runnable> listeners = new ArrayList<>();
  final List<Customer> customers = new ArrayList<>();
}`;
const shop = (orders, local = false) => javaDump(SHOP, { flags: [`-Dorders=${orders}`, `-Dlocal=${local}`] });
const profileOf = async (dump) => answer(await openHeap(dump), 'growthProfile', {});
/** An order, its receipt, its key and its node. */
const ORDER = 16 + 1016 + 24 + 32;

describe.skipIf(!hasJdk)('between real JVM dumps', () => {
  test.each([false, true])(
    'growth goes to the field that is at fault (a local refers to it: %s)',
    async (local) => {
      const { summary, owners, rows } = compareProfiles([
        await profileOf(await shop(1000)),
        await profileOf(await shop(11_000, local)),
      ]);
      expect(summary).toMatch(/^Shop.recentOrders grew 10.9 MB \(\+40,000 objects\)\./);
      expect(owners.filter(({ bytesDelta }) => Math.abs(bytesDelta) > 50_000)).toMatchObject([
        { path: 'Shop.instance → Shop.recentOrders', bytesDelta: 10_000 * ORDER + 4 * (16_384 - 2048) },
        // There are no more customers than before, so this is not the list's doing.
        {
          path: 'Shop.instance → Shop.customers → Customer.visits',
          bytesDelta: 200 * 1000 * 8,
          objectsDelta: 0,
        },
      ]);
      expect(rows.find(({ className }) => className === 'Order')).toMatchObject({
        objectsDelta: 10_000,
        bytesDelta: 160_000,
      });
      expect(
        rows.filter(
          ({ className, objectsDelta }) => className.includes('Lambda') && Math.abs(objectsDelta) > 5,
        ),
      ).toEqual([]);
    },
  );

  test('the owners add up to the heap, and three dumps give a trend', async () => {
    const heap = await openHeap(await shop(1000));
    const first = await answer(heap, 'growthProfile', {});
    expect(first.owners).toMatchObject((await answer(heap, 'overview', {})).reachable);
    const { owners } = compareProfiles([
      first,
      await profileOf(await shop(11_000, true)),
      await profileOf(await shop(11_000)),
    ]);
    expect(owners[0].bytesByDump.map((bytes) => Math.round(bytes / 1e6))).toEqual([1, 12, 12]);
    expect(compareProfiles([first, first])).toMatchObject({
      owners: [],
      rows: [],
      summary: expect.stringContaining('No owner changed'),
    });
  });

  test('the tool tells two dumps of one name apart', async () => {
    const { open, agent } = startTools();
    const [before, after] = [
      await open('heap.hprof', readFileSync(await shop(1000))),
      await open('heap.hprof', readFileSync(await shop(11_000))),
    ];
    const { call, refusal } = agent({ visibility: 'none' });
    const heapDump = after.name.value;
    expect((await call('compare_dumps', { heapDump, baseline: before.name.value })).owners[0].path).toMatch(
      /Shop.recentOrders$/,
    );
    expect(await refusal('compare_dumps', { heapDump, baseline: 'heap.hprof' })).toMatch(
      /Set baseline to one of: heap.hprof~/,
    );
    expect(await refusal('compare_dumps', { heapDump, baseline: heapDump })).toMatch(/is heapDump itself/);
  });
});

function listOf(length: number, takenAt: number) {
  const dump = new HprofBuilder({ takenAt });
  let head = null;
  for (let n = 0; n < length; n++)
    head = dump.instance('app.Node', { next: head, data: dump.primitives('byte', 100) });
  dump.class('app.Main', { statics: { head } });
  return dump;
}

test('a linked list is one owner, and a baseline that is the later dump is pointed out', async () => {
  const [early, late] = [await profileOf(listOf(100, 1e12)), await profileOf(listOf(3000, 2e12))];
  expect(compareProfiles([early, late])).toMatchObject({
    warnings: [],
    owners: [{ path: 'Main.head → Node.next', objectsDelta: 5800 }],
  });
  expect(compareProfiles([late, early])).toMatchObject({
    warnings: [expect.stringMatching(/^The baseline is the later dump/)],
    summary: expect.stringMatching(/^Node.next shrank/),
  });
});

test.each([
  ['a.B$$Lambda$14+0x0000000800c01000', 'a.B$$Lambda'],
  ['a.B$$Lambda+0x00007f0a4c086000[]', 'a.B$$Lambda[]'],
  ['a.B$$Lambda$3/1831932724', 'a.B$$Lambda'],
  ['jdk.proxy2.$Proxy17', 'jdk.proxy.$Proxy'],
  ['a.B$$EnhancerBySpringCGLIB$$5f2a1c', 'a.B$$EnhancerBySpringCGLIB$$'],
  ['a.Base64$1', 'a.Base64$1'],
])('%s is compared as %s', (name, stable) => expect(stableName(name)).toBe(stable));

test('dumps of two programs are compared under a warning', async () => {
  const holding = (...classNames) => {
    const dump = new HprofBuilder({ takenAt: 1 });
    for (const name of classNames) dump.root(dump.instance(name, { label: 'text' }));
    return profileOf(dump);
  };
  const early = await holding('shop.Shop');
  const warningsFor = async (later) => compareProfiles([early, await later]).warnings.join();
  expect(await warningsFor(holding('shop.Shop', 'shop.Order', 'shop.Line'))).toBe('');
  expect(await warningsFor(holding('bank.Bank'))).toContain('different programs');
});
