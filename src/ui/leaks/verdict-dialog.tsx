import { useState } from 'preact/hooks';
import type { Obj } from '../../heap/obj';
import { nameOf } from '../../heap/wording';
import { LONGEST_REASON, VERDICTS, type Verdict } from '../../investigation/verdicts';
import type { Contradictions } from '../../leaks/verdicts/contradictions';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { leaveToLog, recordedFor } from '../investigation/recorded';
import { Button, Segmented } from '../widgets/buttons';
import { Dialog, showDialog } from '../widgets/dialog';
import { messageOf } from '../widgets/format';
import { Notice } from '../widgets/states';
import { TextField } from './text-field';
import { verdictsOf } from './use-verdicts';
import './leaks.css';

const MEANINGS: Record<Verdict, string> = {
  STUCK: 'It should be gone. So should everything below it on a chain.',
  EXPECTED: 'It belongs in memory. So does everything above it on a chain.',
  UNKNOWN: 'It cannot be told, whatever an inspector says.',
};

export const editVerdict = (obj: Obj, dump: OpenDump, proposed?: Verdict): void =>
  void showDialog((close) => (
    <VerdictDialog obj={obj} dump={dump} proposed={proposed} close={() => close()} />
  ));

function VerdictDialog({
  obj,
  dump,
  proposed,
  close,
}: {
  obj: Obj;
  dump: OpenDump;
  proposed?: Verdict;
  close(): void;
}) {
  const { address } = obj;
  const { verdicts } = recordedFor(dump);
  const recorded = verdicts.at(address);
  const [verdict, setVerdict] = useState(proposed ?? recorded?.verdict ?? 'STUCK');
  const [reason, setReason] = useState(recorded?.reason ?? '');
  const [disagreement, setDisagreement] = useState<Contradictions>();
  const [problem, setProblem] = useState<string>();
  const [checking, setChecking] = useState(false);

  async function record() {
    if (!reason.trim() || checking) return;
    setChecking(true);
    try {
      await verdicts.loaded;
      const found = await dump.ask(
        'contradictions',
        { object: address, verdict, verdicts: verdictsOf(dump) },
        { visibility: 'all' },
      );
      // Only what the person has been shown is overruled.
      if (found.addresses.some((other) => !disagreement?.addresses.includes(other)))
        return setDisagreement(found);
      leaveToLog(verdicts.set({ address, verdict, reason: reason.trim() }, found.addresses));
      close();
    } catch (error) {
      setProblem(messageOf(error));
    } finally {
      setChecking(false);
    }
  }

  function clear() {
    leaveToLog(verdicts.clear(address));
    close();
  }

  return (
    <Dialog
      title={`Verdict on ${nameOf(obj)} ${address}`}
      onClose={close}
      actions={
        <>
          {recorded && (
            <Button kind="quiet" onClick={clear}>
              Clear the verdict
            </Button>
          )}
          <Button onClick={close}>Cancel</Button>
          <Button
            kind={disagreement ? 'danger' : 'primary'}
            disabled={!reason.trim() || checking}
            onClick={record}
          >
            {disagreement ? 'Overrule and record' : 'Record'}
          </Button>
        </>
      }
    >
      <div class="row">
        <Segmented
          label="Verdict"
          options={VERDICTS}
          value={verdict}
          onChange={(chosen) => (setVerdict(chosen), setDisagreement(undefined))}
        />
      </div>
      <p class="muted">{MEANINGS[verdict]}</p>
      <TextField
        label="Reason"
        hint="What in the dump or the source shows it?"
        maxLength={LONGEST_REASON}
        value={reason}
        onChange={setReason}
        autoFocus
      />
      {disagreement && (
        <Notice kind="danger">
          This contradicts what is recorded already.
          <ul class="disagreement">
            {disagreement.prose.map((line) => (
              <li>{line}</li>
            ))}
          </ul>
        </Notice>
      )}
      {problem && <Notice kind="danger">{problem}</Notice>}
    </Dialog>
  );
}
