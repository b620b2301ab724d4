import { SqlProblem, type Span } from '../model';
import { quoteText, SYNTAX_WORDS, words } from '../quoting';
import type { Kind } from '../tables';
import { callTerm } from './calls';
import { at, type Output } from './output';
import type { Scope } from './scope';
import { subscriptTerm } from './subscripts';
import { CLOSERS, isName, isParentheses, spanOf, type Group, type Node, type Token } from './tokens';

/** An operand with all that binds to it, such as `f(x)['a']`, or else one keyword or operator. */
export interface Term extends Span {
  /** A subscript gives the kind that is `wanted`. Other terms take no notice. */
  render(wanted?: Kind): Output;
  /** Equal for terms that mean the same. */
  identity: string;
  isValue: boolean;
  /** It heeds `wanted`. */
  isTyped?: boolean;
  /** It cannot be a reference. */
  isPlain?: boolean;
  /** Set when it is a single token. */
  token?: Token;
  /** Set when it is a call. The name is in lower case. */
  call?: { name: string; args: Node[][] };
}

/** Keywords that can stand before a bracket without calling anything. */
const NOT_FUNCTIONS = words('OVER FILTER MATERIALIZED RECURSIVE SETS ESCAPE APPLY');
const ALSO_FUNCTIONS = words('CAST LEFT RIGHT');
const CONSTANTS = words('NULL TRUE FALSE');
/** The engine has no time zones, so it is told the time, in UTC. */
const CLOCK: Record<string, string> = {
  CURRENT_DATE: 'DATE',
  CURRENT_TIME: 'TIME',
  LOCALTIME: 'TIME',
  CURRENT_TIMESTAMP: 'TIMESTAMP',
  LOCALTIMESTAMP: 'TIMESTAMP',
};
/** Each starts a statement of the engine's own that may stand where a query does. */
const OTHER_STATEMENTS = words('TABLE DESCRIBE DESC SHOW SUMMARIZE PIVOT UNPIVOT PIVOT_WIDER PIVOT_LONGER');

export function termsOf(scope: Scope, nodes: Node[]): Term[] {
  const terms: Term[] = [];
  for (let place = 0; place < nodes.length;) {
    let [term, next] = primaryAt(scope, nodes, place);
    for (let node = nodes[next]; term.isValue && node; node = nodes[next]) {
      if (node.type === 'group' && node.key === '[') term = indexed(scope, term, node);
      else if (node.key === '.' && nodes[next + 1]) term = dotted(scope, term, nodes[++next]);
      else break;
      next++;
    }
    terms.push(term);
    place = next;
  }
  return terms;
}

/** Gives the term, and the place after it. */
function primaryAt(scope: Scope, nodes: Node[], place: number): [Term, number] {
  const [node, after] = nodes.slice(place, place + 2);
  if (node.type === 'group') return [groupTerm(scope, node), place + 1];
  const key = node.key ?? '';
  if (key === 'ARRAY' && after?.type === 'group') {
    const list = groupTerm(scope, after);
    return [
      { ...list, from: node.from, render: () => [at(node, 'ARRAY'), list.render()], isPlain: true },
      place + 2,
    ];
  }
  if (OTHER_STATEMENTS.has(key) && (key === 'TABLE' || (place === 0 && after && after.type !== 'symbol'))) {
    if (scope.names.of(node) === node.value) {
      const advice =
        key === 'TABLE' ? ' TABLE(…) belongs in FROM, and a column of this name takes quotes.' : '';
      throw new SqlProblem(`${key} is not allowed here: a query reads the heap with SELECT.${advice}`, node);
    }
  }
  const isSyntax = (SYNTAX_WORDS.has(key) && !ALSO_FUNCTIONS.has(key)) || NOT_FUNCTIONS.has(key);
  const definesTable = scope.defined.has(node.value) && nodes[place + 2]?.key === 'AS';
  if (isName(node) && isParentheses(after) && !isSyntax && !definesTable) {
    // The standard puts LISTAGG's order after the call, and the engine inside it.
    const [within, , order] = nodes.slice(place + 2, place + 5);
    if (key !== 'LISTAGG' || within?.key !== 'WITHIN' || !isParentheses(order))
      return [callTerm(scope, node, after), place + 2];
    return [
      callTerm(scope, node, { ...after, to: order.to, items: [...after.items, ...order.items] }),
      place + 5,
    ];
  }
  return [tokenTerm(scope, node), place + 1];
}

function groupTerm(scope: Scope, group: Group): Term {
  const { from, to, key, items } = group;
  const closer = at({ from: to - 1, to }, CLOSERS[key]);
  const render = () => [at({ from, to: from + key.length }, key), scope.inner(items), closer];
  return { from, to, render, identity: identityOf(scope, group), isValue: true, isPlain: key === '[' };
}

function tokenTerm(scope: Scope, token: Token): Term {
  const { type, key = '', from, to, value } = token;
  const isValue = type !== 'symbol' && (!SYNTAX_WORDS.has(key) || CONSTANTS.has(key));
  const isPlain = !isName(token) || CONSTANTS.has(key) || key in CLOCK;
  return { from, to, token, isValue, isPlain, identity: value, render: () => at(token, sqlOf(scope, token)) };
}

function sqlOf(scope: Scope, token: Token): string {
  const { type, key = '', value } = token;
  if (type === 'text') return quoteText(value);
  if (type === 'number') return /^0x/i.test(value) ? String(BigInt(value)) : value;
  if (type === 'symbol') return value;
  if (key in CLOCK) return `CAST(heap$now() AS ${CLOCK[key]})`;
  return scope.names.of(token);
}

function dotted(scope: Scope, base: Term, name: Node): Term {
  if (name.type === 'group') throw new SqlProblem('A name must follow a dot.', name);
  const span = spanOf([base, name]);
  // `h.this` and `this` must count as one, unless another table's `this` is in play.
  const isAlone = base.token && scope.tablesByAlias.size === 1 && scope.tablesByAlias.has(base.token.value);
  const identity = isAlone ? name.value : `${base.identity}.${name.value}`;
  const start = () => (base.token ? at(span, sqlOf(scope, base.token)) : base.render());
  return { ...span, identity, isValue: true, render: () => [start(), '.', at(name, sqlOf(scope, name))] };
}

function indexed(scope: Scope, base: Term, brackets: Group): Term {
  const span = spanOf([base, brackets]);
  const key = brackets.items;
  // `INTEGER[]` is a type, and `[1:2]` a slice.
  const isNative = base.isPlain || key.length === 0 || key.some((node) => node.key === ':');
  if (!isNative) return subscriptTerm(scope, { ...span, base, key, form: 'brackets' });
  const map = base.call?.name === 'asmap' && base.call.args[0];
  const render = () =>
    map
      ? [at(span, 'heap$getByKey('), scope.inner(map), ',', scope.inner(key), ')']
      : [base.render(), '[', scope.inner(key), ']'];
  return { ...span, render, identity: identityOf(scope, span), isValue: true };
}

export const identityOf = ({ sql }: Scope, { from, to }: Span): string =>
  sql.slice(from, to).replace(/\s+/g, '');
