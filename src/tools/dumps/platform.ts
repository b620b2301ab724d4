import type { Endpoint } from 'comlink';
import type { DumpFile, FileHandle, FileRef } from '../../bytes/dump-file';
import type { DumpCache } from '../../storage/dump-cache';
import type { RecentStore } from '../../storage/recent-dumps';

export interface StartedWorker {
  endpoint: Endpoint;
  /** Resolves, with the cause if one is known, once the worker has died or been terminated. */
  ended: Promise<string>;
  terminate(): void;
}

/** All that the open dumps need of a browser, or of Node. */
export interface Platform {
  /** Exposes a `DumpSession`. */
  startWorker(): StartedWorker;
  compileCore(): Promise<WebAssembly.Module>;
  /** Exposes a `SqlSession`. */
  startSqlWorker(): StartedWorker;
  compileSqlEngine(): Promise<WebAssembly.Module>;
  openFile(file: FileRef): DumpFile;
  /** Undefined without permission, which it asks for only if `mayAsk`. Rejects if the file is gone. */
  findFile(handle: FileHandle, mayAsk: boolean): Promise<FileRef | undefined>;
  cache: Pick<DumpCache, 'list' | 'remove' | 'sweep'>;
  recent: RecentStore;
}
