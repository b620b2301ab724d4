import { answer, type ArgsOf, type QuestionName } from '../analyses/questions';
import type { ByteSource } from '../bytes/byte-source';
import { CACHED_INDEX, type FileRef, Unreadable } from '../bytes/dump-file';
import { PageCache } from '../bytes/page-cache';
import { Heap } from '../heap/heap';
import { type Mapping, parseMapping } from '../heap/mapping';
import { losesSecrets } from '../heap/masking/holder-roles';
import type { Visibility } from '../heap/obj';
import { FileNeeded, isFileNeeded, Refusal } from '../heap/refusal';
import { buildIndex } from '../index/build-index';
import { loadIndex, saveIndex } from '../index/cache';
import type { HeapIndex } from '../index/heap-index';
import { columnToLoad } from '../index/machine/columns-to-load';
import { Machine } from '../index/machine/machine';
import type { EarlyHistogramRow, IndexProgress, IndexSummary } from '../index/model';
import type { Task } from '../index/task';
import { type FileVersion, indexKey } from '../storage/dump-cache';
import type { DumpOptions, MappingFile } from '../storage/recent-dumps';
import { type DumpBytes, openBytes } from './dump-bytes';
import { FIRST_CLICKS } from './first-clicks';
import { lendIndex } from './index-loan';
import { FIRST_LULL_MS, LULL_MS, Lulls } from './lulls';
import { seldom } from './seldom';
import type { WorkerPlatform } from './worker-platform';

export type SessionEvent =
  | { kind: 'progress'; progress: IndexProgress }
  | { kind: 'histogram'; rows: EarlyHistogramRow[] }
  | { kind: 'answering'; question: number; fraction: number }
  | { kind: 'file lost' };

export interface SessionStatus {
  warnings: string[];
  hasFile: boolean;
}

/** Part of a cached index has gone. It has been removed, and the dump must be opened again. */
class CacheLost extends Error {
  override name = 'CacheLost';
}

/** One dump, inside its worker: it is opened once, and ending the worker is what closes it. */
export class DumpSession {
  #machine!: Machine;
  #tell!: (event: SessionEvent) => void;
  #version!: FileVersion;
  #key!: string;
  #index!: HeapIndex;
  #heap!: Heap;
  #file: ByteSource | undefined;
  /** Why there is no file although one was given. */
  #fileProblem: string | undefined;
  #mapping: Mapping | undefined;
  #files: FileRef[] | undefined;
  #fromCache = false;
  #saved = false;
  #isLoading = false;
  readonly #questions = new Map<number, AbortController>();
  readonly #lulls = new Lulls();

  constructor(private readonly platform: WorkerPlatform) {}

  /** Does all that can be done before there is a file. */
  prepare(core: WebAssembly.Module, listener: (event: SessionEvent) => unknown): void {
    this.#machine = new Machine(core, this.platform.startLanes(), { deviceBytes: this.platform.deviceBytes });
    this.#tell = (event) => void listener(event);
    this.platform.cache.list().catch(() => undefined);
  }

