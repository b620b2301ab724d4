import type { ComponentChildren } from 'preact';
import { useEffect, useId, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { isFileNeeded } from '../../../heap/refusal';
import { formatCount, plural } from '../../../heap/wording';
import { OpenRowsInSql } from '../../sql/open-in-sql';
import { FileWanted } from '../answered';
import { Empty, Failed, Loading } from '../states';
import { ExportCsv } from './export-csv';
import { RowPages } from './row-pages';
import { TableHeader } from './table-header';
import {
  fitColumns,
  loadFromArray,
  type Column,
  type LoadRows,
  type Sort,
  type TreeRows,
} from './table-model';
import { useKeptPosition } from './use-kept-position';
import { useRowSelection } from './use-row-selection';
import { ROW_HEIGHT, useRowWindow } from './use-row-window';
import './virtual-table.css';

export interface VirtualTableProps<Row> {
  /** Names the table to a screen reader, and its CSV file. */
  label: string;
  columns: readonly Column<Row>[];
  /** Memoise it: another value is another list. The table sorts an array; a loader follows `sort` itself. */
  rows: readonly Row[] | LoadRows<Row>;
  /** With `onSort`, the present order. Without, the first. */
  sort?: Sort;
  onSort?: (sort: Sort) => void;
  /** The row that was clicked, or that the keyboard moved to. */
  onActive?: (row: Row) => void;
  /** Shown in the footer while rows are selected. */
  actions?: (selected: Row[]) => ComponentChildren;
  /** Replaces the count of rows in the footer. */
  summary?: (total: number) => ComponentChildren;
  /** Says what to do when there are no rows. */
  empty?: ComponentChildren;
  tree?: TreeRows<Row>;
}

/** A table of any length. It fills a flex column, or any parent that has a height. */
export function VirtualTable<Row>(props: VirtualTableProps<Row>) {
  const { label, rows, tree } = props;
  const id = useId();
  const [ownSort, setOwnSort] = useState(props.sort);
  const sort = props.onSort ? props.sort : ownSort;
  const load = useMemo(
    () => (typeof rows === 'function' ? rows : loadFromArray(rows, props.columns, sort)),
    [rows, sort?.column, sort?.descending],
  );
  const [attempt, setAttempt] = useState(0);
  const pages = useMemo(() => new RowPages(load), [load, attempt]);
  useEffect(() => () => pages.stop(), [pages]);

  // The last list stays in view until the next has rows, so that typing a filter does not flicker.
  const lastFilled = useRef(pages);
  const error = pages.error.value;
  if (pages.total.value !== undefined || error) lastFilled.current = pages;
  const shown = lastFilled.current;
  const total = shown.total.value ?? 0;

  const scroller = useRef<HTMLDivElement>(null);
  const view = useRowWindow(scroller, total);
  const { columns, leastWidth } = fitColumns(props.columns, view.width);
  const selection = useRowSelection((index) => shown.at(index));
  const activeRow = shown.at(selection.active);
  const restarting = shown !== pages && !tree;
  const first = restarting ? 0 : (view.items[0]?.index ?? 0);
  const last = restarting ? 0 : (view.items.at(-1)?.index ?? 0);
  useLayoutEffect(() => pages.want(first, last), [pages, first, last]);
  useLayoutEffect(() => {
    if (tree) return;
    selection.clear();
    view.reveal(0);
  }, [shown]);
  useKeptPosition(
    `${label} ${JSON.stringify(sort)}`,
    shown === pages ? pages.total.value : undefined,
    view,
    selection,
  );
  useEffect(() => {
    if (activeRow !== undefined) props.onActive?.(activeRow);
  }, [selection.active, activeRow === undefined]);
  useLayoutEffect(() => {
    // Tab visits the controls of one row, not of every row that happens to be drawn.
    for (const control of scroller.current?.querySelectorAll<HTMLElement>('.vtable-body :is(a, button)') ??
      []) {
      control.tabIndex = control.closest('.active') ? 0 : -1;
    }
  });

  /** Enter and a double click follow the row's first link. */
  const open = (index: number) => document.getElementById(`${id}-${index}`)?.querySelector('a')?.click();

  function onKeyDown(event: KeyboardEvent) {
    if (event.target !== scroller.current || event.altKey || total === 0) return;
    const { active } = selection;
    const expanded = activeRow === undefined ? undefined : tree?.expanded(activeRow);
    const target = {
      ArrowDown: active + 1,
      ArrowUp: active - 1,
      PageDown: active + view.pageRows,
      PageUp: active - view.pageRows,
      Home: 0,
      End: total - 1,
      ArrowRight: expanded ? active + 1 : undefined,
      ArrowLeft: expanded || activeRow === undefined ? undefined : tree?.parentIndex(activeRow),
    }[event.key];
    if (target !== undefined) {
      const index = Math.max(0, Math.min(total - 1, target));
      if (event.ctrlKey || event.metaKey) selection.moveTo(index);
      else selection.choose(index, { shiftKey: event.shiftKey });
      view.reveal(index);
    } else if (activeRow === undefined) return;
    else if (event.key === 'Enter') open(active);
    else if (event.key === ' ') selection.choose(active, { ctrlKey: true });
    else if (expanded !== undefined && event.key === (expanded ? 'ArrowLeft' : 'ArrowRight'))
      tree?.toggle(activeRow);
    else return;
    event.preventDefault();
  }

  const style = {
    '--row-height': `${ROW_HEIGHT}px`,
    '--columns': columns.map(({ width }) => (width ? `${width}px` : 'minmax(0, 1fr)')).join(' '),
    '--least-width': `${leastWidth}px`,
  };
  const waiting = !error && pages.total.value === undefined;
  const activeIsDrawn = view.items.some(({ index }) => index === selection.active);
  return (
    <div class="vtable" style={style}>
      <div
        ref={scroller}
        class="vtable-scroller"
        role={tree ? 'treegrid' : 'grid'}
        tabIndex={0}
        aria-label={label}
        aria-rowcount={total + 1}
        aria-multiselectable
        aria-busy={waiting}
        aria-activedescendant={activeIsDrawn ? `${id}-${selection.active}` : undefined}
        onKeyDown={onKeyDown}
      >
        <TableHeader columns={columns} sort={sort} onSort={props.onSort ?? setOwnSort} />
        <div role="rowgroup" class="vtable-body" style={{ height: `${view.height}px` }}>
          {view.items.map(({ index, top }) => {
            const row = shown.at(index);
            return (
              <div
                key={index}
                id={`${id}-${index}`}
                role="row"
                class={index === selection.active ? 'vtable-row active' : 'vtable-row'}
                style={{ top: `${top}px` }}
                aria-rowindex={index + 2}
                aria-selected={selection.has(index)}
                aria-level={row === undefined ? undefined : tree?.level(row)}
                aria-expanded={row === undefined ? undefined : tree?.expanded(row)}
                onClick={(event) => isOnControl(event) || selection.choose(index, event)}
                onDblClick={(event) => isOnControl(event) || open(index)}
              >
                {columns.map(({ id, numeric, cell, value }) => (
                  <div key={id} role="gridcell" class={numeric ? 'numeric' : undefined}>
                    {row === undefined ? (
                      <span class="vtable-gap" />
                    ) : cell ? (
                      cell(row)
                    ) : (
                      String(value?.(row) ?? '')
                    )}
                  </div>
                ))}
              </div>
            );
          })}
        </div>
      </div>
      <div class="vtable-message">
        {isFileNeeded(error) ? (
          <FileWanted />
        ) : (
          error && <Failed error={error} onRetry={() => setAttempt(attempt + 1)} />
        )}
        {!error && pages.total.value === 0 && <Empty>{props.empty ?? 'Nothing to list.'}</Empty>}
        {!error && waiting && <Loading progress={pages.progress.value} onCancel={() => pages.stop()} />}
      </div>
      <div class="vtable-footer">
        <span role="status" class="truncate">
          {shown.total.value !== undefined && (props.summary?.(total) ?? plural(total, 'row'))}
          {selection.rows.length > 1 && ` · ${formatCount(selection.rows.length)} selected`}
        </span>
        {selection.rows.length > 0 && props.actions?.(selection.rows)}
        <OpenRowsInSql rows={selection.rows} />
        {props.columns.some(({ value }) => value) && (
          <ExportCsv name={label} total={waiting ? 0 : total} columns={props.columns} load={load} />
        )}
      </div>
    </div>
  );
}

const isOnControl = ({ target }: Event) => target instanceof Element && target.closest('a, button') !== null;
