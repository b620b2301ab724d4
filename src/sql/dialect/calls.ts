import { heapFunctionNamed, signatureOf, type HeapFunction } from '../functions';
import { SqlProblem } from '../model';
import { quoteName, words } from '../quoting';
import { asText, notReference, refuseInternalType, TEXT_TYPES, wholeTerm } from './expressions';
import { at, commaSeparated, type Output } from './output';
import type { Scope } from './scope';
import { subscriptTerm } from './subscripts';
import { identityOf, type Term } from './terms';
import { spanOf, splitAtCommas, type Group, type Node, type Token } from './tokens';

/** The engine is locked, and these could do no harm, but they reach beyond the heap or into the dialect's workings. */
const REFUSED =
  /^(?:heap\$|duckdb_|pragma_|pg_|current_(?:setting|query)|get(?:env|variable)$|write_log$|make_timestamp_ns$)/;
/** These take any value and print it. */
const PRINTING = words('concat concat_ws string_agg listagg group_concat');
/** Between two references lies a third, which has nothing to do with either. */
const AVERAGING = words('avg mean median quantile_cont approx_quantile');
const WHOLE_NUMBERS = words('TINYINT SMALLINT INT INTEGER BIGINT');
const GIVING_REFERENCES = words('getClass getDominator getByKey getReference');

export function callTerm(scope: Scope, callee: Token, brackets: Group): Term {
  const name = callee.value.toLowerCase();
  if (REFUSED.test(name))
    throw new SqlProblem(`${callee.value} is not available: a query reads only the heap.`, callee);
  const args = splitAtCommas(brackets.items);
  const span = spanOf([callee, brackets]);
  const term = { ...span, identity: identityOf(scope, span), isValue: true, call: { name, args } };
  const own = heapFunctionNamed(name);
  if (!own) return { ...term, render: () => engineCall(scope, callee, brackets) };

  if (own.group === 'Table')
    throw new SqlProblem(
      `${own.name} gives rows, so it belongs in FROM: LATERAL TABLE(${signatureOf(own)}).`,
      callee,
    );
  const terms = checkedArguments(scope, own, callee, args);
  if (own.name === 'getField' || own.name === 'getStaticField')
    return subscriptTerm(scope, { ...span, base: terms[0], key: args[1], form: own.name });
  if (own.name === 'length' && terms[0].isPlain)
    scope.warnings.add(
      'length() measures Java arrays, and is -1 for anything else. For text, use char_length().',
    );
  const render = () => (own.name === 'toString' ? asText(terms[0]) : macroCall(own, callee, terms));
  return { ...term, render, isPlain: !GIVING_REFERENCES.has(own.name) };
}

export function checkedArguments(scope: Scope, own: HeapFunction, callee: Token, args: Node[][]): Term[] {
  const fewest = own.parameters.filter((parameter) => !parameter.endsWith('?')).length;
  if (args.length < fewest || args.length > own.parameters.length || args.some((arg) => arg.length === 0))
    throw new SqlProblem(`${own.name} is called as ${signatureOf(own)}.`, callee);
  const terms = args.map((arg) => wholeTerm(scope, arg));
  refuseBareTable(scope, terms[0]);
  return terms;
}

export function macroCall(own: HeapFunction, callee: Token, terms: Term[]): Output {
  const args = terms.map((term, place) => term.render(own.parameters[place] === 'r' ? 'object' : undefined));
  return [at(callee, `heap$${own.name}(`), commaSeparated(args), ')'];
}

/** In OQL an alias is the object. The engine would take it for the whole row, which is no reference. */
export function refuseBareTable(scope: Scope, { token }: Term): void {
  if (!token || token.type === 'text' || !scope.tablesByAlias.has(token.value)) return;
  const mayBeColumn =
    scope.tokens.filter(({ key }) => key === 'SELECT' || key === 'UNNEST').length > 1 ||
    scope.tables.some(({ columns }) => columns.some(({ name }) => name === token.value));
  if (!mayBeColumn)
    throw new SqlProblem(`${token.value} is a table. Its object is ${token.value}.this.`, token);
}

function engineCall(scope: Scope, callee: Token, brackets: Group): Output {
  const name = callee.value.toLowerCase();
  const { items } = brackets;
  const call = (inside: Output, called = callee.type === 'quoted' ? quoteName(name) : callee.value) => [
    at(callee, `${called}(`),
    inside,
    at({ from: brackets.to - 1, to: brackets.to }, ')'),
  ];
  const as = items.findLastIndex(({ key }) => key === 'AS');
  if ((name === 'cast' || name === 'try_cast') && as > 0) {
    const [value, type] = [wholeTerm(scope, items.slice(0, as)), items.slice(as + 1)];
    return call([castable(value, type, name === 'cast'), at(items[as], 'AS'), scope.inner(type)]);
  }
  if (name === 'now' || name === 'get_current_timestamp') return at(callee, 'heap$now()');
  if (name === 'cardinality') {
    // One function counts a map's entries, and another an array's.
    const options = ['array_length', 'cardinality'];
    return call(scope.inner(items), scope.guesses.choose(identityOf(scope, brackets), options));
  }
  const wrap = PRINTING.has(name) ? asText : AVERAGING.has(name) ? notReference : undefined;
  if (!wrap) return call(scope.inner(items));

  const first = items[0]?.key === 'DISTINCT' || items[0]?.key === 'ALL' ? 1 : 0;
  const ordering = items.findIndex(({ key }) => key === 'ORDER');
  const end = ordering < 0 ? items.length : ordering;
  const args = splitAtCommas(items.slice(first, end)).map((arg) => {
    const term = arg.length > 0 && wholeTerm(scope, arg);
    return !term ? [] : term.isPlain ? term.render() : wrap(term);
  });
  return call([scope.inner(items.slice(0, first)), commaSeparated(args), scope.inner(items.slice(end))]);
}

function castable(value: Term, type: Node[], isStrict: boolean): Output {
  const key = type[0]?.key ?? '';
  refuseInternalType(type[0]);
  if (type.some((node) => node.key === '[')) return value.render();
  if (TEXT_TYPES.has(key)) return asText(value);
  // Java and Calcite drop the fraction, where the engine would round.
  if (WHOLE_NUMBERS.has(key) && isStrict) return [at(value, 'heap$truncated('), value.render(), ')'];
  return value.isPlain ? value.render() : notReference(value);
}
