import type { Table } from 'apache-arrow';
import { toCsv } from '../analyses/listing/csv';
import type { Heap } from '../heap/heap';
import type { Visibility } from '../heap/obj';
import { WrongGuess } from './dialect/guesses';
import { unmarked } from './dialect/names';
import { adviceOnOql } from './dialect/oql';
import type { Translation } from './dialect/output';
import { Statement } from './dialect/translate';
import { Database, type DuckDbPackage } from './engine/database';
import { engineErrorIn, isAboutTypes, outOfMemory, problemFor } from './engine/engine-errors';
import { SqlProblem, type Page, type PageRequest } from './model';
import { outlineOf } from './plan';
import { quoteText } from './quoting';
import { FetchFirst } from './reading/fetch-first';
import { heapCalls } from './reading/heap-calls';
import { QueryReader } from './reading/query-reader';
import { Cells, columnsDescribedBy, numberedColumns, textSelection, type ResultColumn } from './results';

/** A piece of CSV. `isFirst` comes again if the query had to start over, and what came before is then void. */
export type CsvWriter = (text: string, isFirst: boolean) => Promise<void> | void;

interface Result {
  key: string;
  reader: QueryReader;
  columns: ResultColumn[];
  /** One row more than `kept`, if the query has that many. */
  table: Table;
  kept: number;
}

/** Gives what the engine is to run: the translated query between a prefix and a suffix. */
type Wrap = (prefix: string, suffix: string) => string;

/** The engine computes this many rows at a time anyway, and a small result then knows its total. */
const FEWEST_KEPT = 2000;
const MOST_RESULTS = 3;

/** Runs the dialect on one heap, a query at a time. It blocks its thread, so only ending that stops it. */
export class QueryRunner {
  /** Newest first. */
  #results: Result[] = [];

  private constructor(
    private readonly heap: Heap,
    private readonly database: Database,
    private readonly running: { reader: QueryReader },
  ) {}

  /** The engine may start while the heap is still on its way. */
  static async start(duckDb: DuckDbPackage, module: WebAssembly.Module, heap: Heap | Promise<Heap>) {
    const running = {} as { reader: QueryReader };
    const [database, ready] = await Promise.all([Database.start(duckDb, module, heapCalls(running)), heap]);
    return new QueryRunner(ready, database, running);
  }

