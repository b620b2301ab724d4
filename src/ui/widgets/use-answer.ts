import { useEffect, useRef, useState } from 'preact/hooks';
import type { AnswerOf, ArgsOf, QuestionName } from '../../analyses/questions';
import type { Task } from '../../index/task';
import { useDump } from './use-dump';

export interface Answer<Value> {
  /** While `loading`, the answer to the previous arguments, so that a screen does not blink. */
  value: Value | undefined;
  error: unknown;
  loading: boolean;
  /** It has been loading for so long that the previous answer would mislead. */
  slow: boolean;
  cancelled: boolean;
  /** From 0 to 1, once the work has reported any. */
  progress: number | undefined;
  cancel(): void;
  retry(): void;
}

interface Outcome<Value> {
  run: object;
  done: boolean;
  value?: Value;
  error?: unknown;
  cancelled?: boolean;
  slow?: boolean;
  progress?: number;
}

const SLOW_MS = 400;

/** Runs `work` whenever `inputs` change, and cancels the run before. Without `work`, there is no answer. */
export function useWork<Value>(
  work: ((task: Task) => Promise<Value>) | undefined,
  inputs: unknown[],
): Answer<Value> {
  const [attempt, setAttempt] = useState(0);
  const [outcome, setOutcome] = useState<Outcome<Value>>();
  const all = [...inputs, attempt, !work];
  const latest = useRef({ inputs: all, controller: new AbortController() });
  if (all.some((input, at) => !Object.is(input, latest.current.inputs[at]))) {
    latest.current = { inputs: all, controller: new AbortController() };
  }
  const run = latest.current;

  useEffect(() => {
    if (!work) return setOutcome(undefined);
    const { signal } = run.controller;
    const report = (news: Partial<Outcome<Value>>) =>
      signal.aborted ||
      setOutcome((last) => {
        if (last?.run !== run) return { run, done: false, value: last?.value, ...news };
        return last.done ? last : { ...last, ...news };
      });
    const timer = setTimeout(() => report({ slow: true }), SLOW_MS);
    void work({ signal, onProgress: (progress) => report({ progress }) })
      .then(
        (value) => report({ done: true, value }),
        (error: unknown) => report({ done: true, value: undefined, error }),
      )
      .finally(() => clearTimeout(timer));
    return () => run.controller.abort();
  }, [run]);

  const own = outcome?.run === run ? outcome : undefined;
  return {
    value: work && outcome?.value,
    error: own?.error,
    loading: work !== undefined && !own?.done,
    slow: own?.slow === true && !own.done,
    cancelled: own?.cancelled ?? false,
    progress: own?.progress,
    cancel() {
      run.controller.abort();
      setOutcome({ run, done: true, cancelled: true });
    },
    retry: () => setAttempt(attempt + 1),
  };
}

/** Asks the surrounding dump, and again when the arguments or the dump change. `undefined` asks nothing. */
export function useAnswer<Name extends QuestionName>(
  name: Name,
  args: ArgsOf<Name> | undefined,
): Answer<AnswerOf<Name>> {
  return useDumpWork(args && ((ask) => ask(name, args)), [name, JSON.stringify(args)]);
}

/** The answer says which page it is, since the previous one stays in sight while the next loads. */
export function usePagedAnswer<Name extends QuestionName>(
  name: Name,
  args: ArgsOf<Name> & { offset: number },
) {
  return useDumpWork(
    async (ask) => ({ ...(await ask(name, args)), offset: args.offset }),
    [name, JSON.stringify(args)],
  );
}

type Ask = <Name extends QuestionName>(name: Name, args: ArgsOf<Name>) => Promise<AnswerOf<Name>>;

/** The person sees every value. */
function useDumpWork<Value>(
  work: ((ask: Ask) => Promise<Value>) | undefined,
  inputs: unknown[],
): Answer<Value> {
  const dump = useDump();
  return useWork(
    work && ((task) => work((name, args) => dump.ask(name, args, { ...task, visibility: 'all' }))),
    [dump, dump.revision.value, ...inputs],
  );
}
