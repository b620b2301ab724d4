import type { Content } from '../../analyses/suspects/accumulation';
import type { LeakSuspects, Suspect } from '../../analyses/suspects/leak-suspects';
import type { Obj } from '../../heap/obj';
import { formatBytes, formatCount, formatPercent } from '../../heap/wording';
import { LeakNotice, useHeldLeaks } from '../leaks/leak-summary';
import { ChainList } from '../panes/chain-pane';
import { ReportButton } from '../report/report-button';
import type { ScreenProps } from '../screens';
import { Frames } from '../threads/frames';
import { Bytes } from '../widgets/amounts';
import { Answered } from '../widgets/answered';
import { ClassLink, ObjectLink, PlaceLink } from '../widgets/links';
import { Screen, Section } from '../widgets/screen';
import { ExportCsv } from '../widgets/table/export-csv';
import { loadFromArray, type Column } from '../widgets/table/table-model';
import { useAnswer } from '../widgets/use-answer';
import { OffHeapNotice, OutOfMemoryNotice } from './alarms';
import { Said } from './said';
import './suspects.css';

const hueOf = (place: number) => `var(--hue-${[5, 3, 4, 2, 7, 6, 1][place % 7]})`;

export default function SuspectsScreen({ dump }: ScreenProps<'suspects'>) {
  const answer = useAnswer('leakSuspects', {});
  const { leaks } = useHeldLeaks();
  return (
    <Screen
      title="Suspects"
      subtitle="What holds more than a tenth of the heap"
      toolbar={<ReportButton dump={dump} />}
    >
      <OutOfMemoryNotice />
      <LeakNotice leaks={leaks} />
      <Answered answer={answer} label="Looking for what holds the memory…">
        {(found) => (
          <>
            {found.note && <NothingStandsOut note={found.note} />}
            {found.suspects.length > 0 && <Shares {...found} />}
            {found.suspects.map((suspect, place) => (
              <SuspectCard suspect={suspect} place={place} />
            ))}
          </>
        )}
      </Answered>
      <OffHeapNotice />
    </Screen>
  );
}

function NothingStandsOut({ note }: { note: string }) {
  return (
    <div>
      <p class="suspect-headline">{note}</p>
      <p class="muted">
        A slow leak shows when you <PlaceLink place={{ kind: 'compare' }}>compare</PlaceLink> this dump with a
        later one. To make the heap smaller, look at its{' '}
        <PlaceLink place={{ kind: 'waste' }}>waste</PlaceLink>.
      </p>
    </div>
  );
}

/** The heap as one bar. */
function Shares({ suspects, bytesInUse }: LeakSuspects) {
  const rest = suspects.reduce((left, { heldBytes }) => left - heldBytes, bytesInUse);
  return (
    <div class="suspect-shares">
      {suspects.map(({ heldBytes, share }, place) => (
        <span class="truncate" style={{ flexGrow: heldBytes, '--hue': hueOf(place) }}>
          <strong>Suspect {place + 1}</strong> · {formatPercent(share)}
        </span>
      ))}
      <span class="truncate" style={{ flexGrow: rest }} title={`Everything else: ${formatBytes(rest)}`}>
        {rest > bytesInUse / 8 && `Everything else, ${formatBytes(rest)}`}
      </span>
    </div>
  );
}

function SuspectCard({ suspect, place }: { suspect: Suspect; place: number }) {
  const {
    headline,
    detail,
    chain = [],
    accumulationPoint,
    biggestMembers,
    contents,
    thread,
    classLoader,
  } = suspect;
  return (
    <article class="suspect-card" style={{ '--hue': hueOf(place) }}>
      <div>
        <h2 class="suspect-headline">
          <span class="suspect-number">{place + 1}</span>
          <Said sentence={headline} />
        </h2>
        <p class="muted">
          <Said sentence={detail} />
        </p>
      </div>
      <div class="suspect-evidence">
        <Section title="What keeps it alive">
          <ChainList steps={chain.map((step) => ({ ...step, verdict: 'UNKNOWN' }))} />
        </Section>
        <div class="stack">
          {biggestMembers && <Members members={biggestMembers} />}
          {contents.length > 0 && <Contents contents={contents} />}
          {thread && (
            <Section title={`Frames of ${thread.name ?? 'the thread'} that hold it`}>
              <Frames frames={thread.frames} />
            </Section>
          )}
          <dl class="facts">
            <dt>Accumulates in</dt>
            <dd>
              <ObjectLink obj={accumulationPoint} />
            </dd>
            <dt>Class loader</dt>
            <dd>
              <ObjectLink obj={classLoader} />
            </dd>
          </dl>
        </div>
      </div>
    </article>
  );
}

const MEMBER_COLUMNS: Column<Obj>[] = [
  { id: 'class', title: 'Class', value: (obj) => obj.classObjectOf ?? obj.className },
  { id: 'address', title: 'Address', value: ({ address }) => address },
  { id: 'retained', title: 'Retained', value: ({ retainedBytes }) => retainedBytes },
];

const CONTENT_COLUMNS: Column<Content>[] = [
  { id: 'class', title: 'Class', value: ({ className }) => className },
  { id: 'field', title: 'Field', value: ({ field }) => field },
  { id: 'objects', title: 'Objects', value: ({ objects }) => objects },
  { id: 'retained', title: 'Retained', value: ({ retainedBytes }) => retainedBytes },
];

function ExportRows<Row>({ name, rows, columns }: { name: string; rows: Row[]; columns: Column<Row>[] }) {
  return <ExportCsv name={name} total={rows.length} columns={columns} load={loadFromArray(rows, columns)} />;
}

function Members({ members }: { members: Obj[] }) {
  return (
    <Section
      title="Biggest members"
      aside={<ExportRows name="Biggest members" rows={members} columns={MEMBER_COLUMNS} />}
    >
      <table class="simple-table">
        <tbody>
          {members.map((member) => (
            <tr>
              <td class="truncate">
                <ObjectLink obj={member} />
              </td>
              <td class="numeric">
                <Bytes value={member.retainedBytes} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Section>
  );
}

function Contents({ contents }: { contents: Content[] }) {
  return (
    <Section
      title="What it holds"
      aside={<ExportRows name="What it holds" rows={contents} columns={CONTENT_COLUMNS} />}
    >
      <table class="simple-table">
        <tbody>
          {contents.map(({ className, objects, retainedBytes, field, address }) => (
            <tr>
              <td class="truncate">
                {field && address ? (
                  <PlaceLink place={{ kind: 'object', address }}>{field}</PlaceLink>
                ) : (
                  <ClassLink name={className} full />
                )}
              </td>
              <td class="numeric muted">{objects > 1 && `× ${formatCount(objects)}`}</td>
              <td class="numeric">
                <Bytes value={retainedBytes} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Section>
  );
}
