import type { AGUIEvent } from '@ag-ui/core';
import { Download } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { callsOf, type Reply } from '../../../chat/run/reply';
import { plural } from '../../../heap/wording';
import { Button } from '../../widgets/buttons';
import { Dialog, showDialog } from '../../widgets/dialog';
import { download } from '../../widgets/download';

export const showRunDetails = (reply: Reply) =>
  showDialog((close) => <RunDetails reply={reply} close={close} />);

function RunDetails({ reply, close }: { reply: Reply; close(): void }) {
  const { id, model, exposure, steps, events } = reply;
  const secondsTo = (event?: AGUIEvent) =>
    `${(((event?.timestamp ?? 0) - (events[0]?.timestamp ?? 0)) / 1000).toFixed(2)} s`;
  const save = () =>
    download(`run-${id}.json`, new Blob([JSON.stringify(events, null, 2)], { type: 'application/json' }));
  return (
    <Dialog
      title="Run details"
      onClose={close}
      actions={
        <Button icon={Download} onClick={save}>
          Download the events
        </Button>
      }
    >
      <dl class="facts">
        <dt>Model</dt>
        <dd>{model}</dd>
        <dt>Heap values</dt>
        <dd>{exposure}</dd>
        <dt>Elapsed</dt>
        <dd>
          {secondsTo(events.at(-1))}, for {plural(steps.length, 'turn')} and{' '}
          {plural(callsOf([reply]).length, 'call')}
        </dd>
      </dl>
      <ol class="run-events plain-list" aria-label="AG-UI events">
        {events.map((event) => (
          <EventRow event={event} time={secondsTo(event)} />
        ))}
      </ol>
    </Dialog>
  );
}

function EventRow({ event, time }: { event: AGUIEvent; time: string }) {
  const [open, setOpen] = useState(false);
  const gist = ['toolCallName', 'delta', 'stepName', 'name', 'activityType', 'message', 'content']
    .map((key) => (event as Record<string, unknown>)[key])
    .find((value) => typeof value === 'string');
  return (
    <li>
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary class="row">
          <span class="numeric muted">{time}</span>
          <span class="mono">{event.type}</span>
          <span class="truncate muted">{gist?.slice(0, 120)}</span>
        </summary>
        {open && <pre>{JSON.stringify(event, null, 2)}</pre>}
      </details>
    </li>
  );
}
