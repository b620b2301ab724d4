import { expect, test } from 'vitest';
import { HprofBuilder } from '../support/hprof-builder';
import { androidApp } from './android-app';
import { investigate } from './investigate';

/** `LEAK` is STUCK and listed too. */
type Row = [
  object: { hex: string; type: { name: string } },
  outcome: 'LEAK' | 'STUCK' | 'EXPECTED' | 'UNKNOWN',
];

async function check(dump: HprofBuilder, rows: Row[]) {
  dump.class('app.All', {
    statics: Object.fromEntries(rows.map(([object], at) => [`row${at}`, object])) as never,
  });
  const agent = await investigate(dump);
  const listed = (await agent.leaks()).flatMap(({ objects }) => objects.map(({ address }) => address));
  const outcomes = [];
  for (const [object] of rows)
    outcomes.push(listed.includes(object.hex) ? 'LEAK' : (await agent.describe(object)).verdict);
  const named = (outcome: string, at: number) => `${at} ${rows[at][0].type.name} ${outcome}`;
  expect(outcomes.map(named)).toEqual(rows.map(([, outcome]) => outcome).map(named));
}

test("Android's framework", async () => {
  const { dump, application, activityThread, activity, subclass } = androidApp();
  const of = dump.instance.bind(dump);
  const [dead, live, any] = [activity(), activity(false), of('app.Any')];
  const [running, stopped] = [0, 1].map(() => subclass('app.Sync', 'android.app.Service'));
  activityThread.set({
    mServices: of('android.util.ArrayMap', { mArray: dump.array([any, running]), mSize: 1, mHashes: null }),
  });
  const view = (values) => of('android.view.View', { mContext: live, mWindowAttachCount: 1, ...values });
  const toast = (mWM, mView) =>
    of('android.widget.Toast', { mTN: of('android.widget.Toast$TN', { mWM, mView }) });
  const wrapper = (mBase) => of('android.content.ContextWrapper', { mBase });
  await check(dump, [
    [dead, 'LEAK'],
    [live, 'EXPECTED'],
    [stopped, 'LEAK'],
    [running, 'EXPECTED'],
    [application, 'EXPECTED'],
    [activityThread, 'EXPECTED'],
    [dump.loader(), 'EXPECTED'],
    [of('android.app.Fragment', { mFragmentManager: null }), 'LEAK'],
    [of('android.app.Fragment', { mFragmentManager: any }), 'EXPECTED'],
    [view({ mContext: wrapper(dead) }), 'LEAK'],
    [view({ mContext: dead, mParent: view({}) }), 'STUCK'],
    [view({ mParent: any }), 'LEAK'],
    [view({ mParent: any, mAttachInfo: any }), 'EXPECTED'],
    [view({ mParent: any, mWindowAttachCount: 0 }), 'UNKNOWN'],
    [view({}), 'UNKNOWN'],
    [
      subclass('com.android.internal.policy.DecorView', 'android.view.View', { mWindowAttachCount: 1 }),
      'LEAK',
    ],
    [of('android.widget.Editor', { mTextView: view({ mContext: dead }) }), 'LEAK'],
    [of('android.view.ViewRootImpl', { mView: null, mContext: live }), 'LEAK'],
    [of('android.view.ViewRootImpl', { mView: any, mContext: dead }), 'LEAK'],
    [of('android.view.ViewRootImpl', { mView: any, mContext: live }), 'UNKNOWN'],
    [of('android.view.Window', { mDestroyed: true }), 'LEAK'],
    [of('android.view.Window', { mDestroyed: false }), 'UNKNOWN'],
    [wrapper(wrapper(dead)), 'LEAK'],
    [wrapper(live), 'UNKNOWN'],
    [
      subclass('com.android.internal.policy.DecorContext', 'android.content.ContextWrapper', {
        mBase: application,
        mPhoneWindow: of('android.view.Window', { mContext: dead }),
      }),
      'LEAK',
    ],
    [of('android.app.ContextImpl', { mOuterContext: dead }), 'LEAK'],
    [of('android.app.ContextImpl', { mOuterContext: application }), 'EXPECTED'],
    [of('android.os.MessageQueue', { mQuitting: true }), 'LEAK'],
    [of('android.os.MessageQueue', { mQuitting: false }), 'EXPECTED'],
    [toast(any, null), 'LEAK'],
    [toast(any, any), 'EXPECTED'],
    [toast(null, null), 'UNKNOWN'],
    [dump.thread('main'), 'EXPECTED'],
    [dump.thread('worker'), 'UNKNOWN'],
    // A reference to something that the dump leaves out is not a null.
    [of('android.app.Fragment', { mFragmentManager: of('app.Any').omit() }), 'UNKNOWN'],
  ]);
});

