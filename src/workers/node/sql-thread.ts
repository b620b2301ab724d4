import { createDuckDB, DEFAULT_RUNTIME, VoidLogger } from '@duckdb/duckdb-wasm/blocking';
import { SqlSession } from '../../session/sql-session';
import { nodePlatform } from './platform';
import { exposeToParent } from './threads';

exposeToParent(new SqlSession(nodePlatform(), { createDuckDB, DEFAULT_RUNTIME, VoidLogger }));
