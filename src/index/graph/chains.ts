import { LAST_RESORT, NONE, OBJECT_MASK, STRENGTH_MASK, STRENGTH_SHIFT, type Columns } from '../columns';
import type { Column } from '../machine/column';
import type { Task } from '../task';
import { copyBytes, type Graph } from './graph';

/** A chain is as good as its worst edge. The best tier wins, then the fewest steps. */
export const Tier = { plain: 0, doubtful: 1, lastResort: 2, never: 3 } as const;

export interface ChainPolicy {
  /** The tier of the implied edge from an object to its class. */
  classEdgeTier: number;
  /** A `Tier` for each edge, which can only make it worse than the index has it. */
  tierByEdge?: Column<Uint8Array>;
}

/** An edge that waits for its tier's round. */
type Postponed = [depth: number, source: number, target: number, tier: number];

/**
 * Finds every object's best chain from a GC root. Fills `holderByShared`, for `HeapIndex.stepUp`: the others
 * have only one way in.
 */
export async function searchChains(
  graph: Graph,
  marked: Pick<Columns, 'flagsByObject' | 'referrerByObject' | 'holderByShared'>,
  policy: ChainPolicy,
  task: Task,
): Promise<void> {
  let room = 65_536 + (marked.flagsByObject.length >>> 6);
  while (!(await trySearch(graph, marked, policy, room, task))) room *= 8;
}

/** False if more edges had to be postponed than there was room for. */
function trySearch(
  { machine, columns, roots }: Graph,
  { flagsByObject, referrerByObject, holderByShared }: Parameters<typeof searchChains>[1],
  { classEdgeTier, tierByEdge }: ChainPolicy,
  mostPostponed: number,
  task: Task,
): Promise<boolean> {
  return machine.withScratch(async (scratch) => {
    const states = scratch.allocate(Uint8Array, flagsByObject.length, 'anything');
    const queue = scratch.allocate(Uint32Array, flagsByObject.length, 'anything');
    const postponed = scratch.allocate(Uint32Array, 1 + 4 * mostPostponed, 'anything');
    const globals = { ...columns, referrerByObject, holderByShared, postponed, mostPostponed, classEdgeTier };
    await copyBytes(machine, flagsByObject, states);
    let waiting = await machine.hold([states, holderByShared], () => {
      holderByShared.values.fill(NONE);
      return startsOfChains(roots, states.values);
    });

    for (const round of [Tier.plain, Tier.doubtful, Tier.lastResort]) {
      const seeds = waiting.filter((edge) => edge[3] === round).sort((a, b) => a[0] - b[0]);
      if (seeds.length === 0) continue;
      waiting = waiting.filter((edge) => edge[3] > round);
      await machine.hold([postponed], () => (postponed.values[0] = 0));
      await machine.untilFinished('searchChains', {
        expected: flagsByObject.length,
        globals: { ...globals, tierByEdge: tierByEdge ?? 0 },
        args: [round, states, queue, await scratch.copyIn(Uint32Array, seeds.flat()), seeds.length],
        task,
      });
      if (postponed.get(0) > mostPostponed) return false;
      await machine.hold([postponed], () => {
        const words = postponed.values;
        for (let at = 1; at < 4 * words[0]; at += 4)
          waiting.push([words[at], words[at + 1], words[at + 2], words[at + 3]]);
      });
    }
    return true;
  });
}

/** A root that is weaker than its object's best path starts no chain. */
function startsOfChains(roots: Uint32Array, flags: Uint8Array): Postponed[] {
  const starts: Postponed[] = [];
  for (const edge of roots) {
    const object = edge & OBJECT_MASK;
    if (((edge >>> STRENGTH_SHIFT) & STRENGTH_MASK) !== (flags[object] & STRENGTH_MASK)) continue;
    starts.push([0, NONE, object, edge & LAST_RESORT ? Tier.lastResort : Tier.plain]);
  }
  return starts;
}
