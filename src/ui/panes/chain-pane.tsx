import type { ComponentType } from 'preact';
import type { Chain, ChainStep } from '../../analyses/chain';
import { Bytes } from '../widgets/amounts';
import { Answered } from '../widgets/answered';
import { plural, withoutHiddenSuffix } from '../widgets/format';
import { ObjectLink, Preview } from '../widgets/links';
import { Badge, Empty, Notice } from '../widgets/states';
import { useAnswer } from '../widgets/use-answer';
import { preference } from '../preference';
import './panes.css';

export interface ChainSectionProps {
  address: string;
  chain: Chain;
}

/** The left pane, top to bottom. */
const CHAIN_SECTIONS: ComponentType<ChainSectionProps>[] = [ChainCaveat, ChainSteps];

const collapse = preference('chain.collapse', true);

export function ChainPane({ address }: { address: string | undefined }) {
  const answer = useAnswer('chain', address ? { object: address, collapse: collapse.value } : undefined);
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
      <ol class="chain plain-list">
        {steps.map((step, at) => (
          <Step key={at} step={step} />
        ))}
      </ol>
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

function Step({ step }: { step: ChainStep }) {
  const { reference, referenceStrength, declaredBy, collapsed, frame } = step;
  const details = [
    declaredBy && `Declared by ${declaredBy}`,
    collapsed && `Through ${plural(collapsed, 'object')} of the collection`,
  ];
  return (
    <li class={referenceStrength ? 'weak' : undefined}>
      <div class="chain-reference" title={details.filter(Boolean).join('\n')}>
        <span class="mono">{withoutHiddenSuffix(reference)}</span>{' '}
        {referenceStrength && <Badge kind="warning">{referenceStrength}</Badge>}
        {frame && <div class="mono">at {frame}</div>}
      </div>
      <div class="chain-object">
        <span class="truncate">
          <ObjectLink obj={step} brief />
          <Preview obj={step} />
        </span>
        <Bytes value={step.retainedBytes} />
      </div>
    </li>
  );
}
