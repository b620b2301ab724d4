import { HprofBuilder } from '../../tests/support/hprof-builder';
import type { Scenario } from './scenario';

const TOMCAT_LOADER = 'org.apache.catalina.loader.WebappClassLoaderBase';
const times = <Item>(count: number, make: (index: number) => Item) =>
  Array.from({ length: count }, (_, index) => make(index));

function server() {
  const dump = new HprofBuilder();
  dump.class('java.lang.Enum', { fields: { name: 'object' } });
  const states = dump.class('org.apache.catalina.LifecycleState', { extends: 'java.lang.Enum' });
  dump.thread('main', ['org.apache.catalina.core.StandardServer.await(StandardServer.java:538)']);
  const webApp = (name: string) => dump.loader(TOMCAT_LOADER, { state: dump.instance(states, { name }) });
  return { dump, webApp, running: dump.root(webApp('STARTED')) };
}

export const SERVER_SCENARIOS: Record<string, Scenario> = {
  // A library that the whole server shares keeps one object of the web app that was redeployed.
  'redeployed-web-app': {
    key: 'FileAppender.layout',
    solution: { 'org.logs.FileAppender': 'EXPECTED', 'com.shop.OrderLayout': 'STUCK' },
    mistake: { 'org.logs.LogManager': 'EXPECTED', 'org.logs.FileAppender': 'STUCK' },
    build() {
      const { dump, webApp, running } = server();
      const stopped = webApp('DESTROYED');
      for (const loader of [stopped, running]) {
        dump.class('com.shop.Catalogue', { loader, statics: { PRICES: dump.primitives('long', 50_000) } });
      }
      const layout = dump.instance(dump.class('com.shop.OrderLayout', { loader: stopped }));
      const appender = dump.instance('org.logs.FileAppender', { file: 'server.log', open: true, layout });
      dump.class('org.logs.LogManager', {
        statics: { ROOT: dump.instance('org.logs.LogManager', { appender }) },
      });
      return dump;
    },
  },

  // The trail is bounded and meant to stay. Its entries need not keep the sessions.
  'closed-sessions': {
    key: 'AuditEntry.session',
    solution: { 'com.shop.AuditEntry': 'EXPECTED' },
    mistake: { 'com.shop.AuditService': 'EXPECTED', 'com.shop.AuditTrail': 'STUCK' },
    build() {
      const { dump, running: loader } = server();
      const make = (name: string, values: Parameters<typeof dump.instance>[1]) =>
        dump.instance(dump.class(`com.shop.${name}`, { loader }), values);
      const entries = times(40, (order) => {
        const persistenceContext = dump.primitives('byte', 30_000);
        const session = dump.instance('org.hibernate.internal.SessionImpl', {
          closed: true,
          persistenceContext,
        });
        return make('AuditEntry', { action: `order ${order} placed`, session });
      });
      const trail = make('AuditTrail', { capacity: 40, lastShownInAdminPage: dump.array(entries) });
      dump.class('com.shop.AuditService', { loader, statics: { INSTANCE: make('AuditService', { trail }) } });
      return dump;
    },
  },

  // The loader and its classes hold everything, which is true and no answer.
  'what-is-big': {
    solution: 'com.shop.ImageCache',
    mistake: TOMCAT_LOADER,
    build() {
      const { dump, running: loader } = server();
      const type = (name: string) => dump.class(`com.shop.${name}`, { loader });
      const thumbnails = times(48, (product): [string, ReturnType<typeof dump.instance>] => [
        `/products/${product}.png`,
        dump.instance(type('Thumbnail'), { pixels: dump.primitives('int', 16_384), hits: 100 + product }),
      ]);
      const images = dump.hashMap(thumbnails, 64);
      const cache = dump.instance(type('ImageCache'), { images, maxEntries: 48 });
      const templates = dump.primitives('char', 150_000);
      type('Services').set({ INSTANCE: dump.instance(type('Services'), { cache, templates }) });
      for (const name of ['Prices', 'Routes', 'Messages'])
        type(name).set({ TABLE: dump.primitives('long', 30_000) });
      return { dump, answers: [cache, images] };
    },
  },
};
