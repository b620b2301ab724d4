import type { InspectionColumn } from '../../analyses/inspections/inspection';
import type { InspectionRow, ListedInspection } from '../../analyses/inspections/run-inspection';
import type { Obj } from '../../heap/obj';
import { go } from '../navigation/navigation';
import type { ScreenProps } from '../screens';
import { Answered } from '../widgets/answered';
import { Finding } from '../widgets/finding';
import { SearchInput, Select } from '../widgets/inputs';
import { ClassLink, ObjectLink, PlaceLink } from '../widgets/links';
import { Screen } from '../widgets/screen';
import { bytesColumn, countColumn } from '../widgets/table/columns';
import type { Column } from '../widgets/table/table-model';
import { useAskedRows } from '../widgets/table/use-asked-rows';
import { VirtualTable } from '../widgets/table/virtual-table';
import { useAnswer } from '../widgets/use-answer';
import './inspections.css';

export default function InspectionsScreen({ place: { name, filter = '' } }: ScreenProps<'inspections'>) {
  const answer = useAnswer('inspections', {});
  const all = answer.value?.inspections;
  const chosen = all?.find((inspection) => inspection.name === name);
  if (all && chosen) return <Result key={name} all={all} chosen={chosen} filter={filter} />;
  return (
    <Screen title="Inspections">
      <Answered answer={answer}>
        {({ inspections }) => (
          <div class="inspection-list">
            {inspections.map(({ name, title, about }) => (
              <PlaceLink place={{ kind: 'inspections', name }}>
                <strong>{title}</strong>
                <span class="muted">{about}</span>
              </PlaceLink>
            ))}
          </div>
        )}
      </Answered>
    </Screen>
  );
}

interface ResultProps {
  all: ListedInspection[];
  chosen: ListedInspection;
  filter: string;
}

function Result({ all, chosen: { name, title, about, columns }, filter }: ResultProps) {
  const [rows, first] = useAskedRows('runInspection', { name, filter }, (answer) => answer.rows);
  const toolbar = (
    <>
      <SearchInput
        label="Filter rows"
        value={filter}
        onChange={(filter) => go({ kind: 'inspections', name, filter }, { replace: true })}
      />
      <Select
        label="Inspection"
        options={all.map((other) => ({ value: other.name, label: other.title }))}
        value={name}
        onChange={(name) => go({ kind: 'inspections', name })}
      />
    </>
  );
  return (
    <Screen title={title} toolbar={toolbar} fill>
      <Finding sentence={first?.summary ?? '…'} advice={about} />
      <VirtualTable
        label={title}
        columns={columns.map(columnOf)}
        rows={rows}
        empty={filter ? `No row matches “${filter}”.` : 'This dump has none.'}
      />
    </Screen>
  );
}

function columnOf({ key, title, type }: InspectionColumn): Column<InspectionRow> {
  const amount = (row: InspectionRow) => row[key] as number | undefined;
  const text = (row: InspectionRow) => row[key] as string | undefined;
  const obj = (row: InspectionRow) => row[key] as Obj | undefined;
  switch (type) {
    case 'bytes':
      return { ...bytesColumn(key, title, amount), width: 116 };
    case 'count':
      return { ...countColumn(key, title, amount), width: 110 };
    case 'class':
      return { id: key, title, value: text, cell: (row) => <ClassLink name={text(row)!} full /> };
    case 'object':
      return {
        id: key,
        title,
        value: (row) => obj(row) && `${obj(row)!.className} ${obj(row)!.address}`,
        cell: (row) => obj(row) && <ObjectLink obj={obj(row)!} />,
      };
    default:
      return { id: key, title, value: text, width: type === 'word' ? 170 : undefined };
  }
}
