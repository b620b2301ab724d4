import type { Page } from '../../sql/model';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { sqlOf } from '../../tools/sql/sql-engine';
import { useWork, type Answer } from '../widgets/use-answer';
import type { Chosen } from './sql-editor';

/** Rows to scroll through. More would make `SELECT *` on a large class slow, and an export has them all. */
export const KEPT_ROWS = 50_000;
/** Enough for a chart, and for the first screens of the table. */
const FIRST_ROWS = 200;

export interface Run extends Chosen {
  mode: 'rows' | 'plan';
  /** How long it took the first time. After that, its rows are those that the engine kept. */
  milliseconds?: number;
}

export type RunResult = { run: Run; page: Page } | { run: Run; plan: string };

export function useRun(dump: OpenDump, run: Run | undefined): Answer<RunResult> {
  async function work(run: Run, signal: AbortSignal | undefined): Promise<RunResult> {
    const options = { signal, visibility: 'all' } as const;
    if (run.mode === 'plan') return { run, plan: await sqlOf(dump).explain(run.sql, options) };
    const started = performance.now();
    const fresh = run.milliseconds === undefined;
    const page = await sqlOf(dump).page(
      { sql: run.sql, offset: 0, limit: FIRST_ROWS, keep: KEPT_ROWS, fresh },
      options,
    );
    run.milliseconds ??= performance.now() - started;
    return { run, page };
  }
  return useWork(run && (({ signal }) => work(run, signal)), [dump, dump.revision.value, run]);
}
