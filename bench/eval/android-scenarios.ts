import { androidApp, SCENARIOS } from '../../tests/leaks/android-app';
import type { LeakScenario, Verdicts } from './scenario';

/** One EXPECTED, on the object that has the faulty reference, solves these. */
function basic(name: keyof typeof SCENARIOS, mistake?: Verdicts): LeakScenario {
  const { key, owner } = SCENARIOS[name]();
  return { key, build: () => SCENARIOS[name]().dump, solution: { [owner.type.name]: 'EXPECTED' }, mistake };
}

export const ANDROID_SCENARIOS: Record<string, LeakScenario> = {
  'two-apart': basic('two-apart', { 'com.example.Holder': 'STUCK' }),
  'cache-never-evicts': basic('cache-never-evicts', {
    'com.example.ImageLoader': 'EXPECTED',
    'com.example.MemoryCache': 'STUCK',
  }),
  asynctask: basic('asynctask', {
    'android.os.AsyncTask$4': 'EXPECTED',
    'com.example.MainActivity$2': 'STUCK',
  }),

  // The names above the fault sound like a leak. The upload is running, so it belongs.
  decoy: {
    key: 'Upload.progressTarget',
    solution: { 'com.example.Upload': 'EXPECTED' },
    mistake: { 'com.example.RetainedWork': 'EXPECTED', 'com.example.Upload': 'STUCK' },
    build() {
      const { dump, activity, constant, keep } = androidApp();
      const progress = { state: constant('RUNNING'), bytesSent: 4_200_000, bytesTotal: 9_000_000 };
      const upload = dump.instance('com.example.Upload', { ...progress, progressTarget: activity() });
      dump.thread('upload-1', [{ at: 'com.example.Upload.run(Upload.java:58)', locals: [upload] }]);
      const work = dump.instance('com.example.RetainedWork', { neverReleased: upload });
      keep({ sLeakedAcrossRotation: work }, 'com.example.RetainedWork');
      return dump;
    },
  },

  // Either reference could be the one. The presenter is detached, and the screen on display has a new one.
  'two-candidates': {
    key: 'Navigator.previous',
    solution: { 'com.example.Navigator': 'EXPECTED', 'com.example.DetailPresenter': 'STUCK' },
    mistake: { 'com.example.DetailPresenter': 'EXPECTED' },
    build() {
      const { dump, application, activity, constant } = androidApp();
      const presenter = (destroyed: boolean) => {
        const view = activity(destroyed);
        const state = constant(destroyed ? 'DISPOSED' : 'ATTACHED');
        const made = dump.instance('com.example.DetailPresenter', { view, state });
        view.set({ presenter: made });
        return made;
      };
      const navigator = dump.instance('com.example.Navigator', {
        previous: presenter(true),
        current: presenter(false),
      });
      application.set({ navigator });
      return dump;
    },
  },

  // The three hold each other, so no one of them is above the others. The fault is the way into the ring.
  cycle: {
    key: 'MediaService.observer',
    solution: { 'com.example.MediaService': 'EXPECTED', 'com.example.PlayerBinding': 'STUCK' },
    mistake: { 'com.example.PlayerController': 'EXPECTED' },
    build() {
      const { dump, activity, keep } = androidApp();
      const screen = activity();
      const controller = dump.instance('com.example.PlayerController', { screen, released: true });
      const binding = dump.instance('com.example.PlayerBinding', { controller, unbound: true });
      screen.set({ binding });
      controller.set({ binding });
      const service = dump.instance('com.example.MediaService', { observer: binding, playing: true });
      keep({ INSTANCE: service }, 'com.example.MediaService');
      return dump;
    },
  },

  // The app's own view is on the chain, but it is Android that holds on.
  'library-leak': {
    key: 'InputMethodManager.mNextServedView',
    solution: { 'android.view.inputmethod.InputMethodManager': 'EXPECTED' },
    mistake: { 'android.view.inputmethod.InputMethodManager': 'STUCK' },
    build() {
      const { dump, activity, keep, subclass } = androidApp();
      const manager = 'android.view.inputmethod.InputMethodManager';
      const field = subclass('com.example.SearchField', 'android.view.View', {
        mContext: activity(),
        mWindowAttachCount: 1,
      });
      keep({ sInstance: dump.instance(manager, { mNextServedView: field }) }, manager);
      return dump;
    },
  },

  // Nothing in the heap says how long a Scope should live. Its source does.
  'source-reading': {
    key: 'Graph.scope',
    solution: { 'com.example.Graph': 'EXPECTED', 'com.example.Scope': 'STUCK' },
    mistake: { 'com.example.Scope': 'EXPECTED' },
    build() {
      const { dump, application, activity } = androidApp();
      const scope = dump.instance('com.example.Scope', { host: activity() });
      application.set({ graph: dump.instance('com.example.Graph', { scope }) });
      return dump;
    },
    source: {
      'src/com/example/ExampleApplication.java': `package com.example;

public class ExampleApplication extends android.app.Application {
  final Graph graph = new Graph();
}
`,
      'src/com/example/Graph.java': `package com.example;

final class Graph {
  private Scope scope;

  Scope enter(android.app.Activity host) {
    return scope = new Scope(host);
  }

  void leave() {
    scope = null;
  }
}
`,
      'src/com/example/Scope.java': `package com.example;

/** What one screen needs. It is made with its screen, and is of no use after it. */
final class Scope {
  final android.app.Activity host;

  Scope(android.app.Activity host) {
    this.host = host;
  }
}
`,
      'src/com/example/MainActivity.java': `package com.example;

public class MainActivity extends android.app.Activity {
  private final byte[] state = new byte[20_000];

  private Graph graph() {
    return ((ExampleApplication) getApplication()).graph;
  }

  @Override protected void onCreate(android.os.Bundle saved) {
    super.onCreate(saved);
    graph().enter(this);
  }

  @Override public void onBackPressed() {
    graph().leave();
    super.onBackPressed();
  }
}
`,
    },
  },
};
