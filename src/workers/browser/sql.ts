import { createDuckDB, DEFAULT_RUNTIME, VoidLogger } from 'duckdb-browser-blocking';
import { expose } from 'comlink';
import { SqlSession } from '../../session/sql-session';
import { holdLifeLock } from './life-lock';
import { browserPlatform } from './platform';

expose(new SqlSession(browserPlatform, { createDuckDB, DEFAULT_RUNTIME, VoidLogger }));
holdLifeLock();
