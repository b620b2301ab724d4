import { OBJECT_MASK, ROOT_FLAG, STRENGTH_MASK, STRENGTH_SHIFT, type Columns } from '../columns';
import type { NamedClasses } from '../link/classes';
import { packRoot, rootEdges, sortRoots } from '../link/roots';
import type { Column } from '../machine/column';
import type { Machine } from '../machine/machine';
import type { Accounting } from '../model';
import type { Phases } from '../phases';
import { retainedBytesByGroup } from '../retained-by-group';
import type { ShallowSizes } from '../sizes/shallow-sizes';
import type { Task } from '../task';
import { searchChains, Tier } from './chains';
import { buildDominatorTree, rankObjects } from './dominator-tree';
import { findDominators, searchDepthFirst } from './dominators';
import type { Graph } from './graph';
import { buildReferrers, findSharedObjects, listUnreferenced, scanTargets } from './referrers';
import { markStrengths } from './strengths';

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

export function classEdgeTier(accounting: Accounting): number {
  return accounting === 'jvm' ? Tier.lastResort : Tier.plain;
}

/**
 * Everything that follows from the edges. The dominators are one long serial job, so the referrers and the
 * chains are found beside them, on another core if there is one.
 */
export async function analyseGraph(
  machine: Machine,
  columns: Graph['columns'],
  input: GraphInput,
  phases: Phases,
) {
  const { named, accounting } = input;
  const { objectsByShape, bytesByShape } = input.sizes;
  const { aside } = phases;
  const objectCount = columns.shapeByObject.length;
  const classObjects = named.classes.map(({ object }) => object);

  const scanned = scanTargets({ machine, columns }, aside);
  let packedRoots = Uint32Array.from(input.roots);
  if (input.assumeRoots) {
    const assumed = [
      ...classObjects,
      ...(await listUnreferenced({ machine, columns }, await scanned, aside)),
    ];
    const real = new Set(sortRoots(packedRoots).objects);
    packedRoots = Uint32Array.from(
      input.roots.concat(assumed.filter((o) => !real.has(o)).map((o) => packRoot(o, 'assumed'))),
    );
  }
  const roots = sortRoots(packedRoots);
  const graph: Graph = { machine, columns, roots: rootEdges(roots.objects, roots.kinds, accounting) };

  const flagsByObject = machine.allocate(Uint8Array, objectCount, 'anything');
  const shared = scanned.then((bitmap) =>
    findSharedObjects(graph, bitmap, [roots.objects, classObjects], aside),
  );
  const marked = markStrengths(graph, flagsByObject, input, phases.enter('marking', 0, 1)).then(
    async (reachable) => {
      await machine.hold([flagsByObject], () => flagRoots(graph.roots, flagsByObject.values));
      return reachable;
    },
  );

  const findReferrersAndChains = async () => {
    const { bitmap, count } = await shared;
    const referrers = await buildReferrers(graph, { bitmap, count }, aside);
    await marked;
    await machine.inOrder('flagShared', {
      over: bitmap.length / 2,
      globals: { flagsByObject },
      args: [bitmap],
      task: aside,
    });
    const holderByShared = machine.allocate(Uint32Array, count, 'anything');
    await searchChains(
      graph,
      { flagsByObject, ...referrers, holderByShared },
      { classEdgeTier: classEdgeTier(accounting) },
      aside,
    );
    const counts = await countByShapeAndStrength(machine, { ...columns, flagsByObject }, aside);
    return { columns: { ...referrers, holderByShared }, counts };
  };

  const findTree = async () => {
    const reachable = await marked;
    const classEdges = objectsByShape.reduce((sum, objects, shape) => {
      return flagsByObject.get(columns.classObjectByShape.get(shape)) & ROOT_FLAG ? sum : sum + objects;
    }, 0);
    const spanning = await searchDepthFirst(
      graph,
      flagsByObject,
      { reachable, classEdges },
      phases.enter('dominators', 0, 0.6),
    );
    const dominatorByShared = await findDominators(
      machine,
      spanning,
      await shared,
      phases.enter('dominators', 0.6, 1),
    );
    const totalBytes = objectsByShape.reduce((sum, objects, shape) => sum + objects * bytesByShape[shape], 0);
    const sizes = { shapeByObject: columns.shapeByObject, bytesByShape, totalBytes };
    const tree = await buildDominatorTree(
      machine,
      spanning.objectByNumber,
      spanning.parentByNumber,
      sizes,
      phases.enter('sizes', 0, 0.7),
    );
    const [retainedBytesByClass, rankByObject] = await Promise.all([
      retainedBytesByGroup(
        { machine, columns: { ...columns, ...tree } },
        named.shapes.classId,
        named.classes.length,
        phases.enter('sizes', 0.7, 1),
      ),
      rankObjects(machine, tree.objectByRank, objectCount, aside),
    ]);
    return { columns: { ...tree, dominatorByShared, rankByObject }, retainedBytesByClass };
  };

  const [chains, tree] = await Promise.all([findReferrersAndChains(), findTree()]);
  machine.free((await shared).bitmap);
  return {
    columns: {
      ...chains.columns,
      ...tree.columns,
      flagsByObject,
      rootObjects: await machine.copyIn(Uint32Array, roots.objects),
      rootKinds: await machine.copyIn(Uint8Array, roots.kinds),
    },
    countsByShapeAndStrength: chains.counts,
    retainedBytesByClass: tree.retainedBytesByClass,
    rootCount: roots.objects.reduce(
      (count, object, i) => count + Number(i === 0 || object !== roots.objects[i - 1]),
      0,
    ),
  };
}

function flagRoots(roots: Uint32Array, flags: Uint8Array): void {
  for (const edge of roots) {
    const object = edge & OBJECT_MASK;
    if (((edge >>> STRENGTH_SHIFT) & STRENGTH_MASK) === (flags[object] & STRENGTH_MASK))
      flags[object] |= ROOT_FLAG;
  }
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
    const counts: Column<Uint32Array> = scratch.allocate(Uint32Array, 8 * classObjectByShape.length);
    await machine.inOrder('countByShapeAndStrength', {
      over: shapeByObject.length,
      globals: { shapeByObject, flagsByObject },
      args: [counts],
      task,
    });
    return machine.copyOut(counts);
  });
}
