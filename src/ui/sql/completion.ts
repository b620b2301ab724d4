import type {
  Completion,
  CompletionContext,
  CompletionResult,
  CompletionSource,
} from '@codemirror/autocomplete';
import { formatCount } from '../../heap/wording';
import { HEAP_FUNCTIONS } from '../../sql/functions';
import { tableInSql } from '../../sql/quoting';
import type { ColumnRow } from '../../sql/schema';
import type { OpenDump } from '../../tools/dumps/open-dump';

const NAME = String.raw`(?:"[^"]*"|[\w$.])+`;
const TABLE_BEING_TYPED = new RegExp(
  String.raw`\b(?:FROM|JOIN)\s+(?:${NAME}(?:\s+\w+)?\s*,\s*)*([\w$."[\]]*)$`,
  'i',
);
const TABLES_NAMED = new RegExp(
  String.raw`(?:\b(?:FROM|JOIN)\s+|,\s*(?=\w+\.\w+\.|"))(${NAME})(?:\s+(?:AS\s+)?(?!(?:WHERE|JOIN|ON|GROUP|ORDER|LIMIT)\b)(\w+))?`,
  'gi',
);
const ALIAS_BEING_TYPED = new RegExp(
  String.raw`(?:\bAS|\b(?:FROM|JOIN)\s+(?:${NAME}(?:\s+\w+)?\s*,\s*)*${NAME})[ \t]+\w+$`,
  'i',
);
const VIRTUAL_KEYS = ['@shallow', '@retained', '@class', '@className'];
const MOST_TABLES = 50;
/** As far back as a table's place in FROM is looked for. */
const LOOK_BACK = 300;

const FUNCTIONS: Completion[] = HEAP_FUNCTIONS.map(({ name, parameters, summary }) => ({
  label: name,
  detail: `(${parameters.join(', ')})`,
  info: summary.replaceAll('`', ''),
  type: 'function',
}));

/** An alias is a new name, and Enter after it must not swap it for a known one. */
export const exceptInAlias =
  (source: CompletionSource): CompletionSource =>
  (context) =>
    !context.explicit && ALIAS_BEING_TYPED.test(textBefore(context)) ? null : source(context);

const textBefore = ({ state, pos }: CompletionContext) => state.sliceDoc(Math.max(0, pos - LOOK_BACK), pos);

/** Classes after FROM and JOIN, fields after an alias or in a subscript, and otherwise fields and functions. */
export const heapCompletion = (dump: OpenDump) =>
  async function complete(context: CompletionContext): Promise<CompletionResult | null> {
    const { state, pos, explicit } = context;
    const before = textBefore(context);
    const table = TABLE_BEING_TYPED.exec(before)?.[1];
    if (table !== undefined) {
      if (!table && !explicit) return null;
      // The closing quote that the editor added by itself is part of what is replaced.
      const to = pos + (state.sliceDoc(pos, pos + 1) === '"' ? 1 : 0);
      return { from: pos - table.length, to, options: await tablesLike(dump, table), filter: false };
    }
    const key = /\['([\w$@]*)$/.exec(before)?.[1];
    const [, alias, word] = /(?:(\w+)\.)?([\w$]*)$/.exec(before)!;
    const isInText = before.split("'").length % 2 === 0;
    if (key === undefined && (isInText || (!alias && !word && !explicit))) return null;
    const columns = await columnsIn(dump, state.doc.toString(), key === undefined ? alias : undefined);
    if (key !== undefined) {
      const fields = columns.filter((it) => it.declaredBy).map(({ column }) => column.replaceAll('"', ''));
      const options = [...new Set([...fields, ...VIRTUAL_KEYS])].map((label) => ({
        label,
        type: 'property',
      }));
      return { from: pos - key.length, options, validFor: /^[\w$@]*$/ };
    }
    const fields = columns.map(({ column, type }) => ({
      label: column,
      detail: type,
      type: 'property',
      boost: 2,
    }));
    return {
      from: pos - word.length,
      options: alias ? fields : [...fields, ...FUNCTIONS],
      validFor: /^[\w$]*$/,
    };
  };

async function tablesLike(dump: OpenDump, typed: string): Promise<Completion[]> {
  const plain = typed.replaceAll('"', '');
  const subclasses = plain.startsWith('instanceof.');
  const filter = plain.replace(/^instanceof\./, '');
  const { tables } = await dump
    .ask('sqlTables', { filter, limit: MOST_TABLES })
    .catch(() => ({ tables: [] }));
  return tables.map(({ className, rows }) => ({
    label: tableInSql(className, subclasses),
    detail: subclasses ? undefined : formatCount(rows),
    type: 'class',
  }));
}

/** Of the table with that alias, or of every table that the query names. */
async function columnsIn(dump: OpenDump, sql: string, alias: string | undefined): Promise<ColumnRow[]> {
  const named = [...sql.matchAll(TABLES_NAMED)].filter((match) => !alias || match[2] === alias);
  const described = await Promise.allSettled(named.map(([, table]) => dump.ask('sqlTable', { table })));
  return described.flatMap((outcome) => (outcome.status === 'fulfilled' ? outcome.value.columns : []));
}
