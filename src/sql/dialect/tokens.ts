import { SqlProblem, type Span } from '../model';

export interface Token extends Span {
  type: 'word' | 'quoted' | 'text' | 'number' | 'symbol';
  /** Without quotes. */
  value: string;
  /** A word in capitals, unless a dot beside it shows that it is a name. A symbol as it is. */
  key: string | undefined;
}

/** What lies between brackets, or between CASE and END. */
export interface Group extends Span {
  type: 'group';
  key: '(' | '[' | '{' | 'CASE';
  items: Node[];
}

export type Node = Token | Group;

const LONGEST_QUERY = 200_000;
const DEEPEST_NESTING = 100;

const TOKEN = new RegExp(
  [
    /(?<gap>\s+|--.*|\/\/.*|\/\*[^]*?\*\/)/,
    /(?<text>'(?:[^']|'')*')/,
    /(?<quoted>"(?:[^"]|"")*"|`[^`]*`)/,
    /(?<number>0[xX][\da-fA-F]+|(?:\d+(?:\.\d*)?|(?<![\w")\]])\.\d+)(?:[eE][+-]?\d+)?)/,
    /(?<word>[\p{L}_][\p{L}\p{N}_$]*)/u,
    /(?<symbol>::|:=|=>|->|<>|!=|<=|>=|<<|>>|\|\||\/(?!\*)|[-+*%=<>()[\]{},.;:&|^~])/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'uy',
);

const UNCLOSED: Record<string, string> = { "'": 'text', '"': 'name', '`': 'name', '/': 'comment' };

/** The engine is given these tokens written out afresh, so it cannot read a query differently from the guards. */
export function tokenize(sql: string): Token[] {
  if (sql.length > LONGEST_QUERY)
    throw new SqlProblem(`A query may have ${LONGEST_QUERY} characters, and this has ${sql.length}.`);
  const tokens: Token[] = [];
  for (let from = 0; from < sql.length; from = TOKEN.lastIndex) {
    TOKEN.lastIndex = from;
    const match = TOKEN.exec(sql);
    if (!match || match[0].includes('\0')) throw unreadable(sql, from);
    const type = Object.keys(match.groups!).find((name) => match.groups![name] !== undefined);
    if (type !== 'gap') tokens.push(tokenOf(type as Token['type'], match[0], from));
  }
  tokens.forEach((token, place) => {
    const besideDot = tokens[place - 1]?.key === '.' || tokens[place + 1]?.key === '.';
    if (token.type === 'word' && besideDot) token.key = undefined;
  });
  return tokens;
}

function tokenOf(type: Token['type'], text: string, from: number): Token {
  const quote = text[0];
  const value =
    type === 'text' || type === 'quoted' ? text.slice(1, -1).replaceAll(quote + quote, quote) : text;
  const key = type === 'word' || type === 'symbol' ? text.toUpperCase() : undefined;
  return { type, value, key, from, to: from + text.length };
}

function unreadable(sql: string, from: number): SqlProblem {
  const character = String.fromCodePoint(sql.codePointAt(from)!);
  if (character in UNCLOSED && !sql.includes('\0'))
    return new SqlProblem(`This ${UNCLOSED[character]} is never closed.`, { from, to: sql.length });
  const advice = character === '@' ? ' A name that starts with it takes quotes: "@class".' : '';
  const span = { from, to: from + character.length };
  return new SqlProblem(`${JSON.stringify(character)} has no meaning here.${advice}`, span);
}

export const CLOSERS: Record<Group['key'], string> = { '(': ')', '[': ']', '{': '}', CASE: 'END' };

export function nest(tokens: Token[]): Node[] {
  const top: Node[] = [];
  const open: Group[] = [];
  for (const token of tokens) {
    const { key = '', from, to } = token;
    const inner = open.at(-1);
    if (inner && key === CLOSERS[inner.key]) {
      open.pop()!.to = to;
    } else if (Object.hasOwn(CLOSERS, key)) {
      const group: Group = { type: 'group', key: key as Group['key'], items: [], from, to };
      (inner?.items ?? top).push(group);
      if (open.push(group) > DEEPEST_NESTING)
        throw new SqlProblem(`A query may nest ${DEEPEST_NESTING} deep, and no deeper.`, token);
    } else if (key === ')' || key === ']' || key === '}') {
      throw inner ? neverClosed(inner) : new SqlProblem(`This ${key} closes nothing.`, token);
    } else (inner?.items ?? top).push(token);
  }
  if (open.length > 0) throw neverClosed(open.at(-1)!);
  return top;
}

const neverClosed = (group: Group) =>
  new SqlProblem(`This ${group.key} has no ${CLOSERS[group.key]}.`, group);

export const isName = (node: Node | undefined): node is Token =>
  node?.type === 'word' || node?.type === 'quoted';

export const isParentheses = (node: Node | undefined): node is Group => node?.key === '(';

export const spanOf = (nodes: readonly Span[]): Span => ({ from: nodes[0].from, to: nodes.at(-1)!.to });

export function splitAtCommas(nodes: Node[]): Node[][] {
  const parts: Node[][] = [[]];
  for (const node of nodes) {
    if (node.key === ',') parts.push([]);
    else parts.at(-1)!.push(node);
  }
  return nodes.length > 0 ? parts : [];
}
