import { signal } from '@preact/signals';
import { useEffect } from 'preact/hooks';
import { Button } from '../widgets/buttons';
import { Notice } from '../widgets/states';
import { reportFailure, toast } from '../widgets/toast';
import { useDump } from '../widgets/use-dump';
import { autosaveOf, canAutosave } from './autosave';
import { recordedFor } from './recorded';
import { downloadInvestigation } from './transfer';

/** Whether the browser has promised not to evict this site's storage. */
const persisted = signal<boolean | undefined>(undefined);

async function askToPersist(): Promise<void> {
  persisted.value = await navigator.storage.persist();
  if (!persisted.value)
    toast('The browser declined. It usually agrees once Holdfast is installed or bookmarked.');
}

/** True when nothing but evictable storage holds what was recorded about this dump. */
export function useAtRisk(): boolean {
  const { state } = autosaveOf(recordedFor(useDump()));
  useEffect(() => void navigator.storage.persisted().then((promised) => (persisted.value = promised)), []);
  return persisted.value === false && state.value.kind !== 'on';
}

/** Says how safe notes and stars are, and offers to make them safer. */
export function KeepingNotice() {
  const dump = useDump();
  const autosave = autosaveOf(recordedFor(dump));
  const state = autosave.state.value;
  const atRisk = useAtRisk();
  if (state.kind === 'on') {
    return (
      <Notice actions={<Button onClick={() => autosave.stop().catch(reportFailure)}>Stop saving</Button>}>
        Every change is also saved to {state.file}.
      </Notice>
    );
  }
  if (state.kind === 'paused') return null;
  const keep = canAutosave ? (
    <Button onClick={() => autosave.start().catch(reportFailure)}>Keep a file saved…</Button>
  ) : (
    <Button onClick={() => downloadInvestigation(dump).catch(reportFailure)}>Export a copy</Button>
  );
  if (!atRisk)
    return (
      <Notice actions={keep}>Notes and stars are kept in this browser until you clear its site data.</Notice>
    );
  return (
    <Notice
      kind="warning"
      actions={
        <>
          <Button onClick={() => askToPersist().catch(reportFailure)}>Ask it not to</Button>
          {keep}
        </>
      }
    >
      This browser may evict Holdfast’s storage when the disk runs low, notes and stars included.
    </Notice>
  );
}

/** On every view, because someone who set it up counts on it. */
export function AutosavePaused() {
  const autosave = autosaveOf(recordedFor(useDump()));
  const state = autosave.state.value;
  if (state.kind !== 'paused') return null;
  return (
    <Notice
      kind="warning"
      actions={
        <>
          <Button onClick={() => autosave.resume().catch(reportFailure)}>Resume</Button>
          <Button onClick={() => autosave.stop().catch(reportFailure)}>Stop saving</Button>
        </>
      }
    >
      Saving to {state.file} is paused. {state.problem ?? 'The browser needs your permission again.'}
    </Notice>
  );
}
