import { type BuilderOptions, HprofBuilder } from '../support/hprof-builder';

/** A few kilobytes with one of most things that an analysis reads: collections, references, threads, a leak. */
function smallHeap(options: BuilderOptions) {
  const dump = new HprofBuilder(options);
  const loader = dump.loader('org.apache.catalina.loader.WebappClassLoader', { started: false });
  const type = dump.class('app.Session', { loader });
  const [ada, zoe] = ['ada', 'zoë顧'].map((user) =>
    dump.instance(type, { user, password: 'same', id: 2n ** 60n, buffer: dump.primitives('byte', 64) }),
  );
  const last = dump.instance('java.util.LinkedList$Node', { item: zoe, next: null });
  const first = dump.instance('java.util.LinkedList$Node', { item: ada, next: last });
  const entry = (key, left) =>
    dump.instance('java.util.TreeMap$Entry', { key, value: ada, left, right: null });
  const bucket = dump.instance('java.util.concurrent.ConcurrentHashMap$Node', {
    hash: 1,
    key: 'k',
    val: zoe,
    next: null,
  });
  const local = dump.class('java.lang.ThreadLocal$ThreadLocalMap$Entry', {
    extends: 'java.lang.ref.WeakReference',
  });
  dump.class('app.Main', {
    statics: {
      list: dump.arrayList([ada, zoe], 10),
      set: dump.instance('java.util.HashSet', { map: dump.hashMap({ a: ada, b: zoe, token: 'x' }, 2) }),
      queue: dump.instance('java.util.LinkedList', { first, last, size: 2 }),
      ring: dump.instance('java.util.ArrayDeque', {
        elements: dump.array([ada, null, zoe]),
        head: 2,
        tail: 1,
      }),
      tree: dump.instance('java.util.TreeMap', { root: entry('b', entry('a', null)), size: 2 }),
      shared: dump.instance('java.util.concurrent.ConcurrentHashMap', {
        table: dump.array([bucket]),
        baseCount: 1n,
      }),
      text: dump.instance('java.lang.StringBuilder', {
        value: dump.primitives('char', [104, 105]),
        count: 2,
      }),
      offHeap: dump.instance('java.nio.DirectByteBuffer', { capacity: 4096, address: 8n, att: null }),
      boxed: dump.instance('java.lang.Integer', { value: 7 }),
      cache: dump.reference('soft', dump.reference('finalizer', dump.instance('app.Cached', { ada }))),
    },
  });
  const threadLocals = dump.instance('java.lang.ThreadLocal$ThreadLocalMap', {
    table: dump.array([
      dump.instance(local, { referent: dump.instance('java.lang.ThreadLocal'), value: ada }),
    ]),
    size: 1,
  });
  dump
    .thread('main', [
      'java.lang.OutOfMemoryError.<init>(Native Method)',
      { at: 'app.Main.run(Main.java:1)', locals: [zoe] },
    ])
    .set({ threadLocals });
  dump.instance('app.Garbage', { ada });
  if (dump.dialect.android) addAndroid(dump);
  return dump.bytes();
}

function addAndroid(dump: HprofBuilder) {
  dump.inHeap('zygote', () => dump.class('android.os.Build$VERSION', { statics: { SDK_INT: 25 } }));
  const mBuffer = dump.primitives('byte', 16);
  const picture = dump.instance('android.graphics.Bitmap', {
    mWidth: 2,
    mHeight: 2,
    mBuffer,
    mNativePtr: 1n,
  });
  const activity = dump.instance('android.app.Activity', { mDestroyed: true, picture });
  const view = dump.instance('android.view.View', { mContext: activity, mParent: null, mAttachInfo: null });
  const context = dump.instance('android.content.ContextWrapper', { mBase: activity });
  const watcher = dump.class('leakcanary.KeyedWeakReference', { extends: 'java.lang.ref.WeakReference' });
  const watched = dump.instance(watcher, { referent: view, key: 'k', retainedUptimeMillis: 9n });
  dump.class('app.Leaky', { statics: { view, context, watched } });
}

export const SMALL_HEAPS = [
  smallHeap({ runtime: 'jdk6', idSize: 4 }),
  smallHeap({ runtime: 'jdk17', segmentBytes: 1000 }),
  smallHeap({ runtime: 'jdk21', segmentBytes: 300, shuffle: 1 }),
  smallHeap({ runtime: 'android', segmentBytes: 500 }),
  smallHeap({ runtime: 'jdk8', segmentBytes: 4000 }),
];
