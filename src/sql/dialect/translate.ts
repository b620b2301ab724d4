import type { Heap } from '../../heap/heap';
import { SqlProblem } from '../model';
import { quoteName, words } from '../quoting';
import type { Table } from '../tables';
import { refuseBareTable } from './calls';
import { expressions, joinTerms } from './expressions';
import { fromClause, startsQuery } from './from-clause';
import { Guesses } from './guesses';
import { Names, type Keywords } from './names';
import { at, commaSeparated, Translation, type Output } from './output';
import type { Scope } from './scope';
import { termsOf, type Term } from './terms';
import {
  isName,
  isParentheses,
  nest,
  spanOf,
  splitAtCommas,
  tokenize,
  type Node,
  type Token,
} from './tokens';

const QUERY_STARTS = words('SELECT WITH VALUES FROM (');
const WRITING = words('INSERT UPDATE DELETE MERGE');
const CLAUSES = words('SELECT WHERE HAVING QUALIFY LIMIT OFFSET FETCH UNION INTERSECT EXCEPT MINUS');
/** A name after one of these is the rest of an expression, and no alias. */
const UNFINISHED = words('OVER INTERVAL ESCAPE DOUBLE');
const EXPLAINING = ['EXPLAIN', 'PLAN', 'FOR'];

/** One read-only query in the dialect, which can be translated for the engine as often as its guesses change. */
export class Statement {
  readonly guesses = new Guesses();
  readonly tables: Table[] = [];
  readonly warnings = new Set<string>();
  /** It starts with `EXPLAIN` or `EXPLAIN PLAN FOR`. */
  readonly explains: boolean;
  readonly #tablesByAlias = new Map<string, Table>();
  readonly #tokens: Token[];
  readonly #nodes: Node[];
  readonly #defined: Set<string>;
  readonly #groupable: Set<string> | undefined;

  constructor(
    private readonly heap: Heap,
    private readonly keywords: Keywords,
    readonly sql: string,
  ) {
    const tokens = tokenize(sql);
    while (tokens.at(-1)?.key === ';') tokens.pop();
    const prefix = EXPLAINING.filter((_, end) =>
      EXPLAINING.every((key, i) => i > end || tokens[i]?.key === key),
    );
    this.explains = prefix.length > 0;
    this.#tokens = tokens.slice(prefix.length);
    this.#nodes = nest(this.#tokens);
    this.#defined = new Set(definedNames(this.#nodes));
    this.#refuseAllButOneQuery();
    // A first pass finds the tables, whose columns decide how names are written and types are guessed.
    this.#write(new Guesses(), new Set());
    if (!tokens.some(({ key }) => key === 'GROUP')) return;
    this.#groupable = new Set();
    this.#write(new Guesses(), new Set());
  }

  translate(): Translation {
    return new Translation(this.#write(this.guesses, this.warnings));
  }

  #write(guesses: Guesses, warnings: Set<string>): Output {
    const columns = this.tables.flatMap((table) => table.columns.map(({ name }) => name));
    const scope: Scope = {
      heap: this.heap,
      sql: this.sql,
      tokens: this.#tokens,
      names: new Names(this.keywords, columns),
      guesses,
      defined: this.#defined,
      groupable: this.#groupable,
      tables: this.tables,
      tablesByAlias: this.#tablesByAlias,
      warnings,
      inner: (nodes) => (startsQuery(nodes) ? query(scope, nodes) : expressions(scope, nodes)),
    };
    return query(scope, this.#nodes);
  }

  #refuseAllButOneQuery(): void {
    const nodes = this.#nodes;
    if (nodes.length === 0)
      throw new SqlProblem('There is no query here. Try SELECT * FROM java.lang.Thread.');
    const semicolon = this.#tokens.find(({ key }) => key === ';');
    if (semicolon)
      throw new SqlProblem('One query runs at a time, and more follows this semicolon.', semicolon);
    const other = QUERY_STARTS.has(nodes[0].key ?? '')
      ? nodes.find(
          ({ key }, place) =>
            WRITING.has(key ?? '') && isParentheses(nodes[place - 1]) && nodes[0].key === 'WITH',
        )
      : nodes[0];
    if (other) {
      const word = this.sql.slice(other.from, other.to);
      throw new SqlProblem(
        `The heap is read-only, so a query starts with SELECT or WITH, and not ${word}.`,
        other,
      );
    }
  }
}

