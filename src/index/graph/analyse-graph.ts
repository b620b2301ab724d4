import type { Columns } from '../columns';
import type { NamedClasses } from '../link/classes';
import { packRoot, rootEdges, sortRoots } from '../link/roots';
import type { Machine } from '../machine/machine';
import type { Accounting, ObjectId } from '../model';
import type { Phases } from '../phases';
import type { ShallowSizes } from '../sizes/shallow-sizes';
import type { Task } from '../task';
import { searchChains } from './chains';
import { buildDominatorTree } from './dominator-tree';
import { findDominators, groupPredecessors } from './dominators';
import type { Graph } from './graph';
import { buildReferrers, findSharedObjects, listUnreferenced, scanTargets } from './referrers';
import { findSpanningTree } from './spanning-tree';

export interface GraphInput {
  /** Packed, in no order. */
  roots: number[];
  /** Whether classes and unreferenced objects must stand in for lost roots. */
  assumeRoots: boolean;
  weakEdges: number;
  named: NamedClasses;
  sizes: ShallowSizes;
  accounting: Accounting;
}

/**
 * Everything that follows from the edges. The dominators are one long serial job, so the chains and the
 * referrers are found beside them, on another core if there is one.
 */
export async function analyseGraph(
  machine: Machine,
  columns: Graph['columns'],
  input: GraphInput,
  phases: Phases,
) {
  const { named, sizes, accounting, weakEdges } = input;
  const { aside } = phases;
  const objectCount = columns.shapeByObject.length;
  const classObjects = named.classes.map(({ object }) => object);

  const scanned = scanTargets({ machine, columns }, aside);
  const unreferenced =
    input.assumeRoots && (await listUnreferenced({ machine, columns }, await scanned, aside));
  const roots = sortRoots(
    unreferenced ? withAssumed(input.roots, [...classObjects, ...unreferenced]) : input.roots,
  );
  const graph = { machine, columns, weakEdges, roots: rootEdges(roots.objects, roots.kinds, accounting) };

  const shared = scanned.then((bitmap) =>
    findSharedObjects(graph, bitmap, [roots.objects, classObjects], aside),
  );
  const chains = shared.then(async ({ bitmap, count }) => {
    const holderByShared = machine.allocate(Uint32Array, count, 'anything');
    const flagsByObject = machine.allocate(Uint8Array, objectCount, 'anything');
    await searchChains(graph, bitmap, accounting, {}, { holderByShared, flagsByObject }, aside);
    return { holderByShared, flagsByObject };
  });
  const strengths = chains.then(({ flagsByObject }) => flagsByObject);

  const spanned = findSpanningTree(graph, sizes.objectsByShape, strengths, phases.enter('marking', 0, 1));
  const joined = spanned.then(async (spanning) =>
    groupPredecessors(machine, spanning, await shared, phases.enter('dominators', 0, 0.4)),
  );

  const findTree = async () => {
    const [spanning, joins] = await Promise.all([spanned, joined]);
    const dominatorByShared = await findDominators(
      machine,
      spanning,
      joins,
      phases.enter('dominators', 0.4, 1),
    );
    const { columns, retainedBytesByClass } = await buildDominatorTree(
      machine,
      spanning,
      named,
      sizes,
      objectCount,
      phases,
    );
    return { columns: { ...columns, dominatorByShared }, retainedBytesByClass };
  };
  const findTheRest = async () => {
    const counts = await countByShapeAndStrength(
      machine,
      { ...columns, flagsByObject: await strengths },
      aside,
    );
    return { counts, referrers: await buildReferrers(graph, await shared, joined, aside) };
  };

  const [tree, { counts, referrers }] = await Promise.all([findTree(), findTheRest()]);
  return {
    columns: {
      ...(await chains),
      ...referrers,
      ...tree.columns,
      sharedWords: (await shared).bitmap,
      rootObjects: await machine.copyIn(Uint32Array, roots.objects),
      rootKinds: await machine.copyIn(Uint8Array, roots.kinds),
    },
    countsByShapeAndStrength: counts,
    retainedBytesByClass: tree.retainedBytesByClass,
    rootCount: roots.objects.filter((object, i) => object !== roots.objects[i - 1]).length,
  };
}

function withAssumed(roots: number[], candidates: ObjectId[]): number[] {
  const real = new Set(sortRoots(roots).objects);
  return roots.concat(
    candidates.filter((object) => !real.has(object)).map((object) => packRoot(object, 'assumed')),
  );
}

/** Eight counts for each shape, one for each strength. */
function countByShapeAndStrength(
  machine: Machine,
  {
    shapeByObject,
    flagsByObject,
    classObjectByShape,
  }: Pick<Columns, 'shapeByObject' | 'flagsByObject' | 'classObjectByShape'>,
  task: Task,
): Promise<Uint32Array> {
  return machine.withScratch(async (scratch) => {
    const counts = scratch.allocate(Uint32Array, 8 * classObjectByShape.length);
    await machine.inOrder('countByShapeAndStrength', {
      over: shapeByObject.length,
      globals: { shapeByObject, flagsByObject },
      args: [counts],
      task,
    });
    return machine.copyOut(counts);
  });
}
