import { batch, computed, type ReadonlySignal, signal } from '@preact/signals-core';
import { transfer } from 'comlink';
import type { AnswerOf, ArgsOf, QuestionName } from '../../analyses/questions';
import { identityOf } from '../../bytes/fingerprint';
import type { Visibility } from '../../heap/obj';
import { isFileNeeded, Refusal } from '../../heap/refusal';
import type { EarlyHistogramRow, IndexProgress, IndexSummary } from '../../index/model';
import type { Task } from '../../index/task';
import type { SessionEvent, SessionStatus } from '../../session/dump-session';
import type { DumpOptions, MappingFile } from '../../storage/recent-dumps';
import type { DumpOwner } from './dump-owner';
import type { DumpWorker } from './dump-worker';
import type { DumpOrigin, IdentifiedFiles, PickedFile } from './picked-files';
import { untilAborted } from './until-aborted';

/** `saving` is readable already, and `ready` is cached too, unless `cacheProblem` says why not. */
export type DumpState = 'indexing' | 'saving' | 'ready' | 'failed';

/** A `detached` dump answers from its index alone. `wanted` means that the window should ask for the file. */
export type FileAccess = 'attached' | 'detached' | 'wanted';

/** The options that an index depends on. */
export type IndexChoices = Partial<Pick<DumpOptions, 'accounting' | 'snapshot'>>;

export interface AskOptions extends Task {
  /** `masked`, if left out. */
  visibility?: Visibility;
}

let lastId = 0;

/** A dump that is open, being opened, or failed to open. Only this class writes its signals. */
export class OpenDump {
  readonly id = ++lastId;
  readonly fileName: string;
  /** The file's name, or `name~identity` while another open dump shares it. */
  readonly name: ReadonlySignal<string> = computed(() => this.owner.nameOf(this));
  readonly identity = signal('');
  readonly options = signal<DumpOptions>({ accounting: 'jvm' });
  readonly state = signal<DumpState>('indexing');
  readonly progress = signal<IndexProgress | undefined>(undefined);
  readonly earlyHistogram = signal<EarlyHistogramRow[] | undefined>(undefined);
  readonly summary = signal<IndexSummary | undefined>(undefined);
  readonly warnings = signal<string[]>([]);
  /** Why it failed. */
  readonly problem = signal<string | undefined>(undefined);
  readonly cacheProblem = signal<string | undefined>(undefined);
  readonly fromCache = signal(false);
  readonly fileAccess = signal<FileAccess>('detached');
  /** Goes up whenever earlier answers may have gone stale: on reopening, and with a file or a mapping. */
  readonly revision = signal(0);

  #picked: PickedFile[] | undefined;
  #worker: DumpWorker | undefined;
  #opening: Promise<void> = Promise.resolve();
  #closed = false;
  #interruption = new AbortController();
  readonly #progressByQuestion = new Map<number, Task['onProgress']>();

  constructor(
    private readonly owner: DumpOwner,
    public origin: DumpOrigin,
    picked: PickedFile[] | undefined,
  ) {
    this.fileName = origin.fileName;
    this.identity.value = origin.fingerprint;
    this.#picked = picked;
  }

  /** Where its file is, if the `holdfast` command opened it. */
  get handle(): string | undefined {
    const handle = this.#picked?.[0].handle;
    return typeof handle === 'string' ? handle : undefined;
  }

