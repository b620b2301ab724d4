import { WASTE_KINDS, type WasteKind } from '../../analyses/waste/waste-kinds';
import type { WasteRow } from '../../analyses/waste/wasteful-collections';
import { simpleName } from '../../heap/obj';
import { formatBytes, formatPercent } from '../../heap/wording';
import { go } from '../navigation/navigation';
import type { ScreenProps } from '../screens';
import { Segmented } from '../widgets/buttons';
import { Finding } from '../widgets/finding';
import { PlaceLink } from '../widgets/links';
import { Plot } from '../widgets/plot/plot';
import { Screen } from '../widgets/screen';
import { bytesColumn, countColumn } from '../widgets/table/columns';
import type { Column } from '../widgets/table/table-model';
import { useAskedRows } from '../widgets/table/use-asked-rows';
import { VirtualTable } from '../widgets/table/virtual-table';
import { useAnswer } from '../widgets/use-answer';
import { HolderLink } from './holder-link';

const KINDS: Record<WasteKind, { label: string; advice: string }> = {
  empty: { label: 'Empty', advice: 'Make these on first use, or share one empty instance.' },
  sparse: {
    label: 'Sparse',
    advice: 'Give these a smaller initial capacity, or use Map.of and Set.of for a few entries.',
  },
  oversized: {
    label: 'Oversized',
    advice: 'Give these a smaller initial capacity, or trim them once they are filled.',
  },
  boxed: { label: 'Boxed', advice: 'Keep these numbers in primitive fields, arrays or collections.' },
};
const CHOICES = [
  { value: 'all', label: 'All' } as const,
  ...WASTE_KINDS.map((value) => ({ value, label: KINDS[value].label })),
];

const COLUMNS: Column<WasteRow>[] = [
  { id: 'holder', title: 'Held by', value: ({ holder }) => holder, cell: (row) => <HolderLink {...row} /> },
  {
    id: 'class',
    title: 'Class',
    width: 220,
    value: ({ className }) => className,
    cell: ({ className, example: { address } }) => (
      <PlaceLink place={{ kind: 'object', address }} title="The one that wastes the most">
        {simpleName(className)}
      </PlaceLink>
    ),
  },
  { id: 'kind', title: 'Problem', width: 96, value: ({ kind }) => kind },
  {
    id: 'full',
    title: 'Full',
    width: 70,
    numeric: true,
    optional: true,
    value: ({ size = 0, capacity }) => capacity && size / capacity,
    cell: ({ size = 0, capacity }) => capacity && formatPercent(size / capacity),
  },
  countColumn('count', 'Count', ({ collections }) => collections),
  bytesColumn('wasted', 'Wasted', ({ wastedBytes }) => wastedBytes),
];

export default function WasteScreen({ place: { only } }: ScreenProps<'waste'>) {
  const [rows, first] = useAskedRows('wastefulCollections', { kind: only }, (answer) => answer.rows);
  const inUse = useAnswer('overview', {}).value?.reachable.bytes ?? Infinity;
  const choose = (kind: WasteKind | 'all') =>
    go({ kind: 'waste', only: kind === 'all' ? undefined : kind }, { replace: true });
  const worst = first?.rows[0];
  return (
    <Screen
      title="Wasted space"
      toolbar={<Segmented label="Problem" options={CHOICES} value={only ?? 'all'} onChange={choose} />}
      fill
    >
      {first && worst && (
        <Finding
          sentence={
            <>
              {only === 'boxed'
                ? 'Boxed numbers'
                : `${only ? `${KINDS[only].label} collections and arrays` : 'Collections, arrays and boxed numbers'}`}{' '}
              waste <strong>{formatBytes(first.wastedBytes)}</strong>,{' '}
              {formatPercent(first.wastedBytes / inUse)} of the memory in use.
            </>
          }
          advice={
            <>
              The most is in <HolderLink {...worst} />, with {formatBytes(worst.wastedBytes)}.{' '}
              {KINDS[worst.kind].advice}
            </>
          }
        >
          <Plot
            kind="bar"
            label="Waste by problem"
            series={[{ name: 'Wasted', format: formatBytes }]}
            points={WASTE_KINDS.map((kind) => ({
              label: KINDS[kind].label,
              values: [first.bytesByKind[kind]],
              place: { kind: 'waste', only: kind },
            }))}
          />
        </Finding>
      )}
      <VirtualTable
        label="Wasted space"
        columns={COLUMNS}
        rows={rows}
        empty="Nothing of this kind wastes space."
      />
    </Screen>
  );
}
