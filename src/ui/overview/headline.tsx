import { useEffect, useState } from 'preact/hooks';
import type { LeakSuspects } from '../../analyses/suspects/leak-suspects';
import { CompactMap } from '../maps/compact-map';
import { OffHeapNotice, OutOfMemoryNotice } from '../suspects/alarms';
import { Said } from '../suspects/said';
import { messageOf, plural } from '../widgets/format';
import { PlaceLink } from '../widgets/links';
import { useAnswer } from '../widgets/use-answer';
import type { OverviewSectionProps } from './overview-screen';

/** A map that fails must not take the sentence with it. */
const LONGEST_WAIT_MS = 1000;

/** Says what is wrong in a sentence, over a picture of the heap. Off-heap memory comes first if there is more of it. */
export function Headline({ overview: { reachable } }: OverviewSectionProps) {
  // The map and the suspects start from the same walks of the tree, so asking in turn does them once.
  const [mayAsk, setMayAsk] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setMayAsk(true), LONGEST_WAIT_MS);
    return () => clearTimeout(timer);
  }, []);
  const { value: found, error } = useAnswer('leakSuspects', mayAsk ? { brief: true } : undefined);
  return (
    <>
      <OutOfMemoryNotice />
      <OffHeapNotice when={(bytes) => bytes > reachable.bytes} />
      <div class="headline">
        {found && <Lead {...found} />}
        {error !== undefined && <p class="muted">The suspects could not be found: {messageOf(error)}</p>}
      </div>
      <div class="overview-picture">
        <CompactMap onDrawn={() => setMayAsk(true)} />
      </div>
      <OffHeapNotice when={(bytes) => bytes <= reachable.bytes} />
    </>
  );
}

function Lead({ note, suspects }: LeakSuspects) {
  if (note) {
    return (
      <>
        <p class="headline-main">{note}</p>
        <p class="muted">
          A slow leak shows when you <PlaceLink place={{ kind: 'compare' }}>compare</PlaceLink> this dump with
          a later one.
        </p>
      </>
    );
  }
  const [{ headline, detail }, ...others] = suspects.filter(({ isUsual }) => !isUsual);
  return (
    <>
      <p class="headline-main">
        <Said sentence={headline} />
      </p>
      <p class="muted">
        <Said sentence={detail} />{' '}
        <PlaceLink place={{ kind: 'suspects' }}>
          See what keeps it alive{others.length > 0 && `, and ${plural(others.length, 'more suspect')}`}
        </PlaceLink>
      </p>
    </>
  );
}
