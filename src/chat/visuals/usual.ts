import { isObjRow } from '../../heap/obj';
import { formatCount, nameOf } from '../../heap/wording';
import { isRecord } from '../../investigation/fields';
import { parseArguments } from '../models/model';
import type { Answered } from '../run/reply';
import type { Surface, Table } from './catalog';
import { Panel } from './panel';
import { cardsOf, chainsIn, tablesOf, wordsFor } from './tables';

/** Reading for the model, with nothing in it about the heap. */
const NOT_DRAWN = new Set(['sql_reference', 'list_tables', 'describe_table', 'explain_sql', 'agent_log']);
/** Their lists are in an order of their own, and not by size. */
const NOT_CHARTED = new Set(['describe_object', 'list_references', 'collection_contents', 'sql_query']);
const USUAL_BARS = 10;
const MOST_USUAL_BARS = 30;
const MOST_CHAINS = 3;
const SORTED_BY: Record<string, string> = { shallow: 'shallowBytes', objects: 'objects' };

/** How a result is drawn the moment it arrives, before the model has said anything. */
export function usualSurface(call: Answered): Surface | undefined {
  const { answer, ref } = call.result;
  if (NOT_DRAWN.has(call.name)) return undefined;
  const args = parseArguments(call.arguments) ?? {};
  const panel = new Panel();
  for (const key of ['summary', 'note', 'unsolved']) panel.text(answer[key], 'lead');
  if (Array.isArray(answer.labels)) panel.text(answer.labels.join(' · '), 'lead');
  if (answer.faultyReference) panel.text(`The reference at fault is ${answer.faultyReference}.`, 'lead');

  const chains = chainsIn(answer);
  if (chains.length > 0) drawChains(panel, answer);
  else {
    const tables = [...tablesOf(answer, args)];
    const isAboutOne =
      tables.length === 0 || ['heap_overview', 'describe_object', 'plan_fix'].includes(call.name);
    if (isAboutOne) panel.summary(cardsOf(answer));
    tables.forEach(([key, table], at) => {
      if (at > 0) panel.text(wordsFor(key), 'heading');
      drawList(panel, table, call.name, args);
    });
    if (tables.length === 0 && Object.values(answer).some(Array.isArray) && panel.isEmpty)
      panel.text('Nothing was found.', 'aside');
  }
  addCaveats(panel, answer);
  return panel.isEmpty ? undefined : panel.finish(titleOf(call), ref);
}

export function drawChains(panel: Panel, answer: Record<string, unknown>): void {
  const chains = chainsIn(answer);
  for (const { steps, holder } of chains.slice(0, MOST_CHAINS)) {
    if (holder !== answer) panel.text(holder.summary, 'lead');
    panel.chain(steps);
  }
  const chainless = Array.isArray(answer.suspects)
    ? answer.suspects.filter(isRecord).filter((suspect) => chainsIn(suspect).length === 0)
    : [];
  for (const { summary } of [...chains.slice(MOST_CHAINS).map(({ holder }) => holder), ...chainless])
    panel.text(summary, 'lead');
  if (chains.length > MOST_CHAINS)
    panel.text(`The first ${MOST_CHAINS} of ${chains.length} chains.`, 'aside');
}

function drawList(panel: Panel, table: Table, tool: string, args: Record<string, unknown>): void {
  const value = mainFigureOf(table, args);
  const rows = typeof args.limit === 'number' ? Math.min(args.limit, MOST_USUAL_BARS) : USUAL_BARS;
  const chart = { label: labelOf(table), values: [value], rows };
  const isChartable = table.rows.length > 1 && table.columns[value] !== undefined;
  if (tool === 'heap_overview') return void (isChartable && panel.chart(table, { ...chart, kind: 'pie' }));
  // A query of names and one figure is a chart waiting to be drawn.
  const isWorthIt = NOT_CHARTED.has(tool)
    ? tool === 'sql_query' && table.columns.length === 2 && chart.label !== value
    : table.columns[value]?.kind === 'bytes' || tool === 'histogram';
  if (isChartable && isWorthIt) panel.chart(table, { ...chart, kind: 'bar' });
  panel.table(table);
}

export const labelOf = ({ columns }: Table): number =>
  Math.max(
    0,
    columns.findIndex(({ kind }) => kind === 'text'),
    // Rows that have a holder repeat their classes.
    columns.findIndex(({ key }) => key === 'holder'),
  );

/** The column that a list is most likely sorted by, or -1. */
export function mainFigureOf({ columns }: Table, { sortBy }: Record<string, unknown>): number {
  const likeliest = [SORTED_BY[String(sortBy)], 'wastedBytes', 'bytesDelta', 'retainedBytes'];
  const candidates = [
    ...likeliest.map((name) => columns.findIndex(({ key, kind }) => key === name && kind !== 'text')),
    columns.findIndex(({ kind }) => kind === 'bytes'),
    columns.findLastIndex(({ kind }) => kind === 'number'),
  ];
  return candidates.find((at) => at >= 0) ?? -1;
}

/** What a reader must know before trusting the picture. */
export function addCaveats(
  panel: Panel,
  { warnings, leftOut, total, nextOffset }: Record<string, unknown>,
): void {
  if (Array.isArray(warnings)) for (const warning of warnings) panel.text(warning, 'warning');
  if (!leftOut) return;
  const whole =
    typeof total === 'number' && nextOffset ? `The whole list has ${formatCount(total)} rows.` : '';
  panel.text(`This is part of a longer result. ${whole}`.trim(), 'aside');
}

export function titleOf({ name, arguments: text, result: { answer } }: Answered): string {
  const {
    groupBy = 'class',
    sortBy = 'retained',
    filter,
    className,
    text: content,
    name: inspection,
    object,
  } = parseArguments(text) ?? {};
  if (isObjRow(answer)) return `${nameOf(answer)} ${answer.address}`;
  const subject = filter ?? className ?? content ?? object;
  const order = sortBy === 'objects' ? 'objects' : `${sortBy} size`;
  const groups = groupBy === 'class' ? 'Classes' : `${wordsFor(String(groupBy))}s`;
  const title =
    name === 'histogram'
      ? `${groups} by ${order}`
      : wordsFor(
          name === 'run_inspection' && inspection ? String(inspection) : name.replace(/^(list|find)_/, ''),
        );
  return subject ? `${title}: ${subject}` : title;
}
