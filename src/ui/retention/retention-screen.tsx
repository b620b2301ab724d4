import { useState } from 'preact/hooks';
import type { Choice } from '../../analyses/retention/chosen-objects';
import type { KeeperRow } from '../../analyses/retention/immediate-dominators';
import type { RetainedRow } from '../../analyses/retention/retained-set';
import { formatBytes, plural } from '../../heap/wording';
import { normalAddress, type PlaceOf } from '../../investigation/place';
import { go } from '../navigation/navigation';
import type { ScreenProps } from '../screens';
import { Segmented } from '../widgets/buttons';
import { Finding } from '../widgets/finding';
import { SearchInput } from '../widgets/inputs';
import { ClassLink, ObjectLink, PlaceLink } from '../widgets/links';
import { Screen } from '../widgets/screen';
import { Empty } from '../widgets/states';
import { bytesColumn, classColumn, countColumn, shareColumn } from '../widgets/table/columns';
import type { Column } from '../widgets/table/table-model';
import { useAskedRows } from '../widgets/table/use-asked-rows';
import { VirtualTable } from '../widgets/table/virtual-table';

const VIEWS = [
  { value: 'keepers', label: 'Who keeps them' },
  { value: 'retained', label: 'What they keep' },
] as const;
const EXAMPLES = ['byte[]', 'java.lang.String', 'java.util.HashMap'];

export default function RetentionScreen({ place }: ScreenProps<'retention'>) {
  const { of = '', view = 'keepers' } = place;
  const amend = (change: Partial<PlaceOf<'retention'>>) => go({ ...place, ...change }, { replace: true });
  const object = normalAddress(of.trim());
  const choice = object ? { object } : { className: of };
  const toolbar = (
    <>
      <SearchInput label="Class or address" value={of} onChange={(of) => amend({ of })} />
      <Segmented label="Question" options={VIEWS} value={view} onChange={(view) => amend({ view })} />
    </>
  );
  return (
    <Screen title="Retention" toolbar={toolbar} fill>
      {!of.trim() ? (
        <Empty
          actions={EXAMPLES.map((of) => (
            <PlaceLink place={{ ...place, of }}>{of}</PlaceLink>
          ))}
        >
          Name a class or an address, to see who keeps those objects alive and what would be freed with them.
        </Empty>
      ) : view === 'keepers' ? (
        <Keepers choice={choice} />
      ) : (
        <Retained choice={choice} />
      )}
    </Screen>
  );
}

const KEEPER_COLUMNS: Column<KeeperRow>[] = [
  {
    id: 'class',
    title: 'Kept by',
    value: ({ className }) => className,
    cell: ({ className, example, isStatic }) =>
      example ? (
        isStatic ? (
          <PlaceLink place={{ kind: 'object', address: example.address }}>
            Static fields of {className}
          </PlaceLink>
        ) : (
          <ClassLink name={className} full />
        )
      ) : (
        <span class="muted">{className}</span>
      ),
  },
  {
    id: 'example',
    title: 'Example',
    width: 260,
    optional: true,
    value: ({ example }) => example?.address,
    cell: ({ example }) => example && <ObjectLink obj={example} />,
  },
  countColumn('dominators', 'Keepers', ({ dominators }) => dominators),
  countColumn('objects', 'Objects kept', ({ objects }) => objects),
  bytesColumn('shallow', 'Shallow', ({ shallowBytes }) => shallowBytes),
  bytesColumn('retained', 'Retained', ({ retainedBytes }) => retainedBytes),
];

function Keepers({ choice }: { choice: Choice }) {
  const [skips, setSkips] = useState(true);
  const [rows, first] = useAskedRows(
    'immediateDominators',
    { ...choice, skip: skips ? undefined : '' },
    (answer) => answer.rows,
  );
  const main = first?.rows[0];
  return (
    <>
      {main && (
        <Finding
          sentence={
            main.example ? (
              <>
                <ClassLink name={main.className} /> keeps the most: {plural(main.objects, 'object')}, with{' '}
                <strong>{formatBytes(main.retainedBytes)}</strong>.
              </>
            ) : (
              'Most of this is kept by the runtime itself, or in several ways at once.'
            )
          }
          advice={
            <label class="row">
              <input type="checkbox" checked={skips} onChange={() => setSkips(!skips)} />
              Look past arrays and the platform’s classes, to the program’s own
            </label>
          }
        />
      )}
      <VirtualTable label="Keepers" columns={KEEPER_COLUMNS} rows={rows} empty="There are no such objects." />
    </>
  );
}

function Retained({ choice }: { choice: Choice }) {
  const [rows, first] = useAskedRows('retainedSet', choice, (answer) => answer.rows);
  const columns: Column<RetainedRow>[] = [
    classColumn(),
    countColumn('objects', 'Objects', ({ objects }) => objects),
    bytesColumn('shallow', 'Shallow', ({ shallowBytes }) => shallowBytes),
    shareColumn('Share', ({ shallowBytes }) => shallowBytes / (first?.retainedBytes ?? Infinity)),
  ];
  return (
    <>
      {first && first.total > 0 && (
        <Finding
          sentence={
            <>
              Freeing {choice.object ? 'it' : 'them all'} would free{' '}
              <strong>{formatBytes(first.retainedBytes)}</strong>, in {plural(first.objects, 'object')}.
            </>
          }
          advice={(first.matchedClasses ?? 0) > 1 && `The name matches ${first.matchedClasses} classes.`}
        />
      )}
      <VirtualTable label="Retained set" columns={columns} rows={rows} empty="There are no such objects." />
    </>
  );
}
