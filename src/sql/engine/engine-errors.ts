import { FUNCTION_COLUMNS, unmarked } from '../dialect/names';
import { lengthIn, type Translation } from '../dialect/output';
import { tokenize } from '../dialect/tokens';
import type { Statement } from '../dialect/translate';
import { HEAP_FUNCTIONS } from '../functions';
import { SqlProblem } from '../model';
import { columnInSql, SYNTAX_WORDS } from '../quoting';
import { closestTo, didYouMean } from '../suggest';
import { MEMORY_LIMIT } from './database';
import { NOT_A_NUMBER } from './macros';
import { REFERENCE_TYPE } from './references';

/** As `errors_as_json` writes it. */
export interface EngineError {
  exception_type: string;
  exception_message: string;
  position?: string;
}

/** The engine may be unsound, or holds memory that only ending its thread gives back. */
export class EngineSpent extends SqlProblem {}

export const outOfMemory = () =>
  new EngineSpent(
    `The query needs more than the ${MEMORY_LIMIT} of memory that it may use. Filter earlier, group by fewer things, or add a LIMIT. The dump is still open.`,
  );

export function engineErrorIn(error: unknown): EngineError | undefined {
  const json = error instanceof Error && /\{"exception_type".*\}/s.exec(error.message)?.[0];
  return json ? (JSON.parse(json) as EngineError) : undefined;
}

/** Whether other guesses at the query's types could avoid it. */
export const isAboutTypes = ({ exception_type: type, exception_message: message }: EngineError): boolean =>
  message.includes(NOT_A_NUMBER) ||
  (['Binder', 'Conversion', 'Mismatch Type'].includes(type) && !missingColumnIn(message));

const missingColumnIn = (message: string) =>
  /(?:Referenced column|have a column named|Could not find key) "(.*?)"/.exec(message)?.[1];

const ABOUT_REFERENCES =
  "For the text of an object use toString(x), for a field x['name'], and for the object at an address getReference('0x…').";

/** The engine's error in the query's own terms and at its place. `prefix` is what was put before the translation. */
export function problemFor(
  error: EngineError,
  statement: Statement,
  translation: Translation,
  prefix: string,
) {
  if (error.exception_type === 'Out of Memory') return outOfMemory();
  const unit = error.exception_type === 'Parser' ? 'characters' : 'bytes';
  const position = Number(error.position) - lengthIn(unit, prefix);
  const span = position >= 0 ? translation.spanAt(position, unit) : undefined;
  const typed = span ? statement.sql.slice(span.from, span.to) : '';
  if (error.exception_type === 'Parser' && /^syntax error/.test(error.exception_message)) {
    const ended = !span || position >= lengthIn(unit, translation.sql);
    const what = ended ? 'The query ends too soon.' : `Syntax error at ${typed.slice(0, 80)}.`;
    return new SqlProblem(what + quotingAdvice(statement, span?.from), span);
  }
  const message = reworded(unmarked(error.exception_message), statement);
  return /^(?:INTERNAL|FATAL)$/.test(error.exception_type)
    ? new EngineSpent(message)
    : new SqlProblem(message, span);
}

/** A field such as `at` or `end` is read as a keyword, so the engine stops at it or at the token after. */
function quotingAdvice({ tables, sql }: Statement, stoppedAt = sql.length): string {
  const fields = new Set(tables.flatMap(({ columns }) => columns.map(({ name }) => name)));
  const field = tokenize(sql)
    .filter(({ from }) => from <= stoppedAt)
    .slice(-2)
    .find(({ key = '', value }) => SYNTAX_WORDS.has(key) && fields.has(value));
  return field ? ` The field ${field.value} takes quotes: ${columnInSql(field.value)}.` : '';
}

function reworded(message: string, { tables, sql }: Statement): string {
  const column = missingColumnIn(message);
  if (column !== undefined) {
    const columns = [
      ...tables.flatMap((table) => table.columns.map(({ name }) => name)),
      ...FUNCTION_COLUMNS,
    ];
    const offered = [...message.matchAll(/"(?:[^".]*\.)?([^"]*)"/g)].map(([, name]) => name).slice(1);
    const close = closestTo(
      column,
      [...columns, ...offered].filter((name) => name !== column),
    );
    const advice = sql.includes(`"${column}"`) ? " Text takes single quotes: 'like this'." : '';
    return `There is no column ${column} here.${didYouMean(close.map(columnInSql)) || advice}`;
  }
  const [, called] =
    /Function with name "?(.*?)"? (?:does not exist|is not in the catalog)/.exec(message) ?? [];
  if (called !== undefined) {
    const own = closestTo(
      called,
      HEAP_FUNCTIONS.map(({ name }) => name),
    );
    const offered = closestTo(called, /Did you mean "(?!heap\$)(.*?)"/.exec(message)?.slice(1) ?? []);
    return `There is no function ${called}.${didYouMean(own.length > 0 ? own : offered)}`;
  }
  // The engine words it the same for a reference as for a long.
  const [, text] = /^Could not convert string (.*) to INT64/s.exec(message) ?? [];
  if (text !== undefined)
    return `The text ${text} stands where a reference or a number must. ${ABOUT_REFERENCES}`;
  const plain = message
    .replace(/\s*(?:You might need|Candidate functions|LINE \d).*/s, '')
    .replace(/heap\$(?:call_)?/g, '');
  const isAboutReference = plain.includes(REFERENCE_TYPE) || plain.includes(NOT_A_NUMBER);
  return isAboutReference
    ? `${plain.replaceAll(REFERENCE_TYPE, 'REFERENCE').replace(/\.?$/, '.')} ${ABOUT_REFERENCES}`
    : plain;
}
