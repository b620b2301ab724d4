import type * as DuckDb from '@duckdb/duckdb-wasm/blocking';
import { Type, type DataType, type RecordBatch, type Table } from 'apache-arrow';
import type { Keywords } from '../dialect/names';
import { CallBridge, type Callable } from './call-bridge';
import { macros } from './macros';
import { References } from './references';

/** The package has one build for browsers and another for Node. */
export type DuckDbPackage = Pick<typeof DuckDb, 'createDuckDB' | 'DEFAULT_RUNTIME' | 'VoidLogger'>;

export const MEMORY_LIMIT = '2GB';

/** In this order: nothing may load before the first two, and nothing can be set after the last. */
const SETTINGS = {
  autoinstall_known_extensions: false,
  autoload_known_extensions: false,
  temp_directory: '',
  enable_external_access: false,
  memory_limit: MEMORY_LIMIT,
  integer_division: true,
  default_null_order: 'nulls_last_on_asc_first_on_desc',
  errors_as_json: true,
  lock_configuration: true,
};

const TYPE_IDS = {
  int: Type.Int32,
  long: Type.Int64,
  float: Type.Float32,
  double: Type.Float64,
  text: Type.Utf8,
};

/** DuckDB, locked down, with no data of its own and a runtime that has no files. */
export class Database {
  readonly references = new References();
  readonly keywords: Keywords;

  private constructor(
    private readonly connection: DuckDb.DuckDBConnection,
    private readonly bridge: CallBridge,
    private readonly runtime: DuckDb.DuckDBRuntime,
    callables: Record<string, Callable>,
  ) {
    for (const [name, value] of Object.entries(SETTINGS)) connection.query(`SET ${name} = '${value}'`);
    for (const [name, callable] of Object.entries(callables)) {
      bridge.callables.push(callable);
      connection.createScalarFunction(
        `heap$${name}`,
        { typeId: TYPE_IDS[callable.returns] } as DataType,
        () => {},
      );
    }
    connection.query(macros(this.references.origin).join(';'));
    const keywords = this.run(
      'SELECT upper(keyword_name) AS word, keyword_category AS role FROM duckdb_keywords()',
    );
    this.keywords = new Map(
      keywords.toArray().map(({ word, role }) => [word, role === 'reserved' || role === 'type_function']),
    );
  }

  static async start(duckDb: DuckDbPackage, module: WebAssembly.Module, callables: Record<string, Callable>) {
    const bridge = new CallBridge();
    const runtime = { ...duckDb.DEFAULT_RUNTIME, callScalarUDF: bridge.answer };
    const bundle = { mainModule: '', mainWorker: '' };
    const bindings = await duckDb.createDuckDB({ mvp: bundle, eh: bundle }, new duckDb.VoidLogger(), runtime);
    // The package would fetch and compile its module each time, and never tell of a failure.
    await new Promise((resolve, reject) => {
      const instantiateWasm = (imports: WebAssembly.Imports, use: (...loaded: unknown[]) => void) => {
        globalThis.DUCKDB_RUNTIME = runtime;
        WebAssembly.instantiate(module, imports).then((instance) => use(instance, module), reject);
        return [];
      };
      Object.assign(bindings, { instantiateWasm })
        .instantiate(() => {})
        .then(resolve, reject);
    });
    bindings.open({ query: { castBigIntToDouble: false } });
    return new Database(bindings.connect(), bridge, runtime, callables);
  }

  run(sql: string): Table {
    this.#begin();
    try {
      const table = this.connection.query(sql);
      // The engine passes over a call that fails while it folds constants.
      if (this.bridge.failure) throw this.bridge.failure;
      return table;
    } catch (error) {
      throw this.bridge.failure ?? error;
    } finally {
      this.#end();
    }
  }

  /** Computes each batch only when it is asked for. */
  async *stream(sql: string): AsyncGenerator<RecordBatch> {
    this.#begin();
    try {
      yield* await this.connection.send(sql, true);
      // A stream that fails part of the way just ends.
      if (this.bridge.failure) throw this.bridge.failure;
    } catch (error) {
      throw this.bridge.failure ?? error;
    } finally {
      this.#end();
    }
  }

  #begin(): void {
    // The engine finds its runtime in a global, which another engine on this thread may have set since.
    globalThis.DUCKDB_RUNTIME = this.runtime;
    this.bridge.failure = undefined;
    this.connection.query('BEGIN TRANSACTION READ ONLY');
  }

  #end(): void {
    this.connection.query('ROLLBACK');
  }
}