test('AndroidX and Compose', async () => {
  const { dump, constant } = androidApp();
  const of = dump.instance.bind(dump);
  const registry = (state) => of('androidx.lifecycle.LifecycleRegistry', { state: constant(state) });
  const fragment = (state, mCalled) =>
    of('androidx.fragment.app.Fragment', {
      mLifecycleRegistry: registry(state),
      mMaxState: null,
      mFragmentManager: null,
      mCalled,
    });
  const viewModel = (isCleared) =>
    of('androidx.lifecycle.ViewModel', {
      impl: of('androidx.lifecycle.viewmodel.internal.ViewModelImpl', { isCleared }),
    });
  const recomposer = (state) =>
    of('androidx.compose.runtime.Recomposer', {
      _state: of('kotlinx.coroutines.flow.StateFlowImpl', { _state: constant(state) }),
    });
  const composition = (state) => of('androidx.compose.runtime.CompositionImpl', { state });
  await check(dump, [
    [fragment('DESTROYED', true), 'LEAK'],
    [fragment('INITIALIZED', true), 'LEAK'],
    [fragment('INITIALIZED', false), 'EXPECTED'],
    [fragment('RESUMED', true), 'EXPECTED'],
    [registry('DESTROYED'), 'UNKNOWN'],
    [registry('STARTED'), 'EXPECTED'],
    [viewModel(true), 'LEAK'],
    [viewModel(false), 'UNKNOWN'],
    [recomposer('ShutDown'), 'STUCK'],
    [recomposer('Idle'), 'EXPECTED'],
    [recomposer('Inactive'), 'UNKNOWN'],
    [composition(3), 'LEAK'],
    [composition(0), 'EXPECTED'],
    [composition(1), 'UNKNOWN'],
    [of('mortar.MortarScope', { dead: true }), 'LEAK'],
  ]);
});

test('their older fields', async () => {
  const { dump } = androidApp();
  await check(dump, [
    [dump.instance('androidx.lifecycle.ViewModel', { mCleared: true }), 'LEAK'],
    [dump.instance('androidx.compose.runtime.CompositionImpl', { disposed: true }), 'LEAK'],
    [dump.instance('android.os.MessageQueue', { mQuiting: true }), 'LEAK'],
  ]);
});

test('server libraries', async () => {
  const dump = new HprofBuilder();
  const of = dump.instance.bind(dump);
  dump.class('java.lang.Enum', { fields: { name: 'object' } });
  const constant = (name) => of(dump.class('app.State', { extends: 'java.lang.Enum' }), { name });
  const flag = (value) => of('java.util.concurrent.atomic.AtomicBoolean', { value });
  const spring = (closed, active) =>
    of('org.springframework.context.support.AbstractApplicationContext', {
      closed: flag(closed),
      active: flag(active),
    });
  const jetty = (state) =>
    dump.loader('org.eclipse.jetty.ee10.webapp.WebAppClassLoader', {
      _context: of('app.Context', { _state: constant(state) }),
    });
  const [stopped, started, closed] = [jetty('STOPPED'), jetty('STARTED'), of('app.Proxy')];
  dump.class('com.zaxxer.hikari.pool.ProxyConnection$ClosedConnection', {
    statics: { CLOSED_CONNECTION: closed },
  });
  dump.root(stopped);
  await check(dump, [
    [stopped, 'LEAK'],
    [started, 'EXPECTED'],
    [of(dump.class('shop.Old', { loader: stopped })), 'STUCK'],
    [of(dump.class('shop.New', { loader: started })), 'UNKNOWN'],
    [
      dump.loader('org.eclipse.jetty.webapp.WebAppClassLoader', {
        _context: of('app.OldContext', { _state: 0 }),
      }),
      'LEAK',
    ],
    [of('org.eclipse.jetty.session.ManagedSession', { _state: constant('INVALID') }), 'LEAK'],
    [of('org.apache.catalina.session.StandardSession', { isValid: false }), 'LEAK'],
    [of('org.apache.catalina.session.StandardSession', { isValid: true }), 'UNKNOWN'],
    [spring(1, 0), 'LEAK'],
    [spring(0, 1), 'EXPECTED'],
    [spring(0, 0), 'UNKNOWN'],
    [of('com.zaxxer.hikari.pool.ProxyConnection', { delegate: closed }), 'LEAK'],
    [of('com.zaxxer.hikari.pool.ProxyConnection', { delegate: of('app.Real') }), 'UNKNOWN'],
    [
      of('org.postgresql.core.QueryExecutorBase', { closeAction: of('app.CloseAction', { pgStream: null }) }),
      'STUCK',
    ],
    [of('org.hibernate.internal.SessionImpl', { closed: true }), 'LEAK'],
  ]);
});

test("a JVM that has loaded Android's classes, as Robolectric does, is still a JVM", async () => {
  const dump = new HprofBuilder();
  const sandbox = dump.instance(dump.class('java.net.URLClassLoader', { extends: 'java.lang.ClassLoader' }), {
    ucp: dump.instance('jdk.internal.loader.URLClassPath', { closed: true }),
  });
  for (const name of ['dalvik.system.VMRuntime', 'android.os.Build']) dump.class(name, { loader: sandbox });
  await check(dump, [[sandbox, 'LEAK']]);
  const overview = await (await investigate(dump)).call('heap_overview', {});
  expect(overview.runtime.kind).toBe('jvm');
  expect(overview.byAndroidHeap).toBeUndefined();
});
