import { ChainList, type ChainSectionProps } from '../panes/chain-pane';
import { Fold } from '../panes/fold';
import { Answered } from '../widgets/answered';
import { useAnswer } from '../widgets/use-answer';
import { useVerdicts } from './use-verdicts';

export function WaysHeld({ address, chain }: ChainSectionProps) {
  if (chain.steps.length === 0) return null;
  return (
    <div class="ways-held">
      <Fold name="ways held" title="Ways it is held" closed>
        <Paths address={address} />
      </Fold>
    </div>
  );
}

function Paths({ address }: { address: string }) {
  const answer = useAnswer('waysHeld', { object: address, verdicts: useVerdicts() });
  return (
    <Answered answer={answer} label="Looking for other chains…">
      {({ paths, hasMore, note }) => (
        <div class="stack">
          {paths.map(({ steps }, at) => (
            <div>
              <h4>
                {at + 1} of {paths.length}
                {hasMore && ' or more'}
              </h4>
              <ChainList steps={steps} />
            </div>
          ))}
          <p class="muted">{note}</p>
        </div>
      )}
    </Answered>
  );
}
