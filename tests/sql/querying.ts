import type { Heap } from '../../src/heap/heap';
import type { Visibility } from '../../src/heap/obj';
import { isObjectCell } from '../../src/sql/model';
import { QueryRunner } from '../../src/sql/query-runner';
import { compileSqlEngine, loadDuckDb } from '../support/sql-engine';

const labelled = (cell) =>
  Array.isArray(cell) ? cell.map(labelled) : isObjectCell(cell) ? cell.label : cell;

/** The real engine on this thread. Objects in `rows` are their labels. */
export async function querying(heap: Heap | Promise<Heap>) {
  const runner = await QueryRunner.start(loadDuckDb(), await compileSqlEngine(), heap);
  const page = (sql: string, visibility: Visibility = 'all') =>
    runner.page({ sql, offset: 0, limit: 5000, fresh: true }, visibility);
  const rows = async (sql: string, visibility?: Visibility) =>
    (await page(sql, visibility)).rows.map(labelled);
  async function problem(sql: string, visibility?: Visibility) {
    const error = await page(sql, visibility).then(
      ({ rows }) => new Error(`It gave ${JSON.stringify(rows).slice(0, 300)}`),
      (error) => error,
    );
    if (error.name !== 'Refusal') throw error;
    return { message: error.message, at: error.span && sql.slice(error.span.from, error.span.to) };
  }
  return { runner, page, rows, problem };
}
