import { proxy, type Remote, transfer, wrap } from 'comlink';
import type { Visibility } from '../../heap/obj';
import { isFileNeeded, isRefusal, Refusal } from '../../heap/refusal';
import type { Outcome, SqlSession } from '../../session/sql-session';
import { SqlProblem, type Page, type PageRequest } from '../../sql/model';
import type { OpenDump } from '../dumps/open-dump';
import { untilAborted } from '../dumps/until-aborted';
import type { CsvDestination } from './destination';

export interface SqlOptions {
  visibility: Visibility;
  signal?: AbortSignal;
}

type Dump = Pick<OpenDump, 'readable' | 'revision' | 'fileAccess' | 'interruptible' | 'startSqlWorker'>;

interface Started {
  session: Promise<Remote<SqlSession>>;
  /** Rejects when the worker ends. */
  ended: Promise<never>;
  revision: number;
  terminate(): void;
}

/** An engine holds hundreds of megabytes, and starts again in about a second. */
const IDLE_MS = 10 * 60_000;

const engineByDump = new WeakMap<Dump, SqlEngine>();

export function sqlOf(dump: Dump): SqlEngine {
  if (!engineByDump.has(dump)) engineByDump.set(dump, new SqlEngine(dump));
  return engineByDump.get(dump)!;
}

/** A dump's SQL worker, from outside: started on first use, given one query at a time, and ended to stop one. */
class SqlEngine {
  #started: Started | undefined;
  #lastInLine: Promise<unknown> = Promise.resolve();
  #idle: AbortSignal | undefined;
  #usesCache = true;

  constructor(private readonly dump: Dump) {}

  /** Starts it ahead of a query. */
  warm(): void {
    this.#inTurn((session) => session.ready()).catch(() => undefined);
  }

  page(request: PageRequest, { visibility, signal }: SqlOptions): Promise<Page> {
    return this.#inTurn((session) => session.page(request, visibility), signal);
  }

  explain(sql: string, { visibility, signal }: SqlOptions): Promise<string> {
    return this.#inTurn((session) => session.explain(sql, visibility), signal);
  }

  /** Writes every row, or leaves nothing. */
  async export(sql: string, destination: CsvDestination, { visibility, signal }: SqlOptions) {
    try {
      const write = proxy((text: string, isFirst: boolean) => destination.write(text, isFirst));
      const written = await this.#inTurn((session) => session.export(sql, visibility, write), signal);
      return { ...written, file: await destination.finish() };
    } catch (error) {
      await destination.discard();
      throw error;
    }
  }

  #inTurn<Value>(work: (session: Remote<SqlSession>) => Promise<Outcome<Value>>, cancelled?: AbortSignal) {
    const signal = this.dump.interruptible(cancelled);
    const result = this.#lastInLine.then(() => this.#run(work, signal));
    this.#lastInLine = result.catch(() => undefined);
    return untilAborted(result, signal);
  }

  async #run<Value>(
    work: (session: Remote<SqlSession>) => Promise<Outcome<Value>>,
    signal: AbortSignal,
  ): Promise<Value> {
    await untilAborted(this.dump.readable(), signal);
    signal.throwIfAborted();
    if (this.#started?.revision !== this.dump.revision.peek()) this.#end();
    const { session, ended } = (this.#started ??= this.#start());
    this.#idle = undefined;
    let outcome: Outcome<Value>;
    try {
      outcome = await untilAborted(Promise.race([session.then(work), ended]), signal);
    } catch (error) {
      if (isFileNeeded(error)) this.dump.fileAccess.value = 'wanted';
      if (signal.aborted || !isRefusal(error)) this.#end();
      throw error;
    } finally {
      const idle = (this.#idle = AbortSignal.timeout(IDLE_MS));
      idle.onabort = () => this.#idle === idle && this.#end();
    }
    if ('value' in outcome) return outcome.value;
    if ('problem' in outcome) {
      if (outcome.endsEngine) this.#end();
      throw new SqlProblem(outcome.problem, outcome.span);
    }
    this.#end();
    if (!this.#usesCache) throw new Refusal('Part of the cached index has gone. Open the dump again.');
    this.#usesCache = false;
    return this.#run(work, signal);
  }

  #start(): Started {
    const { port1, port2 } = new MessageChannel();
    const { worker, modules, lent } = this.dump.startSqlWorker(port1, this.#usesCache);
    const remote = wrap<SqlSession>(worker.endpoint);
    const session = Promise.all([modules, lent]).then(async ([[core, engine]]) => {
      await remote.open(core, engine, transfer(port2, [port2]));
      return remote;
    });
    const ended = worker.ended.then((cause) => {
      if (this.#started === started) this.#started = undefined;
      throw new Refusal(
        `The SQL engine stopped${cause && ` (${cause})`}. If the dump is still open, run the query again.`,
      );
    });
    const started = {
      session,
      ended,
      revision: this.dump.revision.peek(),
      terminate: () => worker.terminate(),
    };
    return started;
  }

  #end(): void {
    this.#started?.terminate();
    this.#started = undefined;
  }
}