/** Of every `name AS (…)` and `name(a, b) AS (…)` after a WITH. */
function definedNames(nodes: Node[]): string[] {
  return nodes.flatMap((node, place) => {
    if (node.type === 'group') return definedNames(node.items);
    const as = place + (isParentheses(nodes[place + 1]) ? 2 : 1);
    const opens = isParentheses(nodes[as + 1]) || ['MATERIALIZED', 'NOT'].includes(nodes[as + 1]?.key ?? '');
    return nodes[0].key === 'WITH' && isName(node) && nodes[as]?.key === 'AS' && opens ? [node.value] : [];
  });
}

function query(scope: Scope, nodes: Node[]): Output {
  const starts = [...new Set([0, ...[...nodes.keys()].filter((place) => startsClause(nodes, place))])];
  return starts.map((start, number) => {
    const clause = nodes.slice(start, starts[number + 1]);
    const [word, ...body] = clause;
    if (word.key === 'SELECT') return [at(word, 'SELECT'), selectList(scope, body)];
    if (word.key === 'FROM') return [at(word, 'FROM'), fromClause(scope, body)];
    return word.key === 'MINUS' ? [at(word, 'EXCEPT'), expressions(scope, body)] : expressions(scope, clause);
  });
}

function startsClause(nodes: Node[], place: number): boolean {
  const [twoBack, before, key, after, twoOn] = [-2, -1, 0, 1, 2].map(
    (step) => nodes[place + step]?.key ?? '',
  );
  if (before === 'AS') return false;
  if (key === 'FROM') return !(before === 'DISTINCT' && (twoBack === 'IS' || twoBack === 'NOT'));
  if (key === 'GROUP' || key === 'ORDER') return after === 'BY';
  if (key === 'MINUS') return ['SELECT', 'ALL', '('].includes(after);
  return key === 'WINDOW' ? twoOn === 'AS' : CLAUSES.has(key);
}

function selectList(scope: Scope, nodes: Node[]): Output {
  const modifiers =
    nodes[0]?.key === 'DISTINCT' ? (nodes[1]?.key === 'ON' ? 3 : 1) : nodes[0]?.key === 'ALL' ? 1 : 0;
  const items = splitAtCommas(nodes.slice(modifiers)).map((item) => selectItem(scope, item));
  return [expressions(scope, nodes.slice(0, modifiers)), commaSeparated(items)];
}

/** Always writes `AS`, which the engine needs before a keyword, and names a computed column as it was typed. */
function selectItem(scope: Scope, nodes: Node[]): Output {
  const terms = termsOf(scope, nodes);
  const aliasLength = aliasLengthOf(terms);
  const value = terms.slice(0, terms.length - aliasLength);
  if (value.length === 1) refuseBareTable(scope, value[0]);
  const output = joinTerms(scope, value);
  const alias = terms.at(-1)?.token;
  if (alias && aliasLength > 0) return [output, 'AS', at(alias, scope.names.quoted(alias.value))];
  const isColumn =
    nodes.every((node) => node.key === '.' || isName(node)) && terms.length <= 1 && !terms[0]?.isPlain;
  const isStar = terms[0]?.identity.endsWith('*') || terms[0]?.call?.name === 'columns';
  if (isColumn || isStar) return output;
  const { from, to } = spanOf(nodes);
  return [output, `AS ${quoteName(scope.sql.slice(from, to).replace(/\s+/g, ' '))}`];
}

function aliasLengthOf(terms: Term[]): number {
  const [last, before, twoBack] = [-1, -2, -3].map((place) => terms.at(place));
  if (!before || !isName(last?.token)) return 0;
  if (before.token?.key === 'AS') return 2;
  const isUnfinished = UNFINISHED.has(before.token?.key ?? '') || twoBack?.token?.key === 'INTERVAL';
  return before.isValue && last.isValue && !last.isPlain && !isUnfinished ? 1 : 0;
}
