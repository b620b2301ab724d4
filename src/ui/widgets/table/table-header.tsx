import type { Column, Sort } from './table-model';

interface Props<Row> {
  columns: readonly Column<Row>[];
  sort: Sort | undefined;
  onSort: (sort: Sort) => void;
}

export function TableHeader<Row>({ columns, sort, onSort }: Props<Row>) {
  return (
    <div role="row" class="vtable-row vtable-header" aria-rowindex={1}>
      {columns.map(({ id, title, numeric = false, sortable }) => {
        const sorted = sort?.column === id;
        const order = sort?.descending ? 'descending' : 'ascending';
        const descending = sorted ? !sort.descending : numeric;
        return (
          <div
            key={id}
            role="columnheader"
            class={numeric ? 'numeric' : undefined}
            aria-sort={sorted ? order : undefined}
          >
            {sortable ? (
              <button type="button" onClick={() => onSort({ column: id, descending })}>
                {title}
              </button>
            ) : (
              <span>{title}</span>
            )}
          </div>
        );
      })}
    </div>
  );
}
