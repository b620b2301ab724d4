import { useState } from 'preact/hooks';
import type { ThreadRow, Threads } from '../../analyses/list-threads';
import { formatBytes, formatCount, plural, withoutHiddenSuffix } from '../../heap/wording';
import { go } from '../navigation/navigation';
import type { ScreenProps } from '../screens';
import { Answered } from '../widgets/answered';
import { Segmented } from '../widgets/buttons';
import { ObjectLink, PlaceLink } from '../widgets/links';
import { Screen } from '../widgets/screen';
import { Badge, Notice } from '../widgets/states';
import { bytesColumn, countColumn } from '../widgets/table/columns';
import type { Column } from '../widgets/table/table-model';
import { useAskedRows } from '../widgets/table/use-asked-rows';
import { VirtualTable } from '../widgets/table/virtual-table';
import { useAnswer } from '../widgets/use-answer';
import { Frames } from './frames';

const LISTINGS = [
  { value: 'stacks', label: 'Equal stacks together' },
  { value: 'all', label: 'Every thread' },
] as const;

const nameOf = ({ name, object }: ThreadRow) => name || object.address;

const COLUMNS: Column<ThreadRow>[] = [
  {
    id: 'name',
    title: 'Thread',
    width: 260,
    value: nameOf,
    cell: (row) => (
      <span class="truncate">
        <PlaceLink place={{ kind: 'threads', address: row.object.address }}>{nameOf(row)}</PlaceLink>{' '}
        {row.isVirtual && <Badge>virtual</Badge>}
      </span>
    ),
  },
  { id: 'address', title: 'Address', exportOnly: true, value: ({ object }) => object.address },
  { id: 'state', title: 'State', width: 130, optional: true, value: ({ state }) => state },
  { id: 'at', title: 'At', value: ({ at }) => at && withoutHiddenSuffix(at) },
  countColumn('count', 'Threads', ({ count }) => count),
  bytesColumn('retained', 'Retained', ({ retainedBytes }) => retainedBytes),
];

export default function ThreadsScreen({ place }: ScreenProps<'threads'>) {
  const [listing, setListing] = useState<'stacks' | 'all'>('stacks');
  const [rows, first] = useAskedRows(
    'listThreads',
    { grouped: listing === 'stacks', brief: true },
    ({ threads }: Threads) => threads,
  );
  const address = place.address ?? first?.threads[0]?.object.address;
  const virtual = first?.virtualThreads ? `, ${formatCount(first.virtualThreads)} of them virtual` : '';
  return (
    <Screen
      title="Threads"
      subtitle={first && plural(first.threadCount, 'thread') + virtual}
      toolbar={<Segmented label="List" options={LISTINGS} value={listing} onChange={setListing} />}
      fill
    >
      <div class="thread-list">
        <VirtualTable
          label="Threads"
          columns={COLUMNS}
          rows={rows}
          onActive={({ object }) => go({ kind: 'threads', address: object.address }, { replace: true })}
          empty="This dump records no threads."
        />
      </div>
      <div class="thread-stack stack" tabIndex={0} role="region" aria-label="Stack">
        {first?.note && <Notice>{first.note}</Notice>}
        {address && <Stack address={address} />}
      </div>
    </Screen>
  );
}

function Stack({ address }: { address: string }) {
  return (
    <Answered answer={useAnswer('listThreads', { object: address })}>
      {({ threads: [thread] }) => (
        <>
          <div class="row">
            <h2>{nameOf(thread)}</h2>
            <ObjectLink obj={thread.object} />
            <span class="muted">retains {formatBytes(thread.retainedBytes)}</span>
          </div>
          {thread.frames.length === 0 && <p class="muted">The dump has no stack for this thread.</p>}
          <Frames
            frames={[
              ...thread.frames,
              ...(thread.otherLocals
                ? [{ text: 'From no particular frame', locals: thread.otherLocals }]
                : []),
            ]}
          />
        </>
      )}
    </Answered>
  );
}
