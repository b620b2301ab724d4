import { readFileSync } from 'node:fs';
import { totalmem } from 'node:os';
import sqlEngineUrl from '@duckdb/duckdb-wasm/dist/duckdb-eh.wasm?url';
import { expose } from 'comlink';
import coreUrl from '../../../build/core.wasm?url';
import { openNodeFile } from '../../bytes/sources/node-source';
import { FolderRecent } from '../../storage/node/folder-recent';
import { homeCache, inHome } from '../../storage/node/home';
import { assetPath, startThread } from '../../workers/node/threads';
import { Dumps } from './dumps';
import type { StartedWorker } from './platform';

function startWorker(name: 'dump' | 'sql'): StartedWorker {
  // A worker's default heap is far below the main thread's.
  const resourceLimits = { maxOldGenerationSizeMb: totalmem() / 2 ** 21 };
  const { worker, endpoint } = startThread(name, { resourceLimits });
  const ended = new Promise<string>((resolve) => {
    worker.on('error', (error) => resolve(error.message)).on('exit', () => resolve(''));
  });
  return { endpoint, ended, terminate: () => void worker.terminate() };
}

/** Starting threads takes longer than most answers from a cached index. */
function startOnThisThread(): StartedWorker {
  const { port1, port2 } = new MessageChannel();
  const loading = Promise.all([import('../../session/dump-session'), import('../../workers/node/platform')]);
  const ended = new Promise<string>((resolve) => {
    port1.addEventListener('close', () => resolve(''));
    loading.then(
      ([{ DumpSession }, { nodePlatform }]) =>
        expose(new DumpSession({ ...nodePlatform(), startLanes: () => [] }), port2),
      (error: Error) => resolve(error.message),
    );
  });
  return { endpoint: port1, ended, terminate: () => port1.close() };
}

/** The dumps of a process with no window. `wantsThreads` is asked whenever one is about to open. */
export function nodeDumps(wantsThreads = () => true): Dumps {
  return new Dumps({
    startWorker: () => (wantsThreads() ? startWorker('dump') : startOnThisThread()),
    compileCore: async () => new WebAssembly.Module(readFileSync(assetPath(coreUrl))),
    startSqlWorker: () => startWorker('sql'),
    compileSqlEngine: () => WebAssembly.compile(readFileSync(assetPath(sqlEngineUrl))),
    openFile: openNodeFile,
    findFile: async (path) => path as string,
    cache: homeCache(),
    recent: new FolderRecent(inHome('recent')),
  });
}
