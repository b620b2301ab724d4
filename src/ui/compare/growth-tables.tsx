import type { ClassGrowth, Comparison, OwnerGrowth } from '../../analyses/growth/compare';
import { formatCount, formatGrowth } from '../../heap/wording';
import { PlaceLink } from '../widgets/links';
import { bytesColumn, classColumn, countColumn } from '../widgets/table/columns';
import type { Column } from '../widgets/table/table-model';
import { VirtualTable } from '../widgets/table/virtual-table';

type Growth = { bytesDelta: number; objectsDelta: number };

const deltaColumns = <Row extends Growth>(): Column<Row>[] => [
  {
    ...countColumn<Row>('objectsDelta', 'Objects ±', ({ objectsDelta }) => objectsDelta, true),
    cell: ({ objectsDelta }) =>
      ['−', '', '+'][Math.sign(objectsDelta) + 1] + formatCount(Math.abs(objectsDelta)),
  },
  {
    ...bytesColumn<Row>('bytesDelta', 'Growth', ({ bytesDelta }) => bytesDelta, true),
    cell: ({ bytesDelta }) => formatGrowth(bytesDelta),
  },
];

const OWNER_COLUMNS: Column<OwnerGrowth>[] = [
  {
    id: 'path',
    title: 'Owner',
    value: ({ path }) => path,
    cell: ({ path, field, address }) => (
      <span class="truncate" title={path}>
        {address ? <PlaceLink place={{ kind: 'object', address }}>{field}</PlaceLink> : field}
        {path !== field && <span class="muted"> in {path.slice(0, -field.length - ' → '.length)}</span>}
      </span>
    ),
  },
  ...deltaColumns<OwnerGrowth>(),
  bytesColumn('now', 'Now', ({ bytesByDump }) => bytesByDump.at(-1), true),
];

const CLASS_COLUMNS: Column<ClassGrowth>[] = [
  classColumn(true),
  ...deltaColumns<ClassGrowth>(),
  bytesColumn('now', 'Now', ({ shallowBytes }) => shallowBytes, true),
];

const SORT = { column: 'bytesDelta', descending: true };

export function GrowthTable({ comparison, by }: { comparison: Comparison; by: 'owner' | 'class' }) {
  return by === 'owner' ? (
    <VirtualTable
      key={by}
      label="Growth by owner"
      columns={OWNER_COLUMNS}
      rows={comparison.owners}
      sort={SORT}
      empty="No owner changed much."
    />
  ) : (
    <VirtualTable
      key={by}
      label="Growth by class"
      columns={CLASS_COLUMNS}
      rows={comparison.rows}
      sort={SORT}
      empty="No class changed."
    />
  );
}