  async page(request: PageRequest, visibility: Visibility): Promise<Page> {
    const { sql, offset, limit, keep = FEWEST_KEPT, order, fresh } = request;
    const key = JSON.stringify([visibility, sql, order]);
    const covers = ({ kept, table }: Result) => offset + limit <= kept || table.numRows <= kept;
    const earlier = fresh ? undefined : this.#results.find((result) => result.key === key && covers(result));
    const result = earlier ?? (await this.#compute(key, request, visibility, Math.max(keep, offset + limit)));
    this.#results = [result, ...this.#results.filter((other) => other.key !== key)].slice(0, MOST_RESULTS);

    const { reader, columns, table, kept } = result;
    const total = Math.min(table.numRows, kept);
    const cells = new Cells(reader, this.database.references);
    const vectors = columns.map((_, place) => table.getChildAt(place)!);
    const rowAt = (row: number) =>
      columns.map(({ itemKind }, place) => cells.forPage(vectors[place].get(row), itemKind));
    const length = Math.max(0, Math.min(limit, total - offset));
    return {
      columns: columns.map(({ name }) => name),
      kinds: columns.map(({ kind }) => kind),
      rows: await fetching(() => Array.from({ length }, (_, place) => rowAt(offset + place))),
      total,
      ...(table.numRows > kept && { totalIsLowerBound: true }),
      warnings: [...reader.statement.warnings],
    };
  }

  async export(sql: string, visibility: Visibility, write: CsvWriter) {
    const reader = this.#readerFor(sql, visibility);
    const cells = new Cells(reader, this.database.references);
    const rows = await this.#attempt(reader, async (wrap) => {
      const columns = this.#describe(wrap);
      await write(toCsv([columns.map(({ name }) => name)]), true);
      let count = 0;
      for await (const batch of this.database.stream(
        wrap(`SELECT ${textSelection(columns, 'export')} FROM (`, `) ${numberedColumns(columns)}`),
      )) {
        const values = columns.map(({ kind }, place) =>
          [...batch.getChildAt(place)!].map((it) => cells.plain(it, kind)),
        );
        await write(
          toCsv(Array.from({ length: batch.numRows }, (_, row) => values.map((column) => column[row]))),
          false,
        );
        count += batch.numRows;
      }
      return count;
    });
    return { rows, warnings: [...reader.statement.warnings] };
  }

  explain(sql: string, visibility: Visibility): Promise<string> {
    const reader = this.#readerFor(sql, visibility);
    return this.#attempt(reader, (wrap) => this.#planOf(reader, wrap));
  }

  async #compute(
    key: string,
    { sql, order }: PageRequest,
    visibility: Visibility,
    kept: number,
  ): Promise<Result> {
    const reader = this.#readerFor(sql, visibility);
    const ordering = order
      ? `ORDER BY ${Math.floor(order.column) + 1} ${order.descending ? 'DESC' : 'ASC'} NULLS LAST`
      : '';
    return this.#attempt(reader, (wrap) => {
      if (reader.statement.explains) {
        const lines = quoteText(this.#planOf(reader, wrap));
        const table = this.database.run(`SELECT unnest(string_split(${lines}, chr(10)))`);
        return { key, reader, columns: [{ name: 'PLAN', kind: 'text', itemKind: 'text' }], table, kept };
      }
      const columns = this.#describe(wrap);
      const query = wrap(
        `SELECT ${textSelection(columns, 'page')} FROM (FROM (`,
        `) ${ordering} LIMIT ${kept + 1}) ${numberedColumns(columns)}`,
      );
      return { key, reader, columns, table: this.database.run(query), kept };
    });
  }

  #describe(wrap: Wrap): ResultColumn[] {
    return columnsDescribedBy(this.database.run(wrap('DESCRIBE (', ')')));
  }

  #planOf({ statement }: QueryReader, wrap: Wrap): string {
    const plan = String(this.database.run(wrap('EXPLAIN (FORMAT json) FROM (', ')')).getChildAt(1)!.get(0));
    return unmarked(outlineOf(plan, statement));
  }

  #readerFor(sql: string, visibility: Visibility): QueryReader {
    const heap = this.heap.seenWith(visibility);
    try {
      return new QueryReader(heap, new Statement(heap, this.database.keywords, sql));
    } catch (error) {
      throw withOqlAdvice(error, sql);
    }
  }

  /** Translates and runs a query until its guesses hold and what it reads is at hand. */
  async #attempt<Outcome>(
    reader: QueryReader,
    run: (wrap: Wrap) => Outcome | Promise<Outcome>,
  ): Promise<Outcome> {
    const { statement } = (this.running.reader = reader);
    // The likeliest guesses give the most telling error.
    let firstProblem: SqlProblem | undefined;
    for (;;) {
      let [translation, prefix] = [undefined as Translation | undefined, ''];
      try {
        const { sql } = (translation = statement.translate());
        return await run((before, after) => `${(prefix = before)}${sql} ${after}`);
      } catch (error) {
        const engineError = engineErrorIn(error);
        if (error instanceof FetchFirst) await error.fetch();
        else if (error instanceof WrongGuess) firstProblem = undefined;
        else if (error instanceof RangeError || error instanceof WebAssembly.RuntimeError)
          throw outOfMemory();
        else if (!engineError) throw withOqlAdvice(error, statement.sql);
        else {
          const { references } = this.database;
          engineError.exception_message = references.replaceIn(
            engineError.exception_message,
            () => 'a reference',
          );
          const problem = problemFor(engineError, statement, translation!, prefix);
          if (!isAboutTypes(engineError)) throw withOqlAdvice(problem, statement.sql);
          firstProblem ??= problem;
          if (!statement.guesses.tryOthers(engineError.exception_type !== 'Binder'))
            throw withOqlAdvice(firstProblem, statement.sql);
        }
      }
    }
  }
}

async function fetching<Outcome>(read: () => Outcome): Promise<Outcome> {
  for (;;) {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof FetchFirst)) throw error;
      await error.fetch();
    }
  }
}

function withOqlAdvice(error: unknown, sql: string): unknown {
  if (!(error instanceof SqlProblem)) return error;
  const advice = adviceOnOql(sql, error.message.includes('is a table. Its object is'));
  return advice ? new SqlProblem(advice, error.span) : error;
}
