import type { ComponentType } from 'preact';
import { plural } from '../../heap/wording';
import type { JudgedChain, JudgedStep } from '../../leaks/model';
import { ChainActions, LeakStatus, StepVerdict } from '../leaks/chain-verdicts';
import { useVerdicts } from '../leaks/use-verdicts';
import { WaysHeld } from '../leaks/ways-held';
import { Bytes } from '../widgets/amounts';
import { Answered } from '../widgets/answered';
import { CodeName } from '../widgets/code-name';
import { ObjectLink, Preview } from '../widgets/links';
import { Badge, Empty, Notice } from '../widgets/states';
import { useAnswer } from '../widgets/use-answer';
import { preference } from '../preference';
import './panes.css';

export interface ChainSectionProps {
  address: string;
  chain: JudgedChain;
}

/** The left pane, top to bottom. */
const CHAIN_SECTIONS: ComponentType<ChainSectionProps>[] = [
  LeakStatus,
  ChainCaveat,
  ChainSteps,
  ChainActions,
  WaysHeld,
];

const collapse = preference('chain.collapse', true);

export function ChainPane({ address }: { address: string | undefined }) {
  const verdicts = useVerdicts();
  const answer = useAnswer(
    'judgedChain',
    address ? { object: address, collapse: collapse.value, verdicts } : undefined,
  );
  if (!address) return <Empty>Select an object to see what keeps it alive.</Empty>;
  return (
    <Answered answer={answer} label="Finding the chain…">
      {(chain) => (
        <div class="chain-pane stack">
          {CHAIN_SECTIONS.map((ChainSection) => (
            <ChainSection address={address} chain={chain} />
          ))}
        </div>
      )}
    </Answered>
  );
}

function ChainCaveat({ chain: { note, steps } }: ChainSectionProps) {
  return note ? <Notice kind={steps.length > 0 ? 'warning' : 'info'}>{note}</Notice> : null;
}

function ChainSteps({ chain: { steps } }: ChainSectionProps) {
  if (steps.length === 0) return null;
  return (
    <>
      <ChainList steps={steps} />
      {(!collapse.value || steps.some((step) => step.collapsed)) && (
        <label class="row muted">
          <input
            type="checkbox"
            checked={!collapse.value}
            onChange={() => (collapse.value = !collapse.value)}
          />
          Show the insides of collections
        </label>
      )}
    </>
  );
}

/** Verdicts would only crowd a chain on which nothing is stuck or recorded. */
export function ChainList({ steps }: { steps: JudgedStep[] }) {
  const judged = steps.some(({ verdict, recorded }) => verdict === 'STUCK' || recorded);
  return (
    <ol class="chain plain-list">
      {steps.map((step, at) => (
        <Step key={at} step={step} judged={judged} />
      ))}
    </ol>
  );
}

function Step({ step, judged }: { step: JudgedStep; judged: boolean }) {
  const { reference, referenceStrength, declaredBy, collapsed, frame } = step;
  const details = [
    declaredBy && `Declared by ${declaredBy}`,
    collapsed && `Through ${plural(collapsed, 'object')} of the collection`,
  ];
  return (
    <li class={referenceStrength ? 'weak' : step.faulty ? 'faulty' : step.suspect && 'suspect'}>
      <div class="chain-reference" title={details.filter(Boolean).join('\n')}>
        <span class="mono">
          <CodeName text={reference} />
        </span>{' '}
        {referenceStrength && <Badge kind="warning">{referenceStrength}</Badge>}
        {step.faulty && <Badge kind="danger">faulty</Badge>}
        {frame && (
          <div class="mono">
            at <CodeName text={frame} />
          </div>
        )}
      </div>
      <div class="chain-object">
        <span class="truncate">
          <ObjectLink obj={step} brief />
          <Preview obj={step} />
        </span>
        <Bytes value={step.retainedBytes} />
      </div>
      {judged && (
        <div class="chain-verdict">
          <StepVerdict step={step} />
        </div>
      )}
    </li>
  );
}
