import type { Column, Values } from '../../index/machine/column';
import type { Machine } from '../../index/machine/machine';

/**
 * The engine cannot wait in the middle of a query, and small reads are slow. So once they add up, a reader throws this
 * to have everything that it is after streamed in, and the query starts again.
 */
export class FetchFirst extends Error {
  constructor(readonly fetch: () => Promise<unknown>) {
    super('The query must start again after a bulk read.');
  }
}

const load = (machine: Machine, column: Column) => new FetchFirst(() => machine.hold([column], () => {}));

/** All of a column, for a loop that would read all of it anyway. */
export function whole<T extends Values>(machine: Machine, column: Column<T>): T {
  if (!column.placed) throw load(machine, column);
  return column.placed;
}

/** About 30 ms of reading. */
const MOST_PAGE_READS = 64;

/** From now on, a column that is read page after page is loaded whole instead. */
export function loadWhenBusy(machine: Machine, column: Column): void {
  const home = column.home!;
  let [reads, allowed] = [0, MOST_PAGE_READS];
  column.home = {
    size: home.size,
    stream: (start, end) => home.stream(start, end),
    read(offset, length) {
      if (++reads <= allowed) return home.read(offset, length);
      // If it is pushed out again, the columns in use do not fit together, and paging is the lesser evil.
      allowed = Infinity;
      throw load(machine, column);
    },
  };
}
