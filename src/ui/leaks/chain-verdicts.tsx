import { CircleCheck, Copy, Scissors } from 'lucide-preact';
import type { Obj } from '../../heap/obj';
import { nameOf, plural } from '../../heap/wording';
import type { Judgement, JudgedStep } from '../../leaks/model';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { go } from '../navigation/navigation';
import type { ChainSectionProps } from '../panes/chain-pane';
import { Button } from '../widgets/buttons';
import { CodeName } from '../widgets/code-name';
import { Notice } from '../widgets/states';
import { copyText, reportFailure } from '../widgets/toast';
import { useDump } from '../widgets/use-dump';
import { conclude } from './conclude-dialog';
import { verdictsOf } from './use-verdicts';
import { editVerdict } from './verdict-dialog';
import './leaks.css';

/** At the top of a chain that has something STUCK on it. */
export function LeakStatus({
  address,
  chain: { faultyReference, applicationField, unsolved, steps },
}: ChainSectionProps) {
  const dump = useDump();
  if (unsolved) {
    const suspects = steps.filter(({ suspect }) => suspect).length;
    return (
      <Notice kind="warning">
        {suspects > 1 ? (
          <>
            <strong>{plural(suspects, 'reference')} are suspect.</strong> From the bottom up, click each
            UNKNOWN and say whether that object should still exist.
          </>
        ) : (
          unsolved
        )}
      </Notice>
    );
  }
  if (!faultyReference) return null;
  return (
    <div class="leak-solved" role="status">
      <strong class="row">
        <CircleCheck /> Leak solved
      </strong>
      <code>{faultyReference}</code>
      {applicationField && !applicationField.endsWith(faultyReference) && (
        <span class="muted">
          by way of <CodeName text={applicationField} />
        </span>
      )}
      <div>
        <Button kind="primary" onClick={() => conclude(dump, address).catch(reportFailure)}>
          Conclude…
        </Button>
      </div>
    </div>
  );
}

export function ChainActions({ address, chain }: ChainSectionProps) {
  const dump = useDump();
  if (chain.steps.length === 0) return null;
  return (
    <div class="leak-actions">
      <Button icon={Scissors} onClick={() => go({ kind: 'fix', target: address })}>
        Plan a fix
      </Button>
      {(chain.faultyReference ?? chain.unsolved) && <CopyTrace dump={dump} address={address} />}
    </div>
  );
}

export function CopyTrace({ dump, address }: { dump: OpenDump; address: string }) {
  const copy = () =>
    dump
      .ask('leakTrace', { object: address, verdicts: verdictsOf(dump) }, { visibility: 'all' })
      .then(({ text }) => copyText(text, 'the leak trace'), reportFailure);
  return (
    <Button icon={Copy} onClick={copy} title="As LeakCanary prints it">
      Copy trace
    </Button>
  );
}

/** The verdict, which a click changes, and its reason. */
export function VerdictLine({
  obj,
  judgement: { verdict, verdictReason, recorded },
}: {
  obj: Obj;
  judgement: Judgement;
}) {
  const dump = useDump();
  return (
    <div class="verdict-line">
      <button
        type="button"
        class={`verdict ${verdict.toLowerCase()} ${recorded ? 'recorded' : ''}`}
        aria-label={`${verdict}: record a verdict on ${nameOf(obj)}`}
        title={recorded ? 'Recorded. Click to change it.' : 'Click to record a verdict'}
        onClick={() => editVerdict(obj, dump)}
      >
        {verdict}
      </button>{' '}
      <span class="muted">
        {recorded && 'Recorded: '}
        {verdictReason}
      </span>
    </div>
  );
}

export function StepVerdict({ step }: { step: JudgedStep }) {
  return (
    <>
      <VerdictLine obj={step} judgement={step} />
      <Labels labels={step.labels} />
    </>
  );
}

export function Labels({ labels = [] }: { labels?: string[] }) {
  return (
    <>
      {labels.map((label) => (
        <div class="leak-label muted">{label}</div>
      ))}
    </>
  );
}
