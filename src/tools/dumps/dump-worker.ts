import { proxy, type Remote, wrap } from 'comlink';
import { Refusal } from '../../heap/refusal';
import type { DumpSession, SessionEvent } from '../../session/dump-session';
import type { Platform, StartedWorker } from './platform';

/** One dump's worker, from the page's side. Every call settles, even if the worker dies first. */
export class DumpWorker {
  onEvent?: (event: SessionEvent) => void;
  onDeath?: (problem: string) => void;
  readonly ended: Promise<unknown>;
  readonly #worker: StartedWorker;
  readonly #session: Remote<DumpSession>;
  readonly #prepared: Promise<void>;
  readonly #waiting = new Set<(error: Error) => void>();
  #stopped: Error | undefined;

  constructor(platform: Platform, core: Promise<WebAssembly.Module>) {
    this.#worker = platform.startWorker();
    this.#session = wrap<DumpSession>(this.#worker.endpoint);
    this.ended = this.#worker.ended.then((cause) => this.#die(cause));
    const listener = proxy((event: SessionEvent) => this.alive && this.onEvent?.(event));
    // Messages keep their order, so a call need only wait until this one is sent.
    this.#prepared = core.then(
      (module) =>
        void this.#session.prepare(module, listener).catch((error: Error) => this.#die(error.message)),
      (error: Error) => this.#die(error.message),
    );
  }

  get alive(): boolean {
    return !this.#stopped;
  }

  call<Result>(work: (session: Remote<DumpSession>) => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#stopped) return reject(this.#stopped);
      this.#waiting.add(reject);
      void this.#prepared
        .then(() => work(this.#session))
        .then(resolve, reject)
        .finally(() => this.#waiting.delete(reject));
    });
  }

  /** Frees all of the dump's memory, and refuses the calls in flight with `why`. */
  stop(why: string): void {
    this.#stopped ??= new Refusal(why);
    this.#worker.terminate();
    for (const reject of this.#waiting) reject(this.#stopped);
    this.#waiting.clear();
  }

  #die(cause: string): void {
    if (!this.alive) return;
    const problem = `The worker that held this dump stopped${cause && ` (${cause})`}. Open the dump again; if memory is short, close others first.`;
    this.onDeath?.(problem);
    this.stop(problem);
  }
}

/** Keeps one worker started, so that a drop waits for no script to load and no WebAssembly to compile. */
export class WarmWorkers {
  #core: Promise<WebAssembly.Module> | undefined;
  #sqlModules: Promise<WebAssembly.Module[]> | undefined;
  #spare: DumpWorker | undefined;

  constructor(private readonly platform: Platform) {}

  warm(): DumpWorker {
    this.#core ??= this.platform.compileCore().catch((error: unknown) => {
      this.#core = undefined;
      throw error;
    });
    if (!this.#spare?.alive) this.#spare = new DumpWorker(this.platform, this.#core);
    return this.#spare;
  }

  /** Starts no replacement, which would compete with the indexing. */
  take(): DumpWorker {
    const worker = this.warm();
    this.#spare = undefined;
    return worker;
  }

  /** The engine is compiled once, on first use, so one that replaces a cancelled one starts quickly. */
  startSql() {
    const { platform } = this;
    this.#sqlModules ??= Promise.all([platform.compileCore(), platform.compileSqlEngine()]);
    this.#sqlModules.catch(() => (this.#sqlModules = undefined));
    return { worker: platform.startSqlWorker(), modules: this.#sqlModules };
  }

  stop(): void {
    this.#spare?.stop('Holdfast has stopped.');
  }
}
