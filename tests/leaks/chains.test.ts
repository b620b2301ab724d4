import { expect, test } from 'vitest';
import { answer } from '../../src/analyses/questions';
import { withoutFile } from '../support/asking';
import { HprofBuilder } from '../support/hprof-builder';
import { openHeap } from '../support/open-dump';
import { androidApp } from './android-app';
import { investigate } from './investigate';

/** A plain way to the target that is longer than any other in these tests. */
function longWayTo({ dump, keep }, target) {
  const first = [1, 2, 3, 4, 5, 6].reduce(
    (next, n) => dump.instance(`com.example.Step${n}`, { next }),
    target,
  );
  keep({ first }, 'com.example.Long');
}

test.each([
  ['a leak candidate', (app, target) => app.keep({ dead: app.activity(true, { target }) })],
  [
    'a cache',
    ({ dump, keep }, target) =>
      keep({ cache: dump.instance('android.util.LruCache', { map: dump.hashMap({ a: target }) }) }),
  ],
  [
    'a library leak',
    ({ dump }, target) =>
      dump.root(dump.instance('android.view.inputmethod.InputMethodManager', { mNextServedView: target })),
  ],
  [
    'a native library leak',
    ({ dump }, target) => dump.root(dump.instance('android.widget.Toast$TN', { mNextView: target })),
  ],
])('a longer chain is better than one through %s', async (_, holdBadly) => {
  const app = androidApp();
  const target = app.dump.instance('com.example.Target');
  holdBadly(app, target);
  longWayTo(app, target);
  const agent = await investigate(app.dump);
  expect((await agent.references(target))[0]).toBe('Long.first');
  expect((await agent.call('ways_held', { object: target.hex })).paths).toHaveLength(2);
});

test('a chain through a candidate is better than one through a local variable', async () => {
  const { dump, keep, activity } = androidApp();
  const target = dump.instance('com.example.Target');
  keep({ dead: activity(true, { target }) });
  dump.thread('worker', [{ at: 'com.example.Work.run(Work.java:1)', locals: [target] }]);
  expect(await (await investigate(dump)).references(target)).toEqual(['Leaky.dead', 'MainActivity.target']);
});

test('a live view is explained by its owners, and a stuck one by whatever holds it', async () => {
  for (const destroyed of [false, true]) {
    const { dump, keep, activity } = androidApp();
    const mContext = activity(destroyed);
    const button = dump.instance('android.view.View', { mContext });
    const mDecor = dump.instance('android.view.ViewGroup', { mContext, mChildren: dump.array([button]) });
    mContext.set({ mDecor });
    keep({
      button,
      record: dump.instance('android.app.ActivityThread$ActivityClientRecord', { activity: mContext }),
    });
    expect((await (await investigate(dump)).references(button)).at(-1)).toBe(
      destroyed ? 'Leaky.button' : 'Object[0]',
    );
  }
});

test('recording STUCK reroutes a chain, and clearing it restores the first', async () => {
  const app = androidApp();
  const target = app.dump.instance('com.example.Target');
  const near = app.dump.instance('com.example.Near', { target });
  app.keep({ near });
  longWayTo(app, target);
  const agent = await investigate(app.dump);
  const starts = [(await agent.references(target))[0]];
  await agent.judge(near, 'STUCK');
  starts.push((await agent.references(target))[0]);
  await agent.call('clear_verdict', { object: near.hex });
  expect([...starts, (await agent.references(target))[0]]).toEqual([
    'Leaky.near',
    'Long.first',
    'Leaky.near',
  ]);
});

test('ways_held separates the routes below a dominator, stops at six, and can start anywhere', async () => {
  const dump = new HprofBuilder();
  const [few, many] = [dump.instance('app.Few'), dump.instance('app.Many')];
  const left = dump.instance('app.Left', { few });
  const shop = dump.instance('app.Shop', {
    left,
    right: dump.instance('app.Right', { few }),
    weak: dump.reference('weak', few),
    holders: dump.array(Array.from({ length: 9 }, () => dump.instance('app.Holder', { many }))),
  });
  dump.class('app.Main', { statics: { shop } });
  const { call } = await investigate(dump);
  const routes = async (args) =>
    (await call('ways_held', args)).paths.map(({ steps }) =>
      steps
        .slice(1)
        .map((step) => step.reference)
        .join(' '),
    );
  expect((await routes({ object: few.hex })).sort()).toEqual([
    'Main.shop Shop.left Left.few',
    'Main.shop Shop.right Right.few',
  ]);
  expect(await routes({ object: few.hex, from: left.hex })).toEqual(['Left.few']);
  expect(await routes({ object: many.hex, from: left.hex })).toEqual([]);
  expect(await call('ways_held', { object: many.hex })).toMatchObject({
    hasMore: true,
    paths: { length: 6 },
  });
});

test('without the file, a chain keeps its recorded verdicts and says what it lacks', async () => {
  const { dump, keep, activity } = androidApp();
  const stuck = activity();
  keep({ stuck });
  const heap = withoutFile(await openHeap(dump));
  const unread = await answer(heap, 'judgedChain', { object: stuck.hex });
  expect([unread.steps[1].verdict, unread.note]).toEqual([
    'UNKNOWN',
    expect.stringContaining('file is not open'),
  ]);
  const verdicts = [{ address: stuck.hex, verdict: 'STUCK' as const, reason: 'destroyed' }];
  expect((await answer(heap, 'judgedChain', { object: stuck.hex, verdicts })).faultyReference).toBe(
    'Leaky.stuck',
  );
  await expect(answer(heap, 'leaks', {})).rejects.toMatchObject({ name: 'FileNeeded' });
});
