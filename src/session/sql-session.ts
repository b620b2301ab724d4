import { CACHED_INDEX, Unreadable } from '../bytes/dump-file';
import { Heap } from '../heap/heap';
import type { Visibility } from '../heap/obj';
import { Refusal } from '../heap/refusal';
import { Machine } from '../index/machine/machine';
import type { DuckDbPackage } from '../sql/engine/database';
import { EngineSpent } from '../sql/engine/engine-errors';
import { SqlProblem, type PageRequest, type Span } from '../sql/model';
import { QueryRunner, type CsvWriter } from '../sql/query-runner';
import { loadWhenBusy } from '../sql/reading/fetch-first';
import { KeptValues } from '../sql/reading/kept-values';
import { openBytes } from './dump-bytes';
import { borrowIndex, type Loan } from './index-loan';
import type { WorkerPlatform } from './worker-platform';

/** An error keeps only its name and message on the way out of a worker, so a problem travels as data. */
export type Outcome<Value> =
  { value: Value } | { problem: string; span: Span | undefined; endsEngine: boolean } | { cacheLost: true };

/** One dump's SQL engine, inside a worker of its own. It holds nothing that matters, so ending the worker cancels a query. */
export class SqlSession {
  #runner!: Promise<QueryRunner>;
  #kept: KeptValues | undefined;

  constructor(
    private readonly platform: WorkerPlatform,
    private readonly duckDb: DuckDbPackage,
  ) {}

  /** `lender` brings one `Loan`. */
  open(core: WebAssembly.Module, engine: WebAssembly.Module, lender: MessagePort): void {
    const loan = new Promise<Loan>((resolve) => (lender.onmessage = ({ data }) => resolve(data as Loan)));
    const heap = loan.finally(() => lender.close()).then((terms) => this.#heapOf(terms, new Machine(core)));
    this.#runner = QueryRunner.start(this.duckDb, engine, heap);
    // The first query reports it.
    this.#runner.catch(() => undefined);
  }

  ready() {
    return this.#run(async () => undefined);
  }

  page(request: PageRequest, visibility: Visibility) {
    return this.#run((runner) => runner.page(request, visibility));
  }

  explain(sql: string, visibility: Visibility) {
    return this.#run((runner) => runner.explain(sql, visibility));
  }

  export(sql: string, visibility: Visibility, write: CsvWriter) {
    return this.#run((runner) => runner.export(sql, visibility, write));
  }

  async #heapOf(loan: Loan, machine: Machine): Promise<Heap> {
    const index = await borrowIndex(loan, this.platform.cache, machine).catch(() => undefined);
    if (!index) throw new Unreadable(CACHED_INDEX);
    for (const column of Object.values(index.columns)) if (!column.placed) loadWhenBusy(machine, column);
    const bytes = loan.source && (await openBytes(this.platform, loan.version, loan.source.files));
    this.#kept = bytes && new KeptValues(await bytes.source());
    const heap = new Heap(index, this.#kept?.file, loan.mapping);
    this.#kept?.serve(heap.reader);
    return heap;
  }

  async #run<Value>(work: (runner: QueryRunner) => Promise<Value>): Promise<Outcome<Value>> {
    try {
      const runner = await this.#runner;
      this.#kept?.startQuery();
      return { value: await work(runner) };
    } catch (error) {
      if (error instanceof SqlProblem)
        return { problem: error.message, span: error.span, endsEngine: error instanceof EngineSpent };
      if (!(error instanceof Unreadable)) throw error;
      if (error.what === CACHED_INDEX) return { cacheLost: true };
      throw new Refusal(`${error.message} Open the dump again to query its values.`);
    }
  }
}
