import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { plural } from '../../heap/wording';
import { CALLS_KEPT, type Conclusion, type LoggedCall, type Session } from '../../investigation/agent-log';
import { formatLink } from '../../investigation/link';
import { parsePlace, type Place } from '../../investigation/place';
import { dumps } from '../../tools/dumps/browser-dumps';
import { Button } from '../widgets/buttons';
import { formatAgo, formatTime } from '../widgets/format';
import { PlaceLink } from '../widgets/links';
import { Badge } from '../widgets/states';
import { connections } from './agents';
import './agents.css';

/** Drawn at first, and added by each "Show earlier": a flood of calls must not slow the window. */
const CALLS_AT_ONCE = 100;
const clock = new Intl.DateTimeFormat('en-GB', { timeStyle: 'medium' });

interface SessionLogProps {
  session: Session;
  startsOpen: boolean;
  /** About the dump in sight, where an agent that is still at work is shown unfolded too. */
  isCurrent: boolean;
}

export function SessionLog({ session, startsOpen, isCurrent }: SessionLogProps) {
  const connected = connections.open.value.some((live) => live.session === session.session);
  const [open, setOpen] = useState(startsOpen || (connected && isCurrent));
  const [shown, setShown] = useState(CALLS_AT_ONCE);
  const { calls, client, via } = session;
  const latest = calls[calls.length - 1];
  const refused = calls.filter(({ outcome }) => outcome === 'refused').length;
  const conclusion = calls.findLast((call) => call.conclusion)?.conclusion;
  return (
    <details class="agent-session" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <strong>{client}</strong>
        <span class="muted truncate">via {via}</span>
        {connected && <Badge kind="success">Connected</Badge>}
        {conclusion && <Badge kind="accent">Concluded: {conclusion.faultyReference}</Badge>}
        <span class="spacer" />
        {refused > 0 && <span class="agent-refusal">{refused} refused</span>}
        <span class="muted">
          {calls.length >= CALLS_KEPT && 'the latest '}
          {plural(calls.length, 'call')}
        </span>
        <time class="muted" title={formatTime(latest.at)}>
          {formatAgo(latest.at)}
        </time>
      </summary>
      {open && calls.length > shown && (
        <Button kind="quiet" onClick={() => setShown(shown + CALLS_AT_ONCE)}>
          Show earlier ({plural(calls.length - shown, 'call')})
        </Button>
      )}
      {open && (
        <ol class="plain-list">
          {calls.slice(-shown).map((call) => (
            <CallRow key={call.id} call={call} />
          ))}
        </ol>
      )}
    </details>
  );
}

function CallRow({ call }: { call: LoggedCall }) {
  const { verb, thing, reason, outcome, refusal, conclusion, milliseconds } = call;
  const place = call.place === undefined ? undefined : parsePlace(call.place);
  return (
    <li class={`agent-call ${outcome === 'refused' ? 'refused' : ''}`}>
      <time class="muted numeric">{clock.format(call.at)}</time>
      <div>
        <p title={`${call.tool} ${call.arguments}`}>
          {verb}{' '}
          {place ? (
            <LinkIn call={call} place={place}>
              {thing}
            </LinkIn>
          ) : (
            thing
          )}
          {reason && <span class="muted"> — {reason}</span>}{' '}
          {outcome === 'cancelled' && <Badge>Cancelled</Badge>}
        </p>
        {outcome === 'refused' && <p class="agent-refusal">Refused: {refusal}</p>}
        {conclusion && <Concluded {...conclusion} />}
      </div>
      {milliseconds >= 1000 && <span class="muted numeric">{(milliseconds / 1000).toFixed(1)} s</span>}
    </li>
  );
}

/** Into the dump that the call was about, which the window reopens or asks for if it is not open. */
function LinkIn({ call, place, children }: { call: LoggedCall; place: Place; children: ComponentChildren }) {
  const { dump: identity, fileName } = call;
  if (!identity || !fileName) return <>{children}</>;
  const dump = dumps.open.value.find(
    (open) => open.identity.value === identity && open.state.value !== 'failed',
  );
  if (!dump) return <a href={formatLink({ fileName, identity, place })}>{children}</a>;
  return (
    <PlaceLink place={place} dump={dump}>
      {children}
    </PlaceLink>
  );
}

function Concluded({ faultyReference, rootCause }: Conclusion) {
  return (
    <p class="agent-conclusion">
      <strong class="mono">{faultyReference}</strong> is at fault. {rootCause}
    </p>
  );
}
