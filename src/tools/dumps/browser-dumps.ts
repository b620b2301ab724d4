import sqlEngineUrl from '@duckdb/duckdb-wasm/dist/duckdb-eh.wasm?url';
import coreUrl from '../../../build/core.wasm?url';
import { findServedFile } from '../../bytes/sources/browser-served-source';
import { openBrowserFile } from '../../bytes/sources/browser-source';
import { browserCache } from '../../storage/browser/cache';
import { browserRecent } from '../../storage/browser/database';
import { holderGone } from '../../storage/browser/locks';
import { Dumps } from './dumps';
import type { Platform, StartedWorker } from './platform';

function watched(worker: Worker): StartedWorker {
  const ended = new Promise<string>((resolve) => {
    worker.addEventListener('error', (event) => resolve(event.message || 'its script did not load'));
    // No event tells of a worker's end, but the lock that it holds for life comes free.
    worker.addEventListener('message', ({ data }: MessageEvent<{ lifeLock?: string }>) => {
      if (data.lifeLock) void holderGone(data.lifeLock).then(() => resolve(''));
    });
  });
  return { endpoint: worker, ended, terminate: () => worker.terminate() };
}

// Not `compileStreaming`, which needs a host that knows WebAssembly's media type.
const compile = async (url: string) => WebAssembly.compile(await (await fetch(url)).arrayBuffer());

const browser: Platform = {
  startWorker: () =>
    watched(
      new Worker(new URL('../../workers/browser/dump.ts', import.meta.url), { type: 'module', name: 'dump' }),
    ),
  startSqlWorker: () =>
    watched(
      new Worker(new URL('../../workers/browser/sql.ts', import.meta.url), { type: 'module', name: 'sql' }),
    ),
  compileCore: () => compile(coreUrl),
  compileSqlEngine: () => compile(sqlEngineUrl),
  openFile(file) {
    if (isSecureContext) return openBrowserFile(file);
    throw new Error(
      'Browsers give a page what Holdfast needs only over HTTPS or from localhost. Serve it from there.',
    );
  },
  async findFile(handle, mayAsk) {
    if (typeof handle === 'string') return findServedFile(handle);
    const permission = await (mayAsk ? handle.requestPermission() : handle.queryPermission());
    return permission === 'granted' ? handle.getFile() : undefined;
  },
  cache: browserCache,
  recent: browserRecent,
};

/** The page's dumps. */
export const dumps = new Dumps(browser);
dumps.keepWarm();
addEventListener('focus', () => void dumps.library.refresh());
