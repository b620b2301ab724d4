import type { HistogramRow } from '../../analyses/classes/histogram';
import { packageOf, simpleName } from '../../heap/obj';
import { nameOf } from '../../heap/wording';
import type { Tally } from '../../index/model';
import { placeOfPackage, type PlaceOf } from '../../investigation/place';
import { PlaceLink } from '../widgets/links';
import { bytesColumn, countColumn, shareColumn } from '../widgets/table/columns';
import type { Column, Sort } from '../widgets/table/table-model';

const TITLES = { class: 'Class', package: 'Package', loader: 'Class loader' };

/** The bars show whatever the table is sorted by, as a share of `whole`. */
export function histogramColumns(
  place: PlaceOf<'histogram'>,
  sort: Sort,
  whole: Tally | undefined,
): Column<HistogramRow>[] {
  const { groupBy = 'class' } = place;
  const { objects = Infinity, bytes = Infinity } = whole ?? {};
  const classes = {
    ...countColumn<HistogramRow>('classes', 'Classes', (row) => row.classes),
    optional: true,
  };
  return [
    {
      id: 'name',
      title: TITLES[groupBy],
      sortable: true,
      value: (row) => row.className,
      cell: (row) => <Name row={row} place={place} />,
    },
    ...(groupBy === 'class' ? [] : [classes]),
    countColumn('objects', 'Objects', (row) => row.objects, true),
    bytesColumn('shallow', 'Shallow', (row) => row.shallowBytes, true),
    bytesColumn('retained', 'Retained', (row) => row.retainedBytes, true),
    sort.column === 'objects'
      ? shareColumn('Share of objects', (row) => row.objects / objects)
      : sort.column === 'shallow'
        ? shareColumn('Shallow share', (row) => row.shallowBytes / bytes)
        : shareColumn('Retained share', (row) => row.retainedBytes / bytes),
  ];
}

function Name({
  row: { className, address = '0x0' },
  place,
}: {
  row: HistogramRow;
  place: PlaceOf<'histogram'>;
}) {
  const { groupBy, among } = place;
  if (groupBy === 'loader') {
    return (
      <PlaceLink class="object-link" place={{ kind: 'object', address }} title={className}>
        {nameOf({ className, address })}
        <span class="address"> {address}</span>
      </PlaceLink>
    );
  }
  if (groupBy === 'package')
    return <PlaceLink place={{ ...placeOfPackage(className), among }}>{className}</PlaceLink>;
  // The package comes last, so that it is what a narrow column cuts off.
  return (
    <PlaceLink place={{ kind: 'objects', className, among }} title={className}>
      {simpleName(className)} <span class="muted">{packageOf(className)}</span>
    </PlaceLink>
  );
}
