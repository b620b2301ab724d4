import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
let engine: Promise<WebAssembly.Module> | undefined;

export const loadDuckDb = () => require('@duckdb/duckdb-wasm/blocking');

export const compileSqlEngine = () =>
  (engine ??= WebAssembly.compile(readFileSync(require.resolve('@duckdb/duckdb-wasm/dist/duckdb-eh.wasm'))));
