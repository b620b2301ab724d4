import type { DuplicateString } from '../../analyses/waste/duplicate-strings';
import { formatBytes, formatCount, formatPercent, plural, quoted } from '../../heap/wording';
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

const COLUMNS: Column<DuplicateString>[] = [
  {
    id: 'text',
    title: 'Text',
    value: ({ text }) => text,
    cell: ({ text, textLength, address }) => (
      <PlaceLink class="truncate" place={{ kind: 'object', address }}>
        <span class="value-text">
          {quoted(text)}
          {textLength && '…'}
        </span>
      </PlaceLink>
    ),
  },
  {
    id: 'holders',
    title: 'Held by',
    value: ({ holders }) => holders.map(({ holder, count }) => `${holder} ×${count}`).join(', '),
    cell: ({ holders }) => (
      <span class="truncate">
        {holders.map((holder, at) => (
          <>
            {at > 0 && ', '}
            <HolderLink {...holder} />
            {holders.length > 1 && <span class="muted"> ×{formatCount(holder.count)}</span>}
          </>
        ))}
      </span>
    ),
  },
  countColumn('count', 'Copies', ({ count }) => count),
  bytesColumn('wasted', 'Wasted', ({ wastedBytes }) => wastedBytes),
];

export default function StringsScreen() {
  const [rows, first] = useAskedRows('duplicateStrings', {}, (answer) => answer.rows);
  const inUse = useAnswer('overview', {}).value?.reachable.bytes ?? Infinity;
  return (
    <Screen title="Duplicate strings" fill>
      {first && first.total > 0 && (
        <Finding
          sentence={
            <>
              Copies of {plural(first.duplicatedTexts, 'text')} waste{' '}
              <strong>{formatBytes(first.wastedBytes)}</strong>, {formatPercent(first.wastedBytes / inUse)} of
              the memory in use.
            </>
          }
          advice={
            <>
              Intern a field’s values where they are read in, or make them an enum.{' '}
              <code>-XX:+UseStringDeduplication</code> saves part of it with no change to the code.
            </>
          }
        >
          <Plot
            kind="bar"
            label="Waste by field"
            series={[{ name: 'Wasted', format: formatBytes }]}
            points={first.byHolder.map(({ holder, wastedBytes }) => ({
              label: holder,
              values: [wastedBytes],
            }))}
          />
        </Finding>
      )}
      <VirtualTable
        label="Duplicate strings"
        columns={COLUMNS}
        rows={rows}
        summary={(total) =>
          first && total < first.duplicatedTexts
            ? `The ${formatCount(total)} texts that waste the most`
            : plural(total, 'text')
        }
        empty="No two strings are equal."
      />
    </Screen>
  );
}
