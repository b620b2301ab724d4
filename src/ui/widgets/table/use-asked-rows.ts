import { useCallback, useState } from 'preact/hooks';
import type { AnswerOf, ArgsOf, QuestionName } from '../../../analyses/questions';
import { useDump } from '../use-dump';
import type { LoadRows } from './table-model';

/** A table's rows from a paged question, and the answer for its first page, which has the totals. */
export function useAskedRows<Name extends QuestionName, Row>(
  name: Name,
  args: ArgsOf<Name>,
  rowsOf: (answer: AnswerOf<Name>) => Row[],
): [rows: LoadRows<Row>, first: AnswerOf<Name> | undefined] {
  const dump = useDump();
  const [first, setFirst] = useState<{ from: LoadRows<Row>; answer: AnswerOf<Name> }>();
  const rows: LoadRows<Row> = useCallback(
    async (paging, task) => {
      const answer = await dump.ask(name, { ...(args as object), ...paging } as ArgsOf<Name>, {
        ...task,
        visibility: 'all',
      });
      if (paging.offset === 0 && !task.signal.aborted) setFirst({ from: rows, answer });
      return { total: (answer as { total: number }).total, rows: rowsOf(answer) };
    },
    [dump, dump.revision.value, name, JSON.stringify(args)],
  );
  return [rows, first?.from === rows ? first.answer : undefined];
}
