import { HEAP_FUNCTIONS, heapFunctionNamed } from '../functions';
import { SqlProblem } from '../model';
import { SYNTAX_WORDS, words } from '../quoting';
import { closestTo, didYouMean } from '../suggest';
import { findTable } from '../tables';
import { checkedArguments, macroCall } from './calls';
import { expressions } from './expressions';
import { at, commaSeparated, type Output } from './output';
import type { Scope } from './scope';
import { tableQuery } from './table-query';
import { termsOf } from './terms';
import { isName, isParentheses, spanOf, splitAtCommas, type Group, type Node, type Token } from './tokens';

const JOIN_WORDS = words('NATURAL LEFT RIGHT FULL INNER OUTER CROSS ASOF SEMI ANTI POSITIONAL');
const NOT_ALIASES = words('PIVOT UNPIVOT TABLESAMPLE');
/** The only ones of the engine's own, most of which read files or settings. */
const ENGINE_TABLE_FUNCTIONS = words('unnest range generate_series');

export const startsQuery = (nodes: Node[]): boolean =>
  ['WITH', 'FROM', 'VALUES'].includes(nodes[0]?.key ?? '') || nodes.some(({ key }) => key === 'SELECT');

/** Translates what follows FROM. Every table in it is one of the heap's or one that the query defines. */
export function fromClause(scope: Scope, nodes: Node[]): Output {
  const output: Output[] = [];
  let [start, suffix] = [0, ''];
  for (let place = 0; place <= nodes.length; place++) {
    const joint = place < nodes.length ? jointAt(nodes, place) : [];
    if (!joint) continue;
    const keys = joint.map(({ key }) => key).join(' ');
    const isApply = keys.endsWith('APPLY');
    const joined = isApply ? `${keys === 'OUTER APPLY' ? 'LEFT' : 'CROSS'} JOIN LATERAL` : keys;
    output.push(
      source(scope, nodes.slice(start, place)),
      suffix,
      joint.length > 0 ? at(spanOf(joint), joined) : [],
    );
    suffix = keys === 'OUTER APPLY' ? 'ON TRUE' : '';
    start = place + joint.length;
    place = Math.max(place, start - 1);
  }
  return output;
}

/** The comma, or the words up to JOIN or APPLY, that start here. */
function jointAt(nodes: Node[], place: number): Node[] | undefined {
  if (nodes[place].key === ',') return [nodes[place]];
  let last = place;
  while (JOIN_WORDS.has(nodes[last]?.key ?? '') && last - place < 3) last++;
  const isJoint = nodes[last]?.key === 'JOIN' || (nodes[last]?.key === 'APPLY' && last > place);
  return isJoint ? nodes.slice(place, last + 1) : undefined;
}

/** A table, its alias, and its ON or USING. */
function source(scope: Scope, nodes: Node[]): Output {
  const [first, second] = nodes;
  if (!first) return [];
  if (first.key === 'LATERAL') return [at(first, 'LATERAL'), source(scope, nodes.slice(1))];
  if (isParentheses(first)) return [bracketed(scope, first), tail(scope, nodes.slice(1))];
  if (first.key === 'TABLE' && isParentheses(second)) {
    const [callee, args, extra] = second.items;
    if (!isName(callee) || !isParentheses(args) || extra)
      throw new SqlProblem('TABLE(…) takes one call.', second);
    return tableCall(scope, callee, args, nodes.slice(2));
  }
  if (!isName(first))
    throw new SqlProblem(
      'A table must stand here. A class name takes double quotes, and files cannot be read.',
      first,
    );
  return isParentheses(second) ? tableCall(scope, first, second, nodes.slice(2)) : namedTable(scope, nodes);
}

function bracketed(scope: Scope, group: Group): Output {
  const { items } = group;
  const isQuery =
    startsQuery(items) || items.some(({ key }) => /^(?:UNION|INTERSECT|EXCEPT|MINUS)$/.test(key ?? ''));
  return [at(group, '('), isQuery ? scope.inner(items) : fromClause(scope, items), ')'];
}

