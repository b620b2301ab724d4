import type { DumpStream } from '../bytes/byte-source';
import { doubtsAbout, hasOnlyThreadRoots } from './doubts';
import { analyseGraph } from './graph/analyse-graph';
import { HeapIndex } from './heap-index';
import { pastTheCeiling } from './limits';
import { buildAddressMap } from './link/address-map';
import { nameClasses } from './link/classes';
import { disownLostClasses, placeEdges, resolveRecords } from './link/place-edges';
import { placeObjects } from './link/place-objects';
import { OutOfMemory } from './machine/column-memory';
import type { Machine } from './machine/machine';
import type { Accounting, EarlyHistogramRow, IndexProgress, IndexSummary } from './model';
import { Phases } from './phases';
import { readDump, type ParsedDump } from './read/read-dump';
import { measureShapes } from './sizes/measure-shapes';
import { shallowSizes } from './sizes/shallow-sizes';
import { earlyHistogram, tallyStrengths } from './tallies';

export interface IndexOptions {
  accounting: Accounting;
  /** From 1. By default the last. */
  snapshot?: number;
  signal?: AbortSignal;
  onProgress?: (progress: IndexProgress) => void;
  /** The classes with the most bytes, largest first, as soon as the objects' sizes are known. */
  onHistogram?: (rows: EarlyHistogramRow[]) => void;
}

/** Indexes one snapshot. After a failure the machine is of no further use. */
export async function buildIndex(
  stream: DumpStream,
  machine: Machine,
  options: IndexOptions,
): Promise<HeapIndex> {
  const phases = new Phases(options.signal, options.onProgress);
  const dump = await readDump(stream, machine, options.snapshot, phases.enter('reading', 0, 1));
  try {
    return await indexParsed(dump, machine, phases, options);
  } catch (error) {
    if (!(error instanceof OutOfMemory)) throw error;
    throw Object.assign(pastTheCeiling(dump.heap.staging.counts, 'it holds'), { cause: error });
  }
}

async function indexParsed(
  dump: ParsedDump,
  machine: Machine,
  phases: Phases,
  options: IndexOptions,
): Promise<HeapIndex> {
  const { accounting } = options;
  const named = nameClasses(dump, accounting);
  dump.heap.staging.close();
  const addresses = await buildAddressMap(machine, dump.heap.staging, phases.enter('linking', 0, 0.2));
  const [placed, records] = await Promise.all([
    placeObjects(machine, dump, addresses, phases.enter('linking', 0.2, 0.5)),
    resolveRecords(machine, dump, named, addresses, accounting),
  ]);
  const { shapeByObject } = placed;
  if (addresses.repeatedObjects) await disownLostClasses(machine, named, shapeByObject, records.added);

  const findSizes = async () => {
    const measures = await measureShapes(
      machine,
      addresses,
      shapeByObject,
      named.shapes.kind.length,
      phases.aside,
    );
    const sizes = shallowSizes(dump, named, measures, addresses.scale, accounting);
    options.onHistogram?.(earlyHistogram(named, sizes));
    return sizes;
  };
  const [sizes, { firstEdgeByObject, edges, slotByEdge }] = await Promise.all([
    findSizes(),
    placeEdges(machine, dump, addresses, placed.firstEdgeByObject, records, phases.enter('linking', 0.5, 1)),
  ]);

  const classObjectByShape = await machine.copyIn(
    Uint32Array,
    named.shapes.classId.map((id) => named.classes[id].object),
  );
  const graph = { shapeByObject, firstEdgeByObject, edges, classObjectByShape };
  const weakEdges = sizes.objectsByShape.reduce(
    (sum, objects, shape) => sum + objects * records.fieldMarks.weakFieldsByShape[shape],
    0,
  );
  const lacksLocals = !named.android && hasOnlyThreadRoots(dump.heap.roots);
  const assumeRoots = dump.damage.lostSomething || dump.heap.roots.length === 0 || lacksLocals;
  const analysed = await analyseGraph(
    machine,
    graph,
    { roots: records.roots, assumeRoots, weakEdges, named, sizes, accounting },
    phases,
  );

  const { byStrength, reachableByShape } = tallyStrengths(
    analysed.countsByShapeAndStrength,
    sizes.bytesByShape,
  );
  const summary: IndexSummary = {
    ...dump.header,
    android: named.android,
    accounting,
    snapshot: dump.snapshot,
    snapshots: dump.snapshots,
    layout: sizes.layout,
    objectCount: addresses.objectCount,
    edgeCount: edges.length,
    rootCount: analysed.rootCount,
    byStrength,
    warnings: [...dump.readingWarnings, ...dump.damage.warnings],
    damaged: dump.readingWarnings.length + dump.damage.warnings.length > 0,
  };
  const columns = {
    ...placed,
    ...graph,
    ...analysed.columns,
    slotByEdge,
    addressPages: addresses.addressPages,
    addressWords: addresses.globals.addressWords,
    bytesByShape: await machine.copyIn(Float64Array, sizes.bytesByShape),
  };
  const index = new HeapIndex(machine, columns, {
    summary,
    classes: named.classes,
    shapes: {
      ...named.shapes,
      objects: sizes.objectsByShape,
      reachableObjects: reachableByShape,
      shallowBytes: sizes.bytesByShape,
    },
    threads: records.threads,
    retainedBytesByClass: analysed.retainedBytesByClass,
    addressScale: addresses.scale,
    weakEdges,
    remembered: new Map(),
  });
  summary.warnings.push(
    ...doubtsAbout(index, { assumeRoots, lacksLocals, repeatedObjects: addresses.repeatedObjects }),
  );
  performance.mark('index done');
  return index;
}
