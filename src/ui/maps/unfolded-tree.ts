/** A node whose children show, of which only the count is kept: there may be millions. */
export interface Unfolded {
  key: string;
  /** How many of its first children are shown elsewhere. */
  skipped?: number;
  children: number;
  /** Its children that are unfolded too, by their place. */
  unfolded: ReadonlyMap<number, Unfolded>;
}

/** Consecutive rows that are consecutive children of one node. */
export interface Stretch {
  parent: Unfolded;
  /** The parent's place under each of its ancestors. */
  steps: number[];
  /** -1 for the root, which has no row. */
  parentRow: number;
  firstChild: number;
  count: number;
}

export function rowCount({ children, unfolded }: Unfolded): number {
  return [...unfolded.values()].reduce((sum, child) => sum + rowCount(child), children);
}

/** What rows `start` up to `end` of the flattened tree are, in order. */
export function stretchesIn(root: Unfolded, start: number, end: number): Stretch[] {
  const stretches: Stretch[] = [];
  let row = 0;
  (function visit(parent: Unfolded, steps: number[]) {
    const parentRow = row - 1;
    let child = 0;
    const passTo = (stop: number) => {
      const skipped = Math.max(0, start - row);
      const count = Math.min(stop - child, end - row) - skipped;
      if (count > 0) stretches.push({ parent, steps, parentRow, firstChild: child + skipped, count });
      row += stop - child;
      child = stop;
    };
    for (const [place, below] of [...parent.unfolded].sort((a, b) => a[0] - b[0])) {
      passTo(place + 1);
      visit(below, [...steps, place]);
    }
    passTo(parent.children);
  })(root, []);
  return stretches;
}

/** A copy in which the node at `steps` is unfolded as given, or folded. */
export function withNode(tree: Unfolded, [step, ...rest]: number[], node: Unfolded | undefined): Unfolded {
  const unfolded = new Map(tree.unfolded);
  const child = unfolded.get(step);
  const next = rest.length === 0 ? node : child && withNode(child, rest, node);
  if (next) unfolded.set(step, next);
  else unfolded.delete(step);
  return { ...tree, unfolded };
}
