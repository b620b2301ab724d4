import type { Heap } from '../../heap/heap';
import type { Task } from '../../index/task';

export interface InspectionColumn {
  key: string;
  title: string;
  /** A `value` is text from the heap, which has been through the gate. An `object` is an `ObjectId` until it is on a page. */
  type: 'word' | 'text' | 'value' | 'class' | 'object' | 'count' | 'bytes';
}

export type Finds = Record<string, string | number | undefined>;

/** A question whose answer is a sentence and one table. A new one needs only a line in `run-inspection.ts`. */
export interface Inspection {
  title: string;
  about: string;
  columns: InspectionColumn[];
  /** The rows come in the order to show them. */
  run(heap: Heap, task: Task): Promise<{ summary: string; rows: Finds[] }>;
}

/** `{ className: ['Class', 'class'] }`. */
export const columnsOf = (columns: Record<string, [title: string, type: InspectionColumn['type']]>) =>
  Object.entries(columns).map(([key, [title, type]]): InspectionColumn => ({ key, title, type }));

/** Rows that are made on first use, and then added to. */
export class RowsByKey<Row> {
  #rows = new Map<string | number, Row>();

  at(key: string | number, make: () => Row): Row {
    if (!this.#rows.has(key)) this.#rows.set(key, make());
    return this.#rows.get(key)!;
  }

  largestFirst(sizeOf: (row: Row) => number): Row[] {
    return [...this.#rows.values()].sort((a, b) => sizeOf(b) - sizeOf(a));
  }
}
