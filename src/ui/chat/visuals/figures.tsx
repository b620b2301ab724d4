import { MessageCircleQuestion } from 'lucide-preact';
import { useMemo } from 'preact/hooks';
import {
  isLink,
  type Cards,
  type Cell,
  type ComponentOf,
  type Link,
  type Table,
} from '../../../chat/visuals/catalog';
import { textOf, wordsFor } from '../../../chat/visuals/tables';
import { formatBytes, formatCount, plural } from '../../../heap/wording';
import { parsePlace } from '../../../investigation/place';
import { IconButton } from '../../widgets/buttons';
import { ClassLink, PlaceLink } from '../../widgets/links';
import { Plot } from '../../widgets/plot/plot';
import type { Point } from '../../widgets/plot/plot-model';
import { bytesColumn, countColumn } from '../../widgets/table/columns';
import type { Column } from '../../widgets/table/table-model';
import { VirtualTable } from '../../widgets/table/virtual-table';
import { questionAbout } from '../ask-about';
import { useThread } from '../thread';

const formatOf = (kind: string) => (kind === 'bytes' ? formatBytes : formatCount);
/** The figure beside it says that it is in bytes. */
const headingOf = (key: string) => wordsFor(key.replace(/(?<=[a-z])Bytes$/, ''));

export function Summary({ cards }: { cards: Cards }) {
  return (
    <dl class="summary-cards">
      {cards.map(({ key, kind, value }) => (
        <div>
          <dt class="muted truncate">{headingOf(key)}</dt>
          <dd title={kind === 'bytes' ? plural(value, 'byte') : undefined}>{formatOf(kind)(value)}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Chart({ chart, table, title }: { chart: ComponentOf<'Chart'>; table: Table; title: string }) {
  const data = useMemo(() => {
    const rows = table.rows.slice(0, chart.rows);
    const points = rows.map((row): Point => {
      const name = row[chart.label];
      const values = chart.values.map((at) => (typeof row[at] === 'number' ? row[at] : null));
      if (isLink(name))
        return {
          label: [name.text, name.value].join(' ').trim(),
          title: name.title,
          place: parsePlace(name.place),
          values,
        };
      return { label: textOf(name), x: typeof name === 'number' ? name : undefined, values };
    });
    const series = chart.values.map((at) => ({
      name: headingOf(table.columns[at].key),
      format: formatOf(table.columns[at].kind),
    }));
    return { points, series };
  }, [chart, table]);
  return <Plot kind={chart.kind} label={title} {...data} />;
}

/** Beyond these, the table scrolls. */
const ROWS_IN_SIGHT = 10;

export function DataTable({ table: { columns, rows }, title }: { table: Table; title: string }) {
  const drawn = useMemo(
    () =>
      columns.map(({ key, kind }, at): Column<Cell[]> => {
        const [id, heading] = [String(at), headingOf(key)];
        const amount = (row: Cell[]) => (typeof row[at] === 'number' ? row[at] : undefined);
        if (kind !== 'text')
          return {
            ...(kind === 'bytes' ? bytesColumn : countColumn)(id, heading, amount, true),
            width: Math.max(88, 7 * heading.length + 30),
          };
        const value = ({ [at]: cell }: Cell[]) =>
          isLink(cell) ? [cell.title ?? cell.text, cell.value].join(' ').trim() : cell;
        const cell = ({ [at]: cell }: Cell[]) =>
          isLink(cell) ? <LinkCell link={cell} /> : <span title={textOf(cell)}>{textOf(cell)}</span>;
        return { id, title: heading, sortable: true, value, cell };
      }),
    [columns],
  );
  return (
    <div class="panel-table" style={{ '--rows': String(Math.min(Math.max(rows.length, 1), ROWS_IN_SIGHT)) }}>
      <VirtualTable label={title} columns={drawn} rows={rows} empty="No rows." />
    </div>
  );
}

function LinkCell({ link: { text, place: written, title, value } }: { link: Link }) {
  const { ask } = useThread();
  const place = parsePlace(written);
  if (place?.kind === 'objects' && place.className) return <ClassLink name={place.className} full />;
  return (
    <span class="link-cell">
      <span class="truncate">
        {place ? (
          <PlaceLink class="object-link" place={place} title={title}>
            {text}
            {place.kind === 'object' && <span class="address"> {place.address}</span>}
          </PlaceLink>
        ) : (
          text
        )}
        {value && <span class="value-text"> {value}</span>}
      </span>
      {place?.kind === 'object' && (
        <IconButton
          icon={MessageCircleQuestion}
          label="Ask about this"
          tabIndex={-1}
          onClick={() => ask(questionAbout(text, place.address))}
        />
      )}
    </span>
  );
}
