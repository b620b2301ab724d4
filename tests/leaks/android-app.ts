import { HprofBuilder } from '../support/hprof-builder';

/** A modern Android process, with the framework classes that inspectors read. */
export function androidApp({ api = 34, maker = 'Google' } = {}) {
  const dump = new HprofBuilder({ runtime: 'android' });
  const objects = (...names: string[]) => Object.fromEntries(names.map((name) => [name, 'object' as const]));
  dump.class('android.os.Build', { statics: { MANUFACTURER: maker, ID: 'UQ1A', MODEL: 'Pixel 8' } });
  dump.class('android.os.Build$VERSION', { statics: { SDK_INT: api, RELEASE: '14' } });
  dump.class('java.lang.Enum', { fields: objects('name') });
  dump.class('android.content.ContextWrapper', {
    extends: 'android.content.Context',
    fields: objects('mBase'),
  });
  for (const name of ['Application', 'Service'])
    dump.class(`android.app.${name}`, { extends: 'android.content.ContextWrapper' });
  dump.class('android.app.Activity', {
    extends: 'android.content.ContextWrapper',
    fields: { mDestroyed: 'boolean', mDecor: 'object' },
  });
  dump.class('android.view.View', {
    fields: { ...objects('mContext', 'mParent', 'mAttachInfo'), mWindowAttachCount: 'int' },
  });
  dump.class('android.view.ViewGroup', { extends: 'android.view.View', fields: objects('mChildren') });

  const subclass = (name: string, parent: string, values = {}) =>
    dump.instance(dump.class(name, { extends: parent }), values);
  const application = dump.root(
    subclass('com.example.leakcanary.ExampleApplication', 'android.app.Application'),
  );
  const appInfo = dump.instance('android.content.pm.ApplicationInfo', {
    packageName: 'com.example',
    longVersionCode: 412n,
    targetSdkVersion: 34,
  });
  const activityThread = dump.instance('android.app.ActivityThread', {
    mBoundApplication: dump.instance('android.app.ActivityThread$AppBindData', { appInfo }),
  });
  dump.class('android.app.ActivityThread', { statics: { sCurrentActivityThread: activityThread } });

  return {
    dump,
    application,
    activityThread,
    subclass,
    activity: (mDestroyed = true, values = {}) =>
      subclass('com.example.MainActivity', 'android.app.Activity', {
        mDestroyed,
        state: dump.primitives('byte', 20_000),
        ...values,
      }),
    constant: (name: string) => subclass('com.example.State', 'java.lang.Enum', { name }),
    /** In static fields of a class. */
    keep: (statics, className = 'com.example.Leaky') => dump.class(className, { statics }),
    watch(referent, retainedUptimeMillis = 9000n) {
      const type = dump.class('leakcanary.KeyedWeakReference', {
        extends: 'java.lang.ref.WeakReference',
        statics: { heapDumpUptimeMillis: 10_000n },
      });
      const values = { key: 'k-1', description: 'It received onDestroy()', watchUptimeMillis: 4000n };
      return dump.root(dump.instance(type, { referent, retainedUptimeMillis, ...values }));
    },
  };
}

/** Heaps with a known answer: the faulty reference, once `owner` is recorded EXPECTED. */
export const SCENARIOS = {
  'two-apart'() {
    const { dump, application, activity } = androidApp();
    const stuck = activity();
    const owner = dump.instance('com.example.Holder', { activity: stuck });
    application.set({ holder: owner });
    return { dump, stuck, owner, key: 'Holder.activity' };
  },
  'cache-never-evicts'() {
    const { dump, activity, watch, keep } = androidApp();
    const stuck = activity();
    watch(stuck);
    const owner = dump.instance('com.example.CacheEntry', { activity: stuck });
    const cache = dump.instance('com.example.MemoryCache', { entries: dump.array([null, owner]) });
    keep({ INSTANCE: dump.instance('com.example.ImageLoader', { cache }) }, 'com.example.ImageLoader');
    return { dump, stuck, owner, key: 'CacheEntry.activity' };
  },
  asynctask() {
    const { dump, activity, keep, subclass } = androidApp();
    const stuck = activity();
    const owner = subclass('com.example.MainActivity$2', 'android.os.AsyncTask', { this$0: stuck });
    const future = dump.instance('android.os.AsyncTask$4', { this$0: owner });
    const mActive = dump.instance('android.os.AsyncTask$SerialExecutor$1', { val$r: future });
    keep(
      { SERIAL_EXECUTOR: dump.instance('android.os.AsyncTask$SerialExecutor', { mActive }) },
      'android.os.AsyncTask',
    );
    return { dump, stuck, owner, key: 'MainActivity$2.this$0' };
  },
};
