import { useEffect, useState } from 'preact/hooks';
import type { Suspect } from '../../analyses/suspects/leak-suspects';
import { plural } from '../../heap/wording';
import { bytesOfLeaks, LeakLead, LeakNotice, useHeldLeaks } from '../leaks/leak-summary';
import { CompactMap } from '../maps/compact-map';
import { OffHeapNotice, OutOfMemoryNotice } from '../suspects/alarms';
import { Said } from '../suspects/said';
import { messageOf } from '../widgets/format';
import { PlaceLink } from '../widgets/links';
import { Notice } from '../widgets/states';
import { useAnswer } from '../widgets/use-answer';
import type { OverviewSectionProps } from './overview-screen';

/** A map that fails must not take the sentence with it. */
const LONGEST_WAIT_MS = 1000;

/** Says what is wrong in a sentence, over a picture of the heap. Off-heap memory comes first if there is more of it. */
export function Headline({ overview: { reachable, runtime } }: OverviewSectionProps) {
  // The map and the suspects start from the same walks of the tree, so asking in turn does them once.
  const [mayAsk, setMayAsk] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setMayAsk(true), LONGEST_WAIT_MS);
    return () => clearTimeout(timer);
  }, []);
  const { value: found, error } = useAnswer('leakSuspects', mayAsk ? { brief: true } : undefined);
  const { leaks, isPending, hasFile } = useHeldLeaks();
  const suspects = found?.suspects.filter(({ isUsual }) => !isUsual) ?? [];
  // A server's outage is about bytes, so there a small leak must not hide a large suspect.
  const leaksComeFirst = runtime.kind === 'android' || suspects.length === 0;
  const leakLeads =
    found && leaks.length > 0 && (leaksComeFirst || bytesOfLeaks(leaks) > suspects[0].heldBytes);
  const sizeLeads = found && !leakLeads && !(leaksComeFirst && isPending);
  return (
    <>
      <OutOfMemoryNotice />
      <OffHeapNotice when={(bytes) => bytes > reachable.bytes} />
      <div class="headline">
        {leakLeads && <LeakLead leaks={leaks} />}
        {sizeLeads &&
          (found.note ? (
            <NothingLead note={found.note} hasFile={hasFile} />
          ) : (
            <SuspectLead suspects={suspects} />
          ))}
        {error !== undefined && <p class="muted">The suspects could not be found: {messageOf(error)}</p>}
      </div>
      <div class="overview-picture">
        <CompactMap onDrawn={() => setMayAsk(true)} />
      </div>
      {leakLeads && suspects.length > 0 && (
        <Notice actions={<SuspectsLink count={suspects.length} />}>
          <Said sentence={suspects[0].headline} />
        </Notice>
      )}
      {!leakLeads && (found || error !== undefined) && <LeakNotice leaks={leaks} />}
      <OffHeapNotice when={(bytes) => bytes <= reachable.bytes} />
    </>
  );
}

function SuspectLead({ suspects }: { suspects: Suspect[] }) {
  const [{ headline, detail }] = suspects;
  return (
    <>
      <p class="headline-main">
        <Said sentence={headline} />
      </p>
      <p class="muted">
        <Said sentence={detail} /> <SuspectsLink count={suspects.length} />
      </p>
    </>
  );
}

function SuspectsLink({ count }: { count: number }) {
  return (
    <PlaceLink place={{ kind: 'suspects' }}>
      See what keeps it alive{count > 1 && `, and ${plural(count - 1, 'more suspect')}`}
    </PlaceLink>
  );
}

function NothingLead({ note, hasFile }: { note: string; hasFile: boolean }) {
  return (
    <>
      <p class="headline-main">{note}</p>
      <p class="muted">
        {!hasFile && (
          <>
            Looking for <PlaceLink place={{ kind: 'leaks' }}>leaks</PlaceLink> needs the dump’s file.{' '}
          </>
        )}
        A slow leak shows when you <PlaceLink place={{ kind: 'compare' }}>compare</PlaceLink> this dump with a
        later one.
      </p>
    </>
  );
}
