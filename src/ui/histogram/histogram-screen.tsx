import { useCallback, useState } from 'preact/hooks';
import type { Histogram, HistogramArgs, HistogramRow } from '../../analyses/classes/histogram';
import { formatBytes, plural } from '../../heap/wording';
import type { PlaceOf } from '../../investigation/place';
import { go } from '../navigation/navigation';
import { useKeptState } from '../navigation/use-kept';
import type { ScreenProps } from '../screens';
import { Segmented } from '../widgets/buttons';
import { SearchInput } from '../widgets/inputs';
import { Screen } from '../widgets/screen';
import type { LoadRows, Sort } from '../widgets/table/table-model';
import { VirtualTable } from '../widgets/table/virtual-table';
import { useAnswer } from '../widgets/use-answer';
import { AmongSelect } from '../objects/among-select';
import { histogramColumns } from './histogram-columns';

const GROUPINGS = [
  { value: 'class', label: 'Class', many: 'classes' },
  { value: 'package', label: 'Package', many: 'packages' },
  { value: 'loader', label: 'Loader', many: 'loaders' },
] as const;

export default function HistogramScreen({ dump, place }: ScreenProps<'histogram'>) {
  const { filter = '', groupBy = 'class', among } = place;
  const amend = (change: Partial<PlaceOf<'histogram'>>) => go({ ...place, ...change }, { replace: true });
  const [sort, setSort] = useKeptState<Sort>('histogram sort', { column: 'retained', descending: true });
  const [sums, setSums] = useState<Histogram>();
  const unreachable = among === 'garbage';
  const overview = useAnswer('overview', {}).value;

  const rows = useCallback<LoadRows<HistogramRow>>(
    async (paging, task) => {
      const sortBy = sort.column as HistogramArgs['sortBy'];
      const args = {
        ...paging,
        filter,
        groupBy,
        unreachable,
        sortBy,
        reverse: sort.descending === (sortBy === 'name'),
      };
      const histogram = await dump.ask('histogram', args, { ...task, visibility: 'all' });
      if (!task.signal.aborted) setSums(histogram);
      return histogram;
    },
    [dump, dump.revision.value, filter, groupBy, unreachable, sort],
  );

  const { many } = GROUPINGS.find(({ value }) => value === groupBy)!;
  const toolbar = (
    <>
      <SearchInput
        label="Filter classes"
        placeholder="Name or regular expression"
        value={filter}
        onChange={(filter) => amend({ filter })}
      />
      <AmongSelect value={among} onChange={(among) => amend({ among })} />
      <Segmented
        label="Group by"
        options={GROUPINGS}
        value={groupBy}
        onChange={(groupBy) => amend({ groupBy })}
      />
    </>
  );
  return (
    <Screen title="Histogram" toolbar={toolbar} fill>
      <VirtualTable
        label="Histogram"
        columns={histogramColumns(place, sort, unreachable ? overview?.unreachable : overview?.reachable)}
        rows={rows}
        sort={sort}
        onSort={setSort}
        summary={(total) =>
          sums &&
          `${plural(total, groupBy, many)} · ${plural(sums.objects, 'object')} · ${formatBytes(sums.shallowBytes)}`
        }
        empty={
          filter
            ? `No class matches “${filter}”. Try part of a name, such as HashMap.`
            : 'This dump has no garbage.'
        }
      />
    </Screen>
  );
}
