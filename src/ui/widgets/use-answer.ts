import { useEffect, useRef, useState } from 'preact/hooks';
import type { AnswerOf, ArgsOf, QuestionName } from '../../analyses/questions';
import type { Task } from '../../index/task';
import { useDump } from './use-dump';

export interface Answer<Value> {
  /** While `loading`, the answer to the previous arguments, so that a screen does not blink. */
  value: Value | undefined;
  error: unknown;
  loading: boolean;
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
  progress?: number;
}

/** Runs `work` whenever `inputs` change, and cancels the run before. Without `work`, there is no answer. */
export function useWork<Value>(work: ((task: Task) => Promise<Value>) | undefined, inputs: unknown[]): Answer<Value> {
  const [attempt, setAttempt] = useState(0);
  const [outcome, setOutcome] = useState<Outcome<Value>>();
  const all = [...inputs, attempt, !work];
  const latest = useRef({ inputs: all, controller: new AbortController() });
  if (all.some((input, at) => !Object.is(input, latest.current.inputs[at]))) {
    latest.current = { inputs: all, controller: new AbortController() };
  }
  const run = latest.current;

  useEffect(() => {
    const { signal } = run.controller;
    const settle = (result: Partial<Outcome<Value>>) => signal.aborted || setOutcome({ run, done: true, ...result });
    const onProgress = (progress: number) =>
      signal.aborted ||
      setOutcome((last) => (last?.run === run && last.done ? last : { run, done: false, value: last?.value, progress }));
    work?.({ signal, onProgress }).then(
      (value) => settle({ value }),
      (error: unknown) => settle({ error }),
    );
    return () => run.controller.abort();
  }, [run]);

  const own = outcome?.run === run ? outcome : undefined;
  return {
    value: work && outcome?.value,
    error: own?.error,
    loading: work !== undefined && !own?.done,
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
export function useAnswer<Name extends QuestionName>(name: Name, args: ArgsOf<Name> | undefined): Answer<AnswerOf<Name>> {
  return useDumpWork(args && ((ask) => ask(name, args)), [name, JSON.stringify(args)]);
}

/** The answer says which page it is, since the previous one stays in sight while the next loads. */
export function usePagedAnswer<Name extends QuestionName>(name: Name, args: ArgsOf<Name> & { offset: number }) {
  return useDumpWork(async (ask) => ({ ...(await ask(name, args)), offset: args.offset }), [name, JSON.stringify(args)]);
}

type Ask = <Name extends QuestionName>(name: Name, args: ArgsOf<Name>) => Promise<AnswerOf<Name>>;

/** The person sees every value. */
function useDumpWork<Value>(work: ((ask: Ask) => Promise<Value>) | undefined, inputs: unknown[]): Answer<Value> {
  const dump = useDump();
  return useWork(work && ((task) => work((name, args) => dump.ask(name, args, { ...task, visibility: 'all' }))), [
    dump,
    dump.revision.value,
    ...inputs,
  ]);
}
