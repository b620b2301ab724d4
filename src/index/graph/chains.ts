import { LAST_RESORT, NONE, OBJECT_MASK, STRENGTH_MASK, STRENGTH_SHIFT, type Columns } from '../columns';
import type { HeapIndex } from '../heap-index';
import { rootEdges } from '../link/roots';
import type { Column } from '../machine/column';
import { copyBytes, fillBytes } from '../machine/column-operations';
import type { Accounting } from '../model';
import type { Task } from '../task';
import type { Graph } from './graph';

/** A chain is as good as its worst edge. The strongest wins, then the best tier, then the fewest steps. */
export const Tier = { plain: 0, doubtful: 1, lastResort: 2, never: 3 } as const;
const TIERS = 3;
const QUEUE_FULL = -1;
const LEAST_ROOM = 1 << 17;
const SCRATCH_BYTES = 4096;

export interface ChainPolicy {
  /** A `Tier` for each edge, which can only make it worse than the index has it. */
  tierByEdge?: Column<Uint8Array>;
  /** A bit for each object that the search must do without, as if it had been freed. */
  blockedBits?: Column<Uint32Array>;
}

/** The caller allocates both: one entry for each shared object, and one for each object. */
export type Chains = Pick<Columns, 'holderByShared' | 'flagsByObject'>;

/**
 * Searches a finished index again under another policy. `HeapIndex.stepUp` follows the holders, and an object
 * whose strength is no longer the index's is one that the policy frees.
 */
export async function searchChainsAgain(
  index: HeapIndex,
  policy: ChainPolicy,
  into: Chains,
  task: Task,
): Promise<void> {
  const { machine, columns, summary, tables } = index;
  const [objects, kinds] = await Promise.all([
    machine.copyOut(columns.rootObjects),
    machine.copyOut(columns.rootKinds),
  ]);
  const graph = {
    machine,
    columns: index.pick('shapeByObject', 'firstEdgeByObject', 'edges', 'classObjectByShape'),
    roots: rootEdges(objects, kinds, summary.accounting),
    weakEdges: tables.weakEdges,
  };
  await searchChains(graph, columns.sharedWords, summary.accounting, policy, into, task);
}

/** Finds every object's strength and its best chain from a GC root. */
export async function searchChains(
  { machine, columns, roots, weakEdges }: Graph,
  sharedWords: Column,
  accounting: Accounting,
  { tierByEdge, blockedBits }: ChainPolicy,
  into: Chains,
  task: Task,
): Promise<void> {
  const { flagsByObject } = into;
  const objectCount = flagsByObject.length;
  const search = (queueLength: number, mostPostponed: number) =>
    machine.withScratch(async (scratch) => {
      const visitedBits = scratch.allocate(Uint32Array, Math.ceil(objectCount / 32));
      const postponed = scratch.allocate(Uint32Array, 4 * mostPostponed, 'anything');
      if (blockedBits) await copyBytes(machine, blockedBits, visitedBits, task);
      await fillBytes(machine, flagsByObject, 0, task);
      await machine.hold([postponed], () => postponeRoots(roots, postponed.values));
      const reached = await machine.untilFinished('searchChains', {
        expected: objectCount,
        globals: {
          ...columns,
          ...into,
          sharedWords,
          tierByEdge: tierByEdge ?? 0,
          classEdgePriority: accounting === 'jvm' ? LAST_RESORT : 0,
          visitedBits,
          chainQueue: scratch.allocate(Uint32Array, 2 * queueLength, 'anything'),
          queueRoom: queueLength < objectCount ? queueLength : NONE,
          roundByShape: scratch.allocate(Uint8Array, columns.classObjectByShape.length),
          postponed,
          postponedCount: roots.length,
          mostPostponed,
          chainScratch: scratch.allocate(Uint8Array, SCRATCH_BYTES),
        },
        args: [],
        task,
      });
      if (reached < 0) return reached;
      await machine.inOrder('flagUnreachable', {
        over: visitedBits.length,
        globals: { visitedBits, flagsByObject },
        args: [objectCount, blockedBits ?? 0],
        task,
      });
      return reached;
    });

  // Only two depths are queued at once, which in few heaps is half of all objects.
  let queueLength = Math.min(objectCount, LEAST_ROOM + (objectCount >>> 1));
  let mostPostponed = roots.length + weakEdges + LEAST_ROOM + (objectCount >>> 6);
  for (let outcome; (outcome = await search(queueLength, mostPostponed)) < 0;) {
    if (outcome === QUEUE_FULL) queueLength = objectCount;
    else mostPostponed *= 4;
  }
}

function postponeRoots(roots: Uint32Array, rows: Uint32Array): void {
  roots.forEach((edge, i) => {
    rows[4 * i] = 0;
    rows[4 * i + 1] = NONE;
    rows[4 * i + 2] = edge & OBJECT_MASK;
    rows[4 * i + 3] =
      ((edge >>> STRENGTH_SHIFT) & STRENGTH_MASK) * TIERS +
      (edge & LAST_RESORT ? Tier.lastResort : Tier.plain);
  });
}
