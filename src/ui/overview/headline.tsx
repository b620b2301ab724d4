import type { DominatorChild, DominatorGroup } from '../../analyses/dominator-tree';
import { Answered } from '../widgets/answered';
import { formatBytes, formatCount, formatPercent } from '../widgets/format';
import { ClassLink, ObjectLink } from '../widgets/links';
import { useDumpWork } from '../widgets/use-answer';
import { findMainHolder, isGroup, type MainHolder } from './main-holder';
import type { OverviewSectionProps } from './overview-screen';

/** Below this share, naming the largest holder would point a finger at nothing. */
const NOTABLE = 0.1;

/** Says in a sentence what holds the memory. */
export function Headline({ overview: { reachable } }: OverviewSectionProps) {
  const answer = useDumpWork(findMainHolder, []);
  return (
    <div class="headline">
      <Answered answer={answer} label="Finding what holds the most…">
        {(found) => <Sentence {...found!} liveBytes={reachable.bytes} />}
      </Answered>
      {reachable.objects === 0 && <p>Nothing in this dump is reachable from a GC root.</p>}
    </div>
  );
}

function Sentence({ holder, field, contents, liveBytes }: MainHolder & { liveBytes: number }) {
  const share = holder.retainedBytes / liveBytes;
  const holds = isGroup(holder) ? 'hold' : 'holds';
  const amount = <strong>{formatBytes(holder.retainedBytes)}</strong>;
  return (
    <>
      <p class="headline-main">
        {share < NOTABLE && 'No one thing holds much of this heap. The largest, '}
        <Named node={holder} />
        {share < NOTABLE && ','} {holds} {amount}, {formatPercent(share)} of the {formatBytes(liveBytes)} in use.
      </p>
      {contents && (
        <p class="muted">
          {formatBytes(contents.retainedBytes)} of that is in <Named node={contents} />
          {field && (
            <>
              , kept through its field <code>{field}</code>
            </>
          )}
          .
        </p>
      )}
    </>
  );
}

function Named({ node }: { node: DominatorChild | DominatorGroup }) {
  if (!isGroup(node)) return <ObjectLink obj={node} brief />;
  return (
    <>
      {formatCount(node.objects)} <ClassLink name={node.className} /> objects
    </>
  );
}