  async open(
    version: FileVersion,
    files: FileRef[] | undefined,
    options: DumpOptions,
  ): Promise<SessionStatus & { summary: IndexSummary; fromCache: boolean }> {
    this.#version = version;
    this.#files = files;
    this.#key = indexKey(version, options);
    // A cache that cannot be read is as good as an empty one.
    const loading = loadIndex(this.platform.cache, this.#key, this.#machine).catch(() => undefined);
    const bytes = await openBytes(this.platform, version, files).catch(async (error: unknown) => {
      if (!(error instanceof Unreadable) || !(await loading)) throw error;
      this.#tell({ kind: 'file lost' });
      return undefined;
    });
    const cached = await loading;
    this.#fromCache = cached !== undefined;
    this.#index = cached ?? (await this.#build(bytes, options));
    if (options.mapping) this.#mapping = await this.#readMapping(options.mapping);
    const status = await this.#lulls.during(() => this.#useBytes(bytes));
    void this.#loadColumns();
    return { ...status, summary: this.#index.summary, fromCache: this.#fromCache };
  }

  async attach(files: FileRef[]): Promise<SessionStatus> {
    this.#files = files;
    return this.#useBytes(await openBytes(this.platform, this.#version, files));
  }

  /** One that does not fit leaves the names as they were. */
  async useMapping(
    file: MappingFile,
    visibility: Visibility,
  ): Promise<{ status?: SessionStatus; misfit?: string }> {
    const mapping = await this.#readMapping(file);
    const heap = new Heap(this.#index, this.#file, mapping);
    if (!heap.mapping) return { misfit: heap.mappingWarnings.join(' ') };
    if (visibility !== 'all' && this.#heap.mapping && losesSecrets(this.#heap, heap)) {
      throw new Refusal(
        'The mapping in use names credentials that this one does not, so changing it would unmask them. Ask the person to change it in the window, or to allow all values.',
      );
    }
    this.#mapping = mapping;
    return { status: this.#renewHeap(heap) };
  }

  async ask(id: number, question: QuestionName, args: unknown, visibility: Visibility): Promise<unknown> {
    const controller = new AbortController();
    this.#questions.set(id, controller);
    const onProgress = seldom((fraction: number) =>
      this.#tell({ kind: 'answering', question: id, fraction }),
    );
    try {
      return await this.#lulls.during(() =>
        this.#answer(question, args, visibility, { signal: controller.signal, onProgress }),
      );
    } finally {
      this.#questions.delete(id);
      void this.#loadColumns();
    }
  }

  /** Sends another worker what it needs to read this dump by itself. */
  lend(port: MessagePort, mayUseCache: boolean): void {
    lendIndex(port, this.#index, {
      version: this.#version,
      source: this.#file && { files: this.#files },
      mapping: this.#mapping,
      key: mayUseCache && (this.#fromCache || this.#saved) ? this.#key : undefined,
    });
  }

  cancel(id: number): void {
    this.#questions.get(id)?.abort();
  }

  /** Resolves once the first answers have been served, and there is time for other work. */
  firstLull(): Promise<void> {
    return this.#lulls.next(FIRST_LULL_MS);
  }

  /** Caches the index in the gaps between questions. Resolves to the reason, if it could not. */
  async save(): Promise<string | undefined> {
    if (this.#fromCache) return undefined;
    const { cache } = this.platform;
    try {
      for (const prepare of FIRST_CLICKS) {
        await this.#lulls.next(LULL_MS);
        // One that fails is no reason to cache nothing.
        await prepare(this.#heap).catch(() => undefined);
      }
      await saveIndex(
        this.#index,
        {
          read: (key) => cache.read(key),
          write: (key, index) => cache.write(key, index, () => this.#lulls.next(LULL_MS)),
        },
        this.#key,
      );
      this.#saved = true;
      return undefined;
    } catch (error) {
      return `The index could not be cached, because ${storageCause(error)}. The dump works as usual, and will be indexed again the next time.`;
    }
  }

  /** In the gaps between questions. After a failure it stays off, and the next read of that column reports it. */
  async #loadColumns(): Promise<void> {
    const next = () => columnToLoad(this.#machine, Object.values(this.#index.columns), this.#lulls.isBusy);
    if (this.#isLoading || !this.#index) return;
    this.#isLoading = true;
    try {
      if (next()) await this.firstLull();
      for (let column; (column = next());) {
        await this.#machine.hold([column], () => {});
        await this.#lulls.next(LULL_MS);
      }
    } catch {
      return;
    }
    this.#isLoading = false;
  }

  async #readMapping({ content }: MappingFile): Promise<Mapping> {
    if (typeof content !== 'string') return parseMapping(await content.text());
    const { bytes } = this.platform.openFile(content);
    return parseMapping(new TextDecoder().decode(bytes.read(0, bytes.size)));
  }

  #build(bytes: DumpBytes | undefined, { accounting, snapshot }: DumpOptions): Promise<HeapIndex> {
    if (!bytes) throw new FileNeeded();
    return buildIndex(bytes.stream, this.#machine, {
      accounting,
      snapshot,
      onProgress: seldom((progress) => this.#tell({ kind: 'progress', progress })),
      onHistogram: (rows) => this.#tell({ kind: 'histogram', rows }),
    });
  }

  async #useBytes(bytes: DumpBytes | undefined): Promise<SessionStatus> {
    this.#file = this.#fileProblem = undefined;
    try {
      this.#file = bytes && new PageCache(await bytes.source());
    } catch (error) {
      this.#fileProblem =
        `Field values and strings cannot be read: the archive could not be unpacked into storage, because ${storageCause(error)}. ` +
        'Sizes and references are complete. Make room, or unpack the file and open that.';
    }
    return this.#renewHeap();
  }

  #renewHeap(heap = new Heap(this.#index, this.#file, this.#mapping)): SessionStatus {
    this.#heap = heap;
    return {
      warnings: [...heap.warnings, ...(this.#fileProblem ? [this.#fileProblem] : [])],
      hasFile: this.#file !== undefined,
    };
  }

  async #answer(question: QuestionName, args: unknown, visibility: Visibility, task: Task): Promise<unknown> {
    const heap = this.#heap;
    try {
      return await answer(heap.seenWith(visibility), question, args as ArgsOf<QuestionName>, task);
    } catch (error) {
      if (isFileNeeded(error) && this.#fileProblem) throw new Refusal(this.#fileProblem);
      if (!(error instanceof Unreadable)) throw error;
      if (error.what === CACHED_INDEX) {
        await this.platform.cache.remove([this.#key]);
        throw new CacheLost(error.message);
      }
      // The index still describes the dump as it was, so go on with that alone.
      if (heap === this.#heap) {
        this.#file = undefined;
        this.#renewHeap();
        this.#tell({ kind: 'file lost' });
      }
      return this.#answer(question, args, visibility, task);
    }
  }
}

function storageCause(error: unknown): string {
  const { name, message, code } = error as Error & { code?: unknown };
  return name === 'QuotaExceededError' || code === 'ENOSPC'
    ? 'storage is full'
    : `storage failed (${message || name})`;
}
