import { SqlProblem } from '../../sql/model';
import { EXAMPLES } from '../../sql/reference';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { Answered } from '../widgets/answered';
import { Button } from '../widgets/buttons';
import { Empty, Notice } from '../widgets/states';
import type { Answer } from '../widgets/use-answer';
import { Results } from './results';
import type { RunResult } from './use-run';

const STARTERS = EXAMPLES.slice(0, 3);

interface OutcomeProps {
  dump: OpenDump;
  answer: Answer<RunResult>;
  onLoad(sql: string): void;
}

/** What lies under the editor: rows, a plan, what went wrong, or where to start. */
export function Outcome({ dump, answer, onLoad }: OutcomeProps) {
  const { error, loading, value, cancelled } = answer;
  if (error instanceof SqlProblem) {
    const translation = /OQL.*\n(.*)/s.exec(error.message)?.[1];
    return (
      <Notice
        kind="danger"
        actions={translation && <Button onClick={() => onLoad(translation)}>Run that</Button>}
      >
        <span class="sql-problem">{error.message}</span>
      </Notice>
    );
  }
  if (!error && !loading && !value && !cancelled) {
    const starters = STARTERS.map(({ title, sql }) => <Button onClick={() => onLoad(sql)}>{title}</Button>);
    return (
      <Empty title="Every class is a table" actions={starters}>
        Write a query and press Ctrl+Enter, or start from one of these.
      </Empty>
    );
  }
  return (
    <Answered answer={answer} label="Running the query…">
      {(result) =>
        'plan' in result ? (
          <pre class="sql-plan" role="region" aria-label="Plan" tabIndex={0}>
            {result.plan}
          </pre>
        ) : (
          <Results key={result} dump={dump} run={result.run} first={result.page} />
        )
      }
    </Answered>
  );
}