function namedTable(scope: Scope, nodes: Node[]): Output {
  const parts = [nodes[0] as Token];
  let next = 1;
  for (; nodes[next]?.key === '.' && isName(nodes[next + 1]); next += 2) parts.push(nodes[next + 1] as Token);
  let name = parts.map(({ value }) => value).join('.');
  for (let node = nodes[next]; node?.type === 'group' && node.key === '['; node = nodes[++next]) name += '[]';
  const span = spanOf(nodes.slice(0, next));
  const rest = nodes.slice(next);
  if (scope.defined.has(name)) return [at(span, scope.names.quoted(name)), tail(scope, rest)];

  const table = findTable(scope.heap, name, span);
  const alias = aliasIn(rest)?.name.value;
  const ownName = parts.at(-1)!.value;
  scope.tablesByAlias.set(alias ?? ownName, table);
  if (table.warning) scope.warnings.add(table.warning);
  return [
    at(span, '('),
    tableQuery(scope, table),
    ')',
    alias ? [] : scope.names.quoted(ownName),
    tail(scope, rest),
  ];
}

function tableCall(scope: Scope, callee: Token, brackets: Group, rest: Node[]): Output {
  const own = heapFunctionNamed(callee.value);
  if (own?.group === 'Table') {
    const call = macroCall(own, callee, checkedArguments(scope, own, callee, splitAtCommas(brackets.items)));
    return ['(SELECT * FROM', call, ')', tail(scope, rest)];
  }
  const name = callee.value.toLowerCase();
  if (!ENGINE_TABLE_FUNCTIONS.has(name)) {
    const known = HEAP_FUNCTIONS.filter(({ group }) => group === 'Table').map((it) => it.name);
    const advice = own
      ? ` Use UNNEST(${own.name}(…)).`
      : didYouMean(closestTo(name, known)) ||
        ` A query reads only the heap, with ${known.join(', ')} and UNNEST.`;
    throw new SqlProblem(`There is no table function ${callee.value}.${advice}`, callee);
  }
  const isNumbered = rest[0]?.key === 'WITH' && rest[1]?.key === 'ORDINALITY';
  const afterCall = rest.slice(isNumbered ? 2 : 0);
  const [only, ...others] = termsOf(scope, brackets.items);
  if (name === 'unnest' && only?.call?.name === 'asmap' && others.length === 0) {
    const entries = [at(callee, 'heap$labelled_entries('), scope.inner(only.call.args[0]), ')'];
    return [
      `(SELECT key, value${isNumbered ? ', ordinality' : ''} FROM`,
      entries,
      ')',
      tail(scope, afterCall),
    ];
  }
  const call = [at(callee, `${name}(`), scope.inner(brackets.items), isNumbered ? ') WITH ORDINALITY' : ')'];
  return [call, tail(scope, afterCall, name === 'unnest')];
}

function aliasIn(nodes: Node[]): { name: Token; length: number } | undefined {
  const length = nodes[0]?.key === 'AS' ? 2 : 1;
  const name = nodes[length - 1];
  const isKeyword = SYNTAX_WORDS.has(name?.key ?? '') || NOT_ALIASES.has(name?.key ?? '');
  return isName(name) && (length === 2 || !isKeyword) ? { name, length } : undefined;
}

/** What follows a table. The alias of an UNNEST also names its column, unless that has a name. */
function tail(scope: Scope, nodes: Node[], aliasNamesColumn = false): Output {
  const alias = aliasIn(nodes);
  if (!alias) return expressions(scope, nodes);
  const named = (node: Node) =>
    isName(node) ? at(node, scope.names.quoted(node.value)) : expressions(scope, [node]);
  const list = nodes[alias.length];
  const columns = isParentheses(list) ? splitAtCommas(list.items) : aliasNamesColumn ? [[alias.name]] : [];
  return [
    'AS',
    named(alias.name),
    columns.length > 0 ? ['(', commaSeparated(columns.map((column) => column.map(named))), ')'] : [],
    expressions(scope, nodes.slice(alias.length + (isParentheses(list) ? 1 : 0))),
  ];
}
