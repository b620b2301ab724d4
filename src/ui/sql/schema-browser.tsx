import { ChevronDown, ChevronRight } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { packageOf, simpleName } from '../../heap/obj';
import { formatCount } from '../../heap/wording';
import type { TableRow } from '../../sql/schema';
import { Answered } from '../widgets/answered';
import { IconButton } from '../widgets/buttons';
import { SearchInput } from '../widgets/inputs';
import { Empty } from '../widgets/states';
import { useAnswer } from '../widgets/use-answer';

const MOST_LISTED = 150;

type Insert = (text: string) => void;

/** A click puts a name in the editor, quoted if it must be. */
export function SchemaBrowser({ onInsert }: { onInsert: Insert }) {
  const [filter, setFilter] = useState('');
  const answer = useAnswer('sqlTables', { filter, limit: MOST_LISTED });
  return (
    <>
      <SearchInput label="Filter tables" value={filter} onChange={setFilter} />
      <div class="sql-list">
        <Answered
          answer={answer}
          empty={({ total }) => total === 0 && <Empty>No class has such a name.</Empty>}
        >
          {({ tables, total }) => (
            <>
              {tables.map((table) => (
                <TableItem key={table.table} table={table} onInsert={onInsert} />
              ))}
              {total > tables.length && (
                <p class="muted">Filter to see the other {formatCount(total - tables.length)}.</p>
              )}
            </>
          )}
        </Answered>
      </div>
    </>
  );
}

function TableItem({ table: { table, className, rows }, onInsert }: { table: TableRow; onInsert: Insert }) {
  const [isOpen, setOpen] = useState(false);
  const columns = useAnswer('sqlTable', isOpen ? { table } : undefined).value?.columns;
  return (
    <>
      <div class="sql-item">
        <IconButton
          icon={isOpen ? ChevronDown : ChevronRight}
          label={`Columns of ${className}`}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        />
        <button type="button" class="sql-name" title={`Insert ${table}`} onClick={() => onInsert(table)}>
          <span class="truncate">
            {simpleName(className)} <span class="muted">{packageOf(className)}</span>
          </span>
          <span class="muted">{formatCount(rows)}</span>
        </button>
      </div>
      {columns?.map(({ column, type }) => (
        <button
          type="button"
          class="sql-name sql-column"
          title={`Insert ${column}`}
          onClick={() => onInsert(column)}
        >
          <span class="truncate">{column}</span>
          <span class="muted">{type}</span>
        </button>
      ))}
    </>
  );
}
