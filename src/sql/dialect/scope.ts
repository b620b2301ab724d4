import type { Heap } from '../../heap/heap';
import type { Table } from '../tables';
import type { Guesses } from './guesses';
import type { Names } from './names';
import type { Output } from './output';
import type { Node, Token } from './tokens';

/** What the parts of the rewriter share while they translate one query. */
export interface Scope {
  heap: Heap;
  sql: string;
  tokens: Token[];
  names: Names;
  guesses: Guesses;
  /** The names that `WITH` defines. */
  defined: ReadonlySet<string>;
  /** The engine names a table by its place here. */
  tables: Table[];
  tablesByAlias: Map<string, Table>;
  warnings: Set<string>;
  /** Subscripts that stand by themselves somewhere in a query that groups. Elsewhere they must then read the same. */
  groupable: Set<string> | undefined;
  /** Translates what a pair of brackets holds: a query, or expressions. */
  inner(nodes: Node[]): Output;
}
