import * as z from 'zod';
import { Refusal } from '../../heap/refusal';
import { isObjectCell, SqlProblem, type Cell } from '../../sql/model';
import { EXAMPLES, REFERENCE } from '../../sql/reference';
import { shortText } from '../registry/arguments';
import { shorten } from '../registry/budget';
import { chooseDump } from '../registry/choose-dump';
import { inline } from '../registry/text-form';
import { defineHostTool, defineTool, type Thing } from '../registry/tool';
import { checkedCsvName } from '../sql/destination';
import { sqlOf } from '../sql/sql-engine';

const DEFAULT_ROWS = 100;
/** A longer query would not fit in the log's link to it. */
const LONGEST_LINKED = 4000;

const sql = z.string().min(1);

const queryThing = (query: string): Thing => ({
  label: shorten(query.replace(/\s+/g, ' ').trim(), 120),
  place: { kind: 'sql', query: query.length <= LONGEST_LINKED ? query : undefined },
});

/** An agent has no underline to look at, so a refusal says where the fault is. */
async function located<Value>(query: string, running: Promise<Value>): Promise<Value> {
  try {
    return await running;
  } catch (error) {
    if (!(error instanceof SqlProblem) || !error.span) throw error;
    const lines = query.slice(0, error.span.from).split('\n');
    throw new Refusal(`At line ${lines.length}, column ${lines.at(-1)!.length + 1}: ${error.message}`);
  }
}

/** Text is always quoted, so that nothing in a heap can forge a row or pass for an object. */
function cellText(cell: Cell): string {
  if (Array.isArray(cell)) return `[${cell.map(cellText).join(', ')}]`;
  if (!isObjectCell(cell)) return inline(cell, 'text');
  const object = `${inline(cell.className)} ${cell.address}`;
  return cell.label === `${cell.className} @ ${cell.address}`
    ? object
    : `${object} ${inline(cell.label, 'text')}`;
}

export const sqlQuery = defineTool({
  name: 'sql_query',
  description:
    'Runs one read-only SQL query. Each class is a table with `this` and its fields: ' +
    "SELECT this, retainedSize(this), toString(this['a.b']) FROM java.util.HashMap. Read sql_reference first.",
  input: { sql },
  lists: ['rows'],
  run({ sql, offset = 0, limit = DEFAULT_ROWS }, { dump, signal, visibility }) {
    const request = { sql, offset, limit, fresh: offset === 0 };
    return located(sql, sqlOf(dump).page(request, { signal, visibility }));
  },
  text({ columns, rows, warnings }) {
    const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
    const table = [
      columns.map((name) => inline(name)),
      columns.map(() => '---'),
      ...rows.map((row) => row.map(cellText)),
    ];
    const notes = [
      ...(rows.length === 0 ? ['No rows.'] : []),
      ...warnings.map((it) => `Warning: ${inline(it)}`),
    ];
    return [...table.map(line), ...notes].join('\n');
  },
  sentence: ({ sql }) => ['Ran', queryThing(sql)],
});

export const explainSql = defineTool({
  name: 'explain_sql',
  description: "A query's plan, without running it.",
  input: { sql },
  run: async ({ sql }, { dump, signal, visibility }) => ({
    plan: await located(sql, sqlOf(dump).explain(sql, { signal, visibility })),
  }),
  text: ({ plan }) => plan,
  sentence: ({ sql }) => ['Explained', queryThing(sql)],
});

export const listTables = defineTool({
  name: 'list_tables',
  description: 'SQL tables, most rows first, named as a query must write them.',
  input: { filter: shortText.optional().describe('Part of a class name, or a regular expression') },
  lists: ['tables'],
  run: (args, { ask }) => ask('sqlTables', args),
  sentence: ({ filter }) => [
    'Listed',
    { label: `the tables${filter ? ` like “${filter}”` : ''}`, place: { kind: 'sql' } },
  ],
});

export const describeTable = defineTool({
  name: 'describe_table',
  description: "A SQL table's columns, their types and its number of rows.",
  input: { table: shortText },
  run: ({ table }, { ask }) => ask('sqlTable', { table }),
  sentence: ({ table }) => ['Described', { label: `the table ${table}`, place: { kind: 'sql' } }],
});

export const sqlReference = defineHostTool({
  name: 'sql_reference',
  description: 'The SQL dialect: tables, functions and examples that run.',
  input: {},
  prose: ['sql'],
  run: () => ({ reference: REFERENCE, examples: EXAMPLES }),
  text: ({ reference, examples }) =>
    [
      reference,
      '## Examples',
      ...examples.map(({ title, sql }) => `${title}:\n\`\`\`sql\n${sql}\n\`\`\``),
    ].join('\n\n'),
  sentence: () => ['Read', { label: 'the SQL reference', place: { kind: 'sql' } }],
});

export const exportQuery = defineTool({
  name: 'export_query',
  description: 'Saves every row of a query as CSV: a download in a browser, otherwise in the export folder.',
  input: { sql, file: shortText.describe('A name ending in .csv') },
  changes: true,
  async run({ sql, file }, { host, connection, dump, signal, visibility }) {
    const { files } = connection.peer;
    const destination = await (files?.startExport(file, dump.handle) ??
      host.exportTo?.(checkedCsvName(file)));
    if (!destination)
      throw new Refusal('There is nowhere to export to from here. Use sql_query with limit and offset.');
    return located(sql, sqlOf(dump).export(sql, destination, { signal, visibility }));
  },
  sentence: ({ sql }) => ['Exported', queryThing(sql)],
});

export const cancelQuery = defineHostTool({
  name: 'cancel_query',
  description: 'Stops whatever is running on a dump, SQL or not. The dump stays open.',
  input: { heapDump: z.string().optional() },
  changes: true,
  run({ heapDump }, call) {
    const dump = chooseDump(call, heapDump);
    call.concerns(dump);
    dump.interrupt(new Refusal('This was stopped by cancel_query. The dump is still open.'));
    return { heapDump: dump.name.peek(), summary: 'Whatever was running on this dump has been stopped.' };
  },
  sentence: () => ['Stopped what was running'],
});
