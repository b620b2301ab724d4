import * as z from 'zod';
import { Refusal } from '../../heap/refusal';
import { checkArguments, jsonSchemaOf, quote } from '../../tools/registry/arguments';
import { parseArguments, type ToolOffer } from '../models/model';
import type { Answered } from '../run/reply';
import type { Surface, Table } from './catalog';
import { Panel } from './panel';
import { cardsOf, chainsIn, tablesOf, wordsFor } from './tables';
import { addCaveats, drawChains, labelOf, mainFigureOf, titleOf } from './usual';

const MOST_BARS = 100;

/** It names a result and its columns. There is nowhere to put a figure. */
const INPUT = z.strictObject({
  as: z.enum(['bar', 'line', 'pie', 'table', 'summary', 'chain', 'markdown']),
  result: z.string().optional().describe('Such as r1. Default: the latest'),
  title: z.string().max(120).optional(),
  list: z.string().optional().describe('Which list, if the result has several'),
  label: z.string().optional().describe('The column that names each row'),
  values: z.array(z.string()).optional().describe('The numeric columns to show'),
  rows: z.int().min(1).optional().describe('Only the first rows'),
  text: z.string().optional().describe('Only for markdown'),
});
type Args = z.infer<typeof INPUT>;

export const DRAW: ToolOffer = {
  name: 'draw',
  description:
    'Shows the person an earlier result as a chart, table, summary cards or reference chain, from its stored figures.',
  parameters: jsonSchemaOf(INPUT),
};

/** Answers a call to `draw`, or refuses with what could be drawn. */
export function draw({ reason, ...given }: Record<string, unknown>, answers: Answered[]): Surface {
  if (typeof given.values === 'string') given.values = [given.values];
  const args = checkArguments(DRAW.name, INPUT, given) as Args;
  const panel = new Panel();
  if (args.as === 'markdown') {
    if (!args.text) throw new Refusal('Markdown needs a text.');
    panel.markdown(args.text);
    return panel.finish(args.title ?? 'Notes');
  }
  const call = resultNamed(args.result, answers);
  const { answer, ref } = call.result;
  if (args.as === 'summary') panel.summary(cardsOf(answer));
  else if (args.as !== 'chain') drawList(panel, call, args, args.as);
  else if (chainsIn(answer).length > 0) drawChains(panel, answer);
  if (panel.isEmpty) throw new Refusal(`${ref}, from ${call.name}, has nothing to draw as a ${args.as}.`);
  addCaveats(panel, answer);
  // The result's own title may name another measure than the one drawn.
  const drawn = args.values?.length ? ` · ${args.values.map(wordsFor).join(', ')}` : '';
  return panel.finish(args.title || titleOf(call) + drawn, ref);
}

function resultNamed(name: string | undefined, answers: Answered[]): Answered {
  if (answers.length === 0) throw new Refusal('There is no result to draw yet. Call a tool first.');
  const found = answers.findLast((call) => !name || [call.result.ref, call.id, call.name].includes(name));
  if (found) return found;
  const known = answers.map((call) => `${call.result.ref} (${call.name})`);
  throw new Refusal(`There is no result ${quote(name)}. The results are: ${known.join(', ')}.`);
}

function drawList(panel: Panel, call: Answered, args: Args, kind: 'bar' | 'line' | 'pie' | 'table'): void {
  const asked = parseArguments(call.arguments) ?? {};
  const tables = tablesOf(call.result.answer, asked);
  const table = args.list ? tables.get(args.list) : [...tables.values()][0];
  if (!table)
    throw new Refusal(
      `${call.result.ref} has no such list. Its lists are: ${[...tables.keys()].join(', ') || 'none'}.`,
    );
  const { columns } = table;
  const label = args.label ? columnNamed(args.label, table) : labelOf(table);
  const named = args.values?.length ? args.values.map((name) => columnNamed(name, table)) : undefined;
  const rows = args.rows ?? Math.max(1, table.rows.length);
  if (kind === 'table') {
    const kept = named ? [...new Set([label, ...named])] : [...columns.keys()];
    return panel.table({
      columns: kept.map((at) => columns[at]),
      rows: table.rows.slice(0, rows).map((row) => kept.map((at) => row[at])),
    });
  }
  const values = named ?? [mainFigureOf(table, asked)];
  if (values.some((at) => (columns[at]?.kind ?? 'text') === 'text')) {
    const numeric = columns.filter(({ kind }) => kind !== 'text').map(({ key }) => key);
    throw new Refusal(`A chart needs numeric columns. These are: ${numeric.join(', ') || 'none'}.`);
  }
  panel.chart(table, { kind, label, values, rows: kind === 'bar' ? Math.min(rows, MOST_BARS) : rows });
  if (kind === 'pie' && call.name === 'histogram' && columns[values[0]].key === 'retainedBytes') {
    panel.text(
      'One class can retain another’s instances, so these slices overlap and their sum is not the heap’s size.',
      'warning',
    );
  }
}

/** A model knows a column by the key that it read in the result's text, which for a row's name is the class's. */
function columnNamed(name: string, { columns }: Table): number {
  const plain = (key: string) => key.toLowerCase().replace(/[\s_]/g, '');
  const wanted = [name, `${name}Bytes`, /^(className|class|address|object)$/.test(name) ? 'name' : name].map(
    plain,
  );
  const at = wanted
    .map((each) => columns.findIndex(({ key }) => plain(key) === each))
    .find((found) => found >= 0);
  if (at !== undefined) return at;
  throw new Refusal(
    `There is no column ${quote(name)}. The columns are: ${columns.map(({ key }) => key).join(', ')}.`,
  );
}
