import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { androidApp } from './android-app';
import { investigate } from './investigate';

const sha1 = (text: string) => createHash('sha1').update(text).digest('hex');

test("the fingerprint and the trace are LeakCanary's", async () => {
  const { dump, application, activity, keep, watch, subclass } = androidApp();
  dump.roots.length = 0;
  keep({ sContext: application }, 'android.provider.FontsContract');
  const view = subclass('android.widget.TextView', 'android.view.View', { mContext: activity() });
  application.set({ leakedViews: dump.arrayList([view]) });
  const watched = dump.instance('Leaking');
  keep({ leak: watched }, 'GcRoot');
  watch(watched);

  const [first, second, ...others] = await (await investigate(dump)).leaks({ traces: true });
  expect(others).toEqual([]);
  expect(second.fingerprint).toBe('a49095c3373b957532aff14eb32987bb75ffe9d5');
  expect(second.trace).toContain('watchDurationMillis = 6000\n\u200b     retainedDurationMillis = 1000');
  expect(first.trace.split('\n')).toEqual([
    `${first.retainedBytes} bytes retained by leaking objects`,
    'Leak fingerprint: 63f8e699b71efe361be3e4edf804ad0ff76866a1',
    '┬───',
    '│ GC Root: System class',
    '│',
    '├─ android.provider.FontsContract class',
    '│    Leaking: NO (A class stays as long as its loader)',
    '│    ↓ static FontsContract.sContext',
    '├─ com.example.leakcanary.ExampleApplication instance',
    '│    Leaking: NO (It lives as long as the process)',
    '│    ↓ ExampleApplication.leakedViews',
    '│                         ~~~~~~~~~~~',
    '├─ java.util.ArrayList instance',
    '│    Leaking: UNKNOWN',
    '│    ↓ ArrayList[0]',
    '│               ~~~',
    '╰→ android.widget.TextView instance',
    '\u200b     Leaking: YES (View has a destroyed Activity as its context)',
    '\u200b     Retaining 20.1 kB in 3 objects',
    '\u200b     View#mWindowAttachCount = 0',
    '\u200b     View#mAttachInfo is null',
    '\u200b     mContext is MainActivity, destroyed',
  ]);
});

test("LeakCanary's search counts a collection as one step, and breaks ties by name", async () => {
  const { dump, activity, keep } = androidApp();
  const [inMap, tied, queued] = [activity(), activity(), activity()];
  keep({
    owner: dump.instance('app.Owner', {
      far: dump.instance('app.A', { b: dump.instance('app.B', { inMap }) }),
      map: dump.hashMap(
        [
          ['x', null],
          ['y', inMap],
          ['z', null],
        ],
        1,
      ),
      zebra: dump.instance('app.Z', { tied }),
      apple: dump.instance('app.Y', { tied }),
      queue: dump.instance('android.os.MessageQueue', {
        mQuitting: false,
        mMessages: dump.instance('android.os.Message', {
          obj: null,
          next: dump.instance('android.os.Message', { obj: queued, next: null }),
        }),
      }),
    }),
  });
  const leaks = await (await investigate(dump)).leaks();
  const fingerprintOf = ({ hex }) => leaks.find(({ objects }) => objects[0].address === hex).fingerprint;
  expect(fingerprintOf(inMap)).toBe(sha1('com.example.Leakyownerapp.Ownermapjava.util.HashMap[x]'));
  expect(fingerprintOf(tied)).toBe(sha1('com.example.Leakyownerapp.Ownerappleapp.Ytied'));
  expect(fingerprintOf(queued)).toBe(sha1('android.os.MessageQueue[x]android.os.Messageobj'));
});

test('leaks are grouped, in sections, without what another leak holds', async () => {
  const { dump, activity, keep, watch } = androidApp();
  keep({ all: dump.arrayList([activity(), activity(true, { previous: activity() }), activity(false)]) });
  keep({ soft: dump.reference('soft', activity()), weak: dump.reference('weak', activity()) }, 'app.Weakly');
  dump.root(dump.instance('android.view.inputmethod.InputMethodManager', { mNextServedView: activity() }));
  activity();
  watch(dump.root(dump.instance('app.NotYetRetained')), -1n);
  const { leaks, sections } = await (await investigate(dump)).call('list_leaks');
  const pattern = 'instance field android.view.inputmethod.InputMethodManager#mNextServedView';
  expect(
    leaks.map(({ section, name, objectCount, isOnTheWayOut }) => [section, name, objectCount, isOnTheWayOut]),
  ).toEqual([
    ['APPLICATION', 'Leaky.all → ArrayList[x]', 2, false],
    ['LIBRARY', pattern, 1, false],
    ['SOFT', 'Reference.referent', 1, true],
    ['WEAK', 'Reference.referent', 1, true],
    ['UNREACHABLE', 'com.example.MainActivity', 1, true],
  ]);
  expect(leaks.slice(1).map(({ fingerprint }) => fingerprint)).toEqual(
    [pattern, 'Reference.referent SOFT', 'Reference.referent WEAK', 'com.example.MainActivity'].map(sha1),
  );
  expect(sections.PHANTOM).toBe(0);
});

test.each([
  [30, 'samsung', 'LIBRARY'],
  [32, 'samsung', 'APPLICATION'],
  [30, 'Google', 'APPLICATION'],
])('a library pattern goes by version and maker: API %i, %s', async (api, maker, section) => {
  const { dump, activity, keep } = androidApp({ api, maker });
  keep({ mLastHoveredView: activity() }, 'android.widget.TextView');
  expect(await (await investigate(dump)).leaks()).toMatchObject([{ section }]);
});

test('what is held weakly cannot be concluded on, unless an animator keeps reading it', async () => {
  const { dump, activity, keep, watch } = androidApp();
  const [animated, forgotten] = [activity(), activity()];
  watch(animated);
  const weak = dump.reference('weak', forgotten);
  keep({
    weak,
    spinner: dump.instance('android.animation.ObjectAnimator', { mTarget: dump.reference('weak', animated) }),
  });
  const agent = await investigate(dump);
  expect(await agent.leaks()).toMatchObject([
    {
      section: 'APPLICATION',
      fingerprint: sha1('com.example.Leakyspinnerandroid.animation.ObjectAnimatormTarget'),
    },
    { section: 'WEAK' },
  ]);
  expect((await agent.references(animated))[0]).toBe('Leaky.spinner');
  await agent.judge(weak, 'EXPECTED');
  expect(await agent.notConcluded(forgotten)).toContain('held only through a weak reference');
});

test('a candidate that is recorded EXPECTED leaves the list', async () => {
  const { dump, activity, keep } = androidApp();
  const kept = activity();
  keep({ kept });
  const agent = await investigate(dump);
  await agent.judge(kept, 'EXPECTED');
  expect(await agent.leaks()).toEqual([]);
  expect((await agent.describe(kept)).verdictReason).toBe(
    'a test. Conflicts with Activity#mDestroyed is true',
  );
});

test('an obfuscated dump says which inspectors could not run', async () => {
  const { dump, keep } = androidApp();
  expect((await (await investigate(dump)).call('list_leaks')).notRun).toBeUndefined();
  keep({
    a: dump.instance('androidx.fragment.app.Fragment', { a: null, b: true }),
    b: dump.instance('o.a'),
    c: dump.instance('o.b1'),
  });
  const { leaks, notRun } = await (await investigate(dump)).call('list_leaks');
  expect(leaks).toEqual([]);
  expect(notRun).toMatch(
    /mapping\.txt.*renamed or absent: androidx\.fragment\.app\.Fragment\..*androidx\.lifecycle\.ViewModel/,
  );
});
