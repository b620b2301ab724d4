import { Star } from 'lucide-preact';
import { useMemo } from 'preact/hooks';
import { isObj, type Obj } from '../../heap/obj';
import { recordedFor } from '../investigation/recorded';
import { inspect } from '../navigation/navigation';
import { firstLineOf } from '../notes/first-line';
import type { ScreenProps } from '../screens';
import { Answered } from '../widgets/answered';
import { ObjectLink } from '../widgets/links';
import { Screen } from '../widgets/screen';
import { Empty } from '../widgets/states';
import { bytesColumn } from '../widgets/table/columns';
import type { Column } from '../widgets/table/table-model';
import { VirtualTable } from '../widgets/table/virtual-table';
import { useAnswer } from '../widgets/use-answer';
import { StarButton } from './star-button';

export default function StarredScreen({ dump }: ScreenProps<'starred'>) {
  const { stars, notes } = recordedFor(dump);
  const answer = useAnswer('objects', { addresses: stars.addresses.value });
  const rows = useMemo(() => answer.value?.filter(isObj) ?? [], [answer.value]);
  const columns: Column<Obj>[] = [
    {
      id: 'object',
      title: 'Object',
      sortable: true,
      value: (obj) => obj.className,
      cell: (obj) => <ObjectLink obj={obj} />,
    },
    { id: 'address', title: 'Address', exportOnly: true, value: (obj) => obj.address },
    { id: 'note', title: 'Note', value: ({ address }) => firstLineOf(notes.at({ kind: 'object', address })) },
    { ...bytesColumn<Obj>('retained', 'Retained', (obj) => obj.retainedBytes, true), width: 88 },
    { id: 'star', title: 'Star', width: 48, cell: (obj) => <StarButton address={obj.address} /> },
  ];
  return (
    <Screen title="Starred" fill>
      <Answered answer={answer} empty={() => rows.length === 0 && <NoStars />}>
        {() => (
          <VirtualTable
            label="Starred objects"
            columns={columns}
            rows={rows}
            onActive={(obj) => inspect(obj.address)}
          />
        )}
      </Answered>
    </Screen>
  );
}

function NoStars() {
  return (
    <Empty icon={Star} title="Nothing is starred yet">
      Star an object to come back to it: press <kbd>S</kbd>, or the star beside its name.
    </Empty>
  );
}
