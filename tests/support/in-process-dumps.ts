// The real `Dumps` and `DumpSession` over Comlink, with each "worker" on this thread and a folder for a cache.
import { expose } from 'comlink';
import { onTestFinished } from 'vitest';
import { Inflater } from '../../src/bytes/archives/inflater';
import { openNodeFile } from '../../src/bytes/sources/node-source';
import { DumpSession } from '../../src/session/dump-session';
import { FolderCache } from '../../src/storage/node/folder-cache';
import { Dumps } from '../../src/tools/dumps/dumps';
import { temporaryFolder } from './files';
import { coreModule } from './open-dump';
import { compileSqlEngine, loadDuckDb } from './sql-engine';

/** What outlives a visit. Give it to a second `inProcessDumps` to come back later. */
export function newProfile() {
  const recent = new Map();
  return {
    cache: new FolderCache(temporaryFolder(), 1 << 30),
    recent: {
      list: async () => [...recent.values()],
      put: async (dump) => void recent.set(dump.fingerprint, dump),
      remove: async (fingerprint) => void recent.delete(fingerprint),
    },
  };
}

function asWorker(makeSession) {
  const { port1, port2 } = new MessageChannel();
  void makeSession().then((session) => expose(session, port2));
  const ended = new Promise((resolve) => port1.addEventListener('close', () => resolve('')));
  return { endpoint: port1, ended, terminate: () => port1.close() };
}

/** Call inside a test. Open a path with `dumps.openFiles([{ file: path }])`; add `handle: path` to have it found later. */
export function inProcessDumps({ cache, recent } = newProfile(), { permitted = true } = {}) {
  const startInflaters = () => ({ inflaters: [new Inflater(), new Inflater()], stop() {} });
  const platform = { cache, openFile: openNodeFile, startLanes: () => [], startInflaters };
  const dumps = new Dumps({
    cache,
    recent,
    openFile: openNodeFile,
    findFile: async (path, mayAsk) => (permitted || mayAsk ? path : undefined),
    compileCore: async () => coreModule,
    compileSqlEngine,
    startWorker: () => asWorker(async () => new DumpSession(platform)),
    startSqlWorker: () =>
      asWorker(async () => {
        const { SqlSession } = await import('../../src/session/sql-session');
        return new SqlSession(platform, loadDuckDb());
      }),
  });
  onTestFinished(() => dumps.stop());
  return dumps;
}
