import type { DumpOptions } from '../../storage/recent-dumps';
import type { DumpWorker } from './dump-worker';
import type { OpenDump } from './open-dump';
import type { DumpOrigin, IdentifiedFiles, PickedFile } from './picked-files';
import type { StartedWorker } from './platform';

/** What a dump needs of the set that it belongs to. */
export interface DumpOwner {
  nameOf(dump: OpenDump): string;
  takeWorker(): DumpWorker;
  /** With the core, and the SQL engine that it is to run. */
  startSqlWorker(): { worker: StartedWorker; modules: Promise<WebAssembly.Module[]> };
  identify(picked: PickedFile[]): Promise<IdentifiedFiles>;
  /** Undefined without permission. */
  findFiles(origin: DumpOrigin, mayAsk: boolean): Promise<PickedFile[] | undefined>;
  isCached(origin: DumpOrigin, options: DumpOptions): boolean;
  remember(dump: OpenDump, picked: PickedFile[] | undefined): Promise<void>;
  /** Starts the next dump's worker, unless a dump is indexing. */
  warm(): void;
  /** Sweeps the cache and reads what is in it. */
  tidy(): Promise<void>;
  remove(dump: OpenDump): void;
}
