import { useState } from 'preact/hooks';
import { formatBytes } from '../../heap/wording';
import type { Place } from '../../investigation/place';
import type { Finding } from '../../leaks/verdicts/conclusion';
import { conclusionNote, entriesSentence } from '../../leaks/verdicts/conclusion-note';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { leaveToLog, recordedFor } from '../investigation/recorded';
import { go } from '../navigation/navigation';
import { Button } from '../widgets/buttons';
import { Dialog, showDialog } from '../widgets/dialog';
import { Notice } from '../widgets/states';
import { toast } from '../widgets/toast';
import { TextField } from './text-field';
import { verdictsOf } from './use-verdicts';

export async function conclude(dump: OpenDump, address: string): Promise<void> {
  const finding = await dump.ask(
    'conclusion',
    { object: address, verdicts: verdictsOf(dump) },
    { visibility: 'all' },
  );
  const note = await showDialog<string>((close) => <ConcludeDialog finding={finding} close={close} />);
  if (note === undefined) return;
  const place: Place = { kind: 'object', address };
  leaveToLog(recordedFor(dump).notes.write(place, note, []).saved);
  go(place, { dump });
  toast("The conclusion is in this object's note.");
}

function ConcludeDialog({ finding, close }: { finding: Finding; close(note?: string): void }) {
  const { faultyReference, applicationField, freedBytes, alsoHeldBy } = finding;
  const [words, setWords] = useState({ rootCause: '', howToReproduce: '', notChecked: '' });
  const field = (name: keyof typeof words) => ({
    value: words[name],
    onChange: (value: string) => setWords({ ...words, [name]: value }),
  });
  return (
    <Dialog
      title="Conclude"
      onClose={() => close()}
      actions={
        <>
          <Button onClick={() => close()}>Cancel</Button>
          <Button
            kind="primary"
            disabled={!words.rootCause.trim()}
            onClick={() => close(conclusionNote(finding, words))}
          >
            Write the note
          </Button>
        </>
      }
    >
      <p>
        The faulty reference is <code>{faultyReference}</code>
        {applicationField && (
          <>
            , by way of <code>{applicationField}</code>
          </>
        )}
        .{freedBytes > 0 && ` Clearing it frees ${formatBytes(freedBytes)}.`} {entriesSentence(finding)}
      </p>
      {alsoHeldBy.length > 0 && (
        <Notice kind="warning">
          Clearing it is not enough. The object is also held by {alsoHeldBy.join('; ')}.
        </Notice>
      )}
      <TextField
        label="Root cause"
        hint="What set the field, and why did nothing clear it?"
        autoFocus
        {...field('rootCause')}
      />
      <TextField label="How to reproduce" {...field('howToReproduce')} />
      <TextField label="Not checked" {...field('notChecked')} />
    </Dialog>
  );
}
