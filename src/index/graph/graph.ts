import type { Columns } from '../columns';
import type { Machine } from '../machine/machine';

/** What a traversal needs. */
export interface Graph {
  machine: Machine;
  columns: Pick<Columns, 'shapeByObject' | 'firstEdgeByObject' | 'edges' | 'classObjectByShape'>;
  /** As edges from the virtual root. */
  roots: Uint32Array;
  /** An upper bound on the edges that are weaker than strong. */
  weakEdges: number;
}
