import { Copy } from 'lucide-preact';
import { useCallback } from 'preact/hooks';
import { packageOf, type Obj } from '../../heap/obj';
import { plural } from '../../heap/wording';
import type { PlaceOf } from '../../investigation/place';
import { queryForClass } from '../../sql/starters';
import { go, inspect } from '../navigation/navigation';
import type { ScreenProps } from '../screens';
import { OpenInSql } from '../sql/open-in-sql';
import { Button } from '../widgets/buttons';
import { SearchInput } from '../widgets/inputs';
import { ObjectLink } from '../widgets/links';
import { Screen } from '../widgets/screen';
import { Badge } from '../widgets/states';
import { bytesColumn, shareColumn } from '../widgets/table/columns';
import type { Column, LoadRows } from '../widgets/table/table-model';
import { VirtualTable } from '../widgets/table/virtual-table';
import { copyText } from '../widgets/toast';
import { useAnswer } from '../widgets/use-answer';
import { AmongSelect } from './among-select';
import { NothingFound } from './nothing-found';

const COLUMNS: Column<Obj>[] = [
  { id: 'address', title: 'Address', exportOnly: true, value: (obj) => obj.address },
  { id: 'class', title: 'Class', exportOnly: true, value: (obj) => obj.className },
  { id: 'object', title: 'Object', cell: (obj) => <Name obj={obj} /> },
  {
    id: 'value',
    title: 'Value',
    exportOnly: true,
    value: (obj) => obj.text ?? obj.preview ?? obj.classObjectOf,
  },
  { ...bytesColumn<Obj>('shallow', 'Shallow', (obj) => obj.shallowBytes), optional: true },
  bytesColumn('retained', 'Retained', (obj) => obj.retainedBytes),
];

const LARGEST_FIRST = { column: 'retained', descending: true };

export default function ObjectsScreen({ dump, place }: ScreenProps<'objects'>) {
  const { className, search, text, among, include } = place;
  const amend = (change: Partial<PlaceOf<'objects'>>) => go({ ...place, ...change }, { replace: true });
  const overview = useAnswer('overview', {}).value;
  const heapBytes = (among ? overview?.unreachable : overview?.reachable)?.bytes ?? Infinity;

  const rows = useCallback<LoadRows<Obj>>(
    async (paging, task) => {
      // `exactMatch` would apply to the text too.
      const names =
        className && !text
          ? { className, exactMatch: true }
          : { className: (className ?? search)?.trim() || undefined };
      const args = {
        ...paging,
        ...names,
        text: text || undefined,
        subclasses: include === 'subclasses',
        unreachable: among === 'garbage',
      };
      const { total, objects } = await dump.ask('findObjects', args, { ...task, visibility: 'all' });
      return { total, rows: objects };
    },
    [
      dump,
      dump.revision.value,
      dump.fileAccess.value === 'attached',
      className,
      search,
      text,
      among,
      include,
    ],
  );

  const toolbar = (
    <>
      <div class="row">
        <SearchInput
          label="Class or address"
          value={className ?? search ?? ''}
          onChange={(search) => amend({ search, className: undefined })}
        />
        <SearchInput label="String contains" value={text ?? ''} onChange={(text) => amend({ text })} />
      </div>
      <label class="row">
        <input
          type="checkbox"
          checked={include === 'subclasses'}
          onChange={(event) => amend({ include: event.currentTarget.checked ? 'subclasses' : undefined })}
        />
        Subclasses
      </label>
      <AmongSelect value={among} onChange={(among) => amend({ among })} />
      {className && <OpenInSql query={() => queryForClass(className, include === 'subclasses')} />}
    </>
  );
  return (
    <Screen title="Objects" toolbar={toolbar} fill>
      <VirtualTable
        label="Objects"
        columns={[
          ...COLUMNS,
          shareColumn<Obj>(among ? 'Of the garbage' : 'Of the heap', (obj) => obj.retainedBytes / heapBytes),
        ]}
        rows={rows}
        sort={LARGEST_FIRST}
        onActive={(obj) => inspect(obj.address)}
        summary={(total) => plural(total, 'object')}
        actions={(selected) => (
          <Button
            kind="quiet"
            icon={Copy}
            onClick={() =>
              copyText(
                selected.map((obj) => obj.address).join('\n'),
                selected.length === 1 ? 'the address' : 'the addresses',
              )
            }
          >
            {selected.length === 1 ? 'Copy address' : 'Copy addresses'}
          </Button>
        )}
        empty={<NothingFound place={place} />}
      />
    </Screen>
  );
}

function Name({ obj }: { obj: Obj }) {
  const hasValue = obj.text !== undefined || obj.preview !== undefined;
  return (
    <>
      <ObjectLink obj={obj} />{' '}
      {obj.strength && obj.strength !== 'unreachable' && <Badge>{obj.strength}</Badge>}{' '}
      {!hasValue && <span class="muted">{packageOf(obj.classObjectOf ?? obj.className)}</span>}
    </>
  );
}
