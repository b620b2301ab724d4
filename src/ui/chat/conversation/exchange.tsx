import { ChartColumn, CornerDownRight, Info, ShieldAlert, ShieldCheck } from 'lucide-preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { keepingUnits } from '../../../chat/proof/claims';
import { tally } from '../../../chat/proof/evidence';
import { splitFollowUps } from '../../../chat/run/follow-ups';
import type { Reply, Step } from '../../../chat/run/reply';
import { plural } from '../../../heap/wording';
import { go } from '../../navigation/navigation';
import { PlaceLink } from '../../widgets/links';
import { useThread } from '../thread';
import { CallRow } from './call-row';
import { Failure } from './failure';
import { ProvedProse } from './proved-prose';
import { showRunDetails } from './run-details';

interface ExchangeProps {
  reply: Reply;
  isSelected: boolean;
  isRunning: boolean;
  /** It is the last, and the model is free. */
  canGoOn: boolean;
}

/** A question and its reply. Clicking it brings its visuals back. */
export function Exchange({ reply, isSelected, isRunning, canGoOn }: ExchangeProps) {
  const { conversation, ask, replies } = useThread();
  const { question, steps, outcome, followUps, surfaces } = reply;
  const place = { kind: 'chat', conversation, reply: reply.id } as const;
  function select({ target }: MouseEvent) {
    const isForSomethingElse =
      (target as Element).closest('a, button, summary') || getSelection()?.isCollapsed === false;
    if (!isSelected && !isForSomethingElse) go(place, { replace: true });
  }
  return (
    <article class={isSelected && replies.length > 1 ? 'exchange selected' : 'exchange'} onClick={select}>
      <p class="question">{question}</p>
      <div class="reply">
        {steps.map((step, at) => (
          <StepView key={at} step={step} reply={reply} isRunning={isRunning} />
        ))}
        {isRunning && !outcome && <Working reply={reply} />}
        {outcome?.kind === 'failed' && (
          <Failure {...outcome} onRetry={canGoOn ? () => ask(question) : undefined} />
        )}
        {outcome?.kind === 'stopped' && <Aside text="Stopped." />}
        {!outcome && !isRunning && (
          <Aside text="Not finished: the page closed, or it is running in another tab." />
        )}
        {!isRunning && (
          <footer class="row muted">
            <Verdict reply={reply} />
            <span class="spacer" />
            {surfaces.size > 0 && (
              <PlaceLink place={place}>
                <ChartColumn /> {plural(surfaces.size, 'visual')}
              </PlaceLink>
            )}
            <button type="button" onClick={() => void showRunDetails(reply)}>
              Run details
            </button>
          </footer>
        )}
      </div>
      {canGoOn && followUps.length > 0 && (
        <div class="follow-ups" role="group" aria-label="Follow-ups">
          {followUps.map((text) => (
            <button key={text} type="button" onClick={() => ask(text)}>
              <CornerDownRight />
              {text}
            </button>
          ))}
        </div>
      )}
    </article>
  );
}

function StepView({ step, reply, isRunning }: { step: Step; reply: Reply; isRunning: boolean }) {
  const { prose } = splitFollowUps(step.text);
  // The last digits of a figure may still be on their way.
  const isWriting = isRunning && step === reply.steps.at(-1) && step.calls.length === 0;
  const shown = isWriting ? prose.replace(/\b\d[\w.,]{0,24} ?\w{0,5}$/, '') : prose;
  return (
    <>
      {step.notices.map((text) => (
        <Aside text={text} />
      ))}
      {step.reasoning.trim() && (
        <details class="reasoning muted">
          <summary>Reasoning</summary>
          <p>{step.reasoning.trim()}</p>
        </details>
      )}
      {shown && <ProvedProse text={shown} reply={reply} />}
      {step.calls.map((call) => (
        <CallRow key={call.id} call={call} isRunning={isRunning} />
      ))}
    </>
  );
}

const Aside = ({ text }: { text: string }) => (
  <p class="reply-aside muted">
    <Info />
    {text}
  </p>
);

/** A clock and not a spinner, which would take a core from a model that runs on this machine. */
function Working({ reply: { model, steps, events } }: { reply: Reply }) {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const secondsSince = (at: number) =>
    Math.max(0, Math.floor((now - (events.at(at)?.timestamp ?? now)) / 1000));
  const step = steps.at(-1);
  const doing = step?.calls.length
    ? 'Reading the heap'
    : step?.text
      ? 'Writing'
      : step?.reasoning
        ? 'Thinking'
        : `Waiting for ${model}`;
  return (
    <p class="working muted" aria-hidden>
      <span class="truncate">{doing}…</span>
      <span class="numeric">{secondsSince(0)} s</span>
    </p>
  );
}

function Verdict({ reply }: { reply: Reply }) {
  const evidence = useThread().evidenceFor(reply);
  const { proved, unproved } = useMemo(
    () => tally(keepingUnits(reply.steps.map(({ text }) => splitFollowUps(text).prose).join('\n')), evidence),
    [reply, evidence],
  );
  if (unproved > 0)
    return (
      <span class="proof-tally unproved">
        <ShieldAlert /> {unproved} of {plural(proved + unproved, 'figure')} unsupported
      </span>
    );
  return proved > 0 ? (
    <span class="proof-tally">
      <ShieldCheck /> {plural(proved, 'figure')} found in results
    </span>
  ) : null;
}