  /** Resolves once questions can be asked, or refuses with the cause. Follows the dump through a reopening. */
  async readable(): Promise<void> {
    for (let awaited; awaited !== this.#opening;) await (awaited = this.#opening);
    if (this.#closed) throw new Refusal(`${this.fileName} was closed.`);
    if (this.problem.peek() !== undefined) throw new Refusal(this.problem.peek());
  }

  /** Waits until the dump is readable. */
  async ask<Name extends QuestionName>(
    question: Name,
    args: ArgsOf<Name>,
    options: AskOptions = {},
  ): Promise<AnswerOf<Name>> {
    const { onProgress, visibility = 'masked' } = options;
    const signal = this.interruptible(options.signal);
    await untilAborted(this.readable(), signal);
    const worker = this.#worker as DumpWorker;
    const id = ++lastId;
    this.#progressByQuestion.set(id, onProgress);
    try {
      const answer = worker.call((session) => session.ask(id, question, args, visibility));
      return (await untilAborted(answer, signal)) as AnswerOf<Name>;
    } catch (error) {
      if (signal?.aborted) worker.call((session) => session.cancel(id)).catch(() => undefined);
      else if (error instanceof Error && error.name === 'CacheLost') {
        if (worker === this.#worker) this.start(this.options.peek());
      } else if (isFileNeeded(error)) this.fileAccess.value = 'wanted';
      if (worker !== this.#worker && !signal?.aborted) return await this.ask(question, args, options);
      throw error;
    } finally {
      this.#progressByQuestion.delete(id);
    }
  }

  /** A signal that also fires on the next `interrupt`. */
  interruptible(signal?: AbortSignal): AbortSignal {
    return AbortSignal.any([this.#interruption.signal, ...(signal ? [signal] : [])]);
  }

  /** Stops every question and query that is running or waiting, whoever asked it. */
  interrupt(why: Error): void {
    this.#interruption.abort(why);
    this.#interruption = new AbortController();
  }

  /** For a readable dump. The index is lent through `port`, and the new worker ends with the dump's own. */
  startSqlWorker(port: MessagePort, mayUseCache: boolean) {
    const lender = this.#worker as DumpWorker;
    const started = this.owner.startSqlWorker();
    void lender.ended.then(() => started.worker.terminate());
    return { ...started, lent: lender.call((session) => session.lend(transfer(port, [port]), mayUseCache)) };
  }

  /** Applies the options that are given and differ, or tries a failed dump again. Resolves once readable. */
  async reopen(changes: IndexChoices = {}): Promise<void> {
    const current = this.options.peek();
    const snapshots = this.summary.peek()?.snapshots;
    const { accounting = current.accounting, snapshot: asked = current.snapshot } = changes;
    if (asked && snapshots && asked > snapshots) {
      throw new Refusal(`There is no snapshot ${asked}: ${this.fileName} holds ${snapshots}.`);
    }
    const [snapshot, before] = [asked, current.snapshot].map((number) =>
      number === snapshots ? undefined : number,
    );
    const options = { ...current, accounting, snapshot };
    const failed = this.state.peek() === 'failed';
    if (failed || accounting !== current.accounting || snapshot !== before) {
      if (!failed && !this.#picked && !this.owner.isCached(this.origin, options)) {
        this.fileAccess.value = 'wanted';
        throw new Refusal(
          `${this.fileName} must be indexed again for that, which needs its file. Allow access to it, then try again.`,
        );
      }
      this.start(options);
    }
    await this.readable();
  }

  /**
   * Restores names with an R8 or ProGuard mapping, now and on later visits, or refuses a file that is not one. If it
   * does not fit, nothing changes and the result says why. `visibility` is that of whoever gives it.
   */
  async useMapping(mapping: MappingFile, visibility: Visibility): Promise<string | undefined> {
    await this.readable();
    const { status, misfit } = await (this.#worker as DumpWorker).call((session) =>
      session.useMapping(mapping, visibility),
    );
    if (!status) return misfit;
    this.options.value = { ...this.options.peek(), mapping };
    this.#show(status);
    await this.owner.remember(this, this.#picked);
    return undefined;
  }

  /** Call from a click. False if the person has to pick the file, for `attach`, instead. */
  async requestFile(): Promise<boolean> {
    const picked = await this.owner.findFiles(this.origin, true).catch(() => undefined);
    if (picked) await this.attach(picked);
    return picked !== undefined;
  }

  /** The person would rather go on with the index alone. */
  declineFile(): void {
    if (this.fileAccess.peek() === 'wanted') this.fileAccess.value = 'detached';
  }

  /** Gives the dump its file, or refuses one that holds another dump. */
  async attach(picked: PickedFile[]): Promise<void> {
    const files = await this.owner.identify(picked);
    if (files.origin.fingerprint !== this.origin.fingerprint) {
      throw new Refusal(
        `${files.origin.fileName} is not the dump that was indexed: it has changed, or is another file. Open it as a new dump, or pick the original.`,
      );
    }
    this.adopt(files);
    await this.readable();
  }

  /** Takes files that are known to have this dump's fingerprint. */
  adopt({ origin, picked }: IdentifiedFiles): void {
    const edited = origin.modified !== this.origin.modified;
    this.origin = { ...origin, fileName: this.fileName };
    this.#picked = picked;
    if (edited || this.state.peek() === 'failed') return this.start(this.options.peek());
    const worker = this.#worker as DumpWorker;
    this.#follow(
      worker,
      this.#opening.then(async () => {
        if (this.state.peek() === 'failed') return;
        this.#show(await worker.call((session) => session.attach(picked.map(({ file }) => file))));
        void this.owner.remember(this, picked);
      }),
    );
  }

  /** Opens it anew in a fresh worker. `readable` tells how that went. */
  start(options: DumpOptions): void {
    if (this.#closed) return;
    this.#worker?.stop(`${this.fileName} was reopened.`);
    const worker = (this.#worker = this.owner.takeWorker());
    worker.onEvent = (event) => this.#hear(event);
    worker.onDeath = (problem) => this.fail(problem);
    this.#follow(worker, this.#open(worker, options));
    batch(() => {
      this.options.value = options;
      this.state.value = 'indexing';
      this.problem.value =
        this.cacheProblem.value =
        this.progress.value =
        this.earlyHistogram.value =
          undefined;
    });
  }

  fail(problem: string): void {
    batch(() => {
      this.state.value = 'failed';
      this.problem.value = problem;
      this.progress.value = this.earlyHistogram.value = undefined;
    });
    this.#stop(problem);
  }

  /** Also cancels an open in flight. */
  close(): void {
    this.#closed = true;
    this.#stop(`${this.fileName} was closed.`);
    this.owner.remove(this);
  }

  #stop(why: string): void {
    this.#worker?.stop(why);
    queueMicrotask(() => this.owner.warm());
    void this.#worker?.ended.then(() => this.owner.tidy());
  }

  #follow(worker: DumpWorker, opening: Promise<void>): void {
    this.#opening = opening.catch((error: Error) => {
      if (!worker.alive) return;
      const { message } = error;
      if (!isFileNeeded(error)) return this.fail(message);
      this.fileAccess.value = 'wanted';
      this.fail(
        `${this.fileName} has no cached index, so its file is needed. Allow access to it, or drop it on the window.`,
      );
    });
  }

  async #open(worker: DumpWorker, options: DumpOptions): Promise<void> {
    const files = this.#picked?.map(({ file }) => file);
    const { summary, fromCache, ...status } = await worker.call((session) =>
      session.open(this.origin, files, options),
    );
    const identity = await identityOf(
      this.origin.fingerprint,
      summary.snapshot < summary.snapshots ? summary.snapshot : undefined,
    );
    if (!worker.alive) return;
    batch(() => {
      this.identity.value = identity;
      this.summary.value = summary;
      this.fromCache.value = fromCache;
      this.progress.value = this.earlyHistogram.value = undefined;
      this.state.value = fromCache ? 'ready' : 'saving';
      this.#show(status);
    });
    this.#keep(worker).catch(() => undefined);
  }

  /** Everything that can wait until the first answers are served. Rejects only if the worker stops. */
  async #keep(worker: DumpWorker): Promise<void> {
    const remembered = this.owner.remember(this, this.#picked);
    await worker.call((session) => session.firstLull());
    this.owner.warm();
    const problem = await worker.call((session) => session.save());
    await remembered;
    await this.owner.tidy();
    if (!worker.alive) return;
    batch(() => {
      this.cacheProblem.value = problem;
      this.state.value = 'ready';
    });
  }

  #show({ warnings, hasFile }: SessionStatus): void {
    batch(() => {
      this.warnings.value = warnings;
      this.fileAccess.value = hasFile ? 'attached' : 'detached';
      this.revision.value++;
    });
  }

  #hear(event: SessionEvent): void {
    if (event.kind === 'answering') this.#progressByQuestion.get(event.question)?.(event.fraction);
    else if (event.kind === 'file lost') {
      this.#picked = undefined;
      this.fileAccess.value = 'detached';
    }
    // Events travel apart from answers, so one can arrive after the index is done.
    else if (this.state.peek() !== 'indexing') return;
    else if (event.kind === 'progress') this.progress.value = event.progress;
    else this.earlyHistogram.value = event.rows;
  }
}
