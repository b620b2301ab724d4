import { FileKey } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { isFileNeeded } from '../../heap/refusal';
import { requestFile } from '../opening/request-file';
import { Button } from './buttons';
import { Empty, Failed, Loading } from './states';
import type { Answer } from './use-answer';
import { useDump } from './use-dump';

interface AnsweredProps<Value> {
  answer: Answer<Value>;
  /** What the work is called while it runs. */
  label?: string;
  /** What to show instead when the answer holds nothing, or false. */
  empty?(value: Value): ComponentChildren;
  children(value: Value): ComponentChildren;
}

/** Draws an answer, or says why there is none yet and what to do about it. */
export function Answered<Value>({ answer, label, empty, children }: AnsweredProps<Value>) {
  const { value, error, loading, progress } = answer;
  if (isFileNeeded(error)) return <FileWanted />;
  if (error) return <Failed error={error} onRetry={answer.retry} />;
  if (answer.cancelled)
    return <Empty actions={<Button onClick={answer.retry}>Run again</Button>}>Cancelled.</Empty>;
  if (answer.slow || (loading && value === undefined)) {
    return <Loading label={label} progress={progress} onCancel={answer.cancel} />;
  }
  return <>{value !== undefined && (empty?.(value) || children(value))}</>;
}

export function FileWanted() {
  const dump = useDump();
  return (
    <Empty
      icon={FileKey}
      actions={<Button onClick={() => requestFile(dump)}>Allow access to the file</Button>}
    >
      Values are read from {dump.fileName}, and only its index is open.
    </Empty>
  );
}
