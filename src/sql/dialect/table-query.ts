import type { Kind, Table } from '../tables';
import { Guess } from './guesses';
import { commaSeparated, type Output } from './output';
import type { Scope } from './scope';
import { readingCall } from './subscripts';

const FRAME_COLUMNS: Record<string, string> = {
  thread: 'heap$ref(heap$frame_thread(heap$row))',
  depth: 'heap$frame_depth(heap$row)',
  text: 'heap$frame_text(heap$row)',
  objects: 'heap$refs(heap$frame_locals(heap$row))',
};

/** A table holds no data: it counts its rows, and calls for each column that the query turns out to need. */
export function tableQuery({ tables, guesses, names }: Scope, table: Table): Output {
  const known = tables.findIndex(({ name }) => name === table.name);
  const number = known >= 0 ? known : tables.push(table) - 1;
  const { className } = table;
  const columns = table.columns.map(({ name, kind, field }) => {
    const alias = `AS ${names.quoted(name)}`;
    if (className === undefined) return [FRAME_COLUMNS[name], alias];
    if (name === 'this') return ['heap$ref(heap$row)', alias];
    // Through its owner, so that a subclass's field of the same name cannot stand in for it.
    const step = field ? `${className}#${name}` : name;
    const site = guesses.siteFor(`column ${step}`, () => ({
      path: [step],
      isStatic: false,
      guess: new Guess([kind as Kind]),
      seen: undefined,
      text: name,
    }));
    return [readingCall([], kind as Kind, site, 'heap$row'), alias];
  });
  const row =
    className === undefined ? 'CAST(range AS INTEGER)' : `heap$member(${number}, CAST(range AS INTEGER))`;

  return ['SELECT', commaSeparated(columns), `FROM (SELECT ${row} AS heap$row FROM range(${table.rows}))`];
}
