import type { DumpStream } from '../bytes/byte-source';
import { analyseGraph, type Stage } from './graph/analyse-graph';
import { HeapIndex } from './heap-index';
import { tooLarge } from './limits';
import { buildAddressMap } from './link/address-map';
import { nameClasses, type NamedClasses } from './link/classes';
import { link } from './link/link';
import { OutOfMemory } from './machine/column-memory';
import type { Machine } from './machine/machine';
import {
  STRENGTHS,
  type Accounting,
  type EarlyHistogramRow,
  type IndexProgress,
  type IndexSummary,
} from './model';
import { readDump, type ParsedDump } from './read/read-dump';
import { shallowSizes } from './sizes/shallow-sizes';

const EARLY_HISTOGRAM_ROWS = 100;

export interface IndexOptions {
  accounting: Accounting;
  /** From 1. By default the last. */
  snapshot?: number;
  signal?: AbortSignal;
  onProgress?: (progress: IndexProgress) => void;
  /** The classes with the most bytes, largest first, as soon as the file has been read. */
  onHistogram?: (rows: EarlyHistogramRow[]) => void;
}

/** Indexes one snapshot. After a failure the machine is of no further use. */
export async function buildIndex(
  stream: DumpStream,
  machine: Machine,
  options: IndexOptions,
): Promise<HeapIndex> {
  const { signal, onProgress } = options;
  const stage: Stage = (phase, from, to) => {
    onProgress?.({ phase, fraction: from });
    let highest = 0;
    const report = (part: number) =>
      onProgress?.({ phase, fraction: from + (to - from) * (highest = Math.max(highest, part)) });
    return { signal, onProgress: report };
  };
  const dump = await readDump(stream, machine, options.snapshot, stage('reading', 0, 1));
  try {
    return await indexParsed(dump, [...stream.warnings, ...dump.damage.warnings], machine, options, stage);
  } catch (error) {
    if (!(error instanceof OutOfMemory)) throw error;
    const { stagedEntries, stagedEdges } = dump.heap.staging.core;
    throw tooLarge(stagedEntries.value, stagedEdges.value, 'it holds');
  }
}

async function indexParsed(
  dump: ParsedDump,
  warnings: string[],
  machine: Machine,
  { accounting, signal, onHistogram }: IndexOptions,
  stage: Stage,
): Promise<HeapIndex> {
  const { staging } = dump.heap;
  const named = nameClasses(dump, accounting);
  const { objectsByShape, gapByShape } = staging.close();
  const lowBits = Number(staging.core.addressBits.value & 0xffn) | 0x100;
  const alignmentBits = 31 - Math.clz32(lowBits & -lowBits);
  const android = dump.header.format.endsWith('3') || named.classes.some(isAndroidObject);

  const entries = staging.core.stagedEntries.value;
  const inferSizes = async () => {
    const evidence = {
      idSize: dump.header.idSize,
      android,
      alignmentBits,
      objectsByShape,
      gapByShape,
      arraysOverlap: staging.core.arraysOverlap.value,
    };
    const sizes = shallowSizes(named, evidence, accounting);
    onHistogram?.(earlyHistogram(named, objectsByShape, sizes.bytesByShape));
    return sizes;
  };
  const { layout, bytesByShape } = await inferSizes();
  const addresses = await buildAddressMap(
    machine,
    staging.segments,
    { entries, alignmentBits },
    stage('linking', 0, 0.3),
  );
  const linked = await link(
    machine,
    dump,
    named,
    addresses,
    objectsByShape,
    accounting,
    stage('linking', 0.3, 1),
  );

  const assumeRoots = dump.damage.lostSomething || dump.heap.roots.length === 0;
  const input = { linked, named, objectsByShape, bytesByShape, accounting, assumeRoots };
  const analysed = await analyseGraph(machine, input, stage, { signal });
  if (assumeRoots) {
    warnings.push(
      'GC roots or references are missing, so classes and objects that nothing refers to are assumed to be roots. ' +
        'Retained sizes and chains may differ from those in the whole heap.',
    );
  }
  if (linked.repeatedObjects > 0) {
    warnings.push(
      `${linked.repeatedObjects} objects have a null address or one that an earlier object has, and were left out.`,
    );
  }

  const { byStrength, ...counts } = tally(analysed.countsByShapeAndStrength, bytesByShape);
  const { snapshot, snapshots } = dump;
  const summary: IndexSummary = {
    ...dump.header,
    android,
    accounting,
    snapshot,
    snapshots,
    layout,
    objectCount: addresses.objectCount,
    edgeCount: linked.graph.edges.length,
    rootCount: analysed.rootCount,
    byStrength,
    warnings,
  };
  const columns = {
    ...linked.graph,
    ...linked.others,
    ...analysed.columns,
    bytesByShape: await machine.copyIn(Float64Array, bytesByShape),
  };
  return new HeapIndex(machine, columns, {
    summary,
    classes: named.classes,
    shapes: { ...named.shapes, ...counts, shallowBytes: bytesByShape },
    threads: linked.threads,
    retainedBytesByClass: analysed.retainedBytesByClass,
    addressScale: linked.addressScale,
    weakEdges: linked.weakEdges,
    remembered: new Map(),
  });
}

/** `hprof-conv` relabels a dump, but its classes still give it away. */
function isAndroidObject({ name }: { name: string }): boolean {
  return name === 'dalvik.system.VMRuntime';
}

function earlyHistogram(
  { classes, shapes }: NamedClasses,
  objectsByShape: Uint32Array,
  bytesByShape: Float64Array,
) {
  const rows = classes.map(({ name }): EarlyHistogramRow => ({
    className: name,
    objects: 0,
    shallowBytes: 0,
  }));
  shapes.classId.forEach((classId, shape) => {
    rows[classId].objects += objectsByShape[shape];
    rows[classId].shallowBytes += objectsByShape[shape] * bytesByShape[shape];
  });
  return rows
    .filter((row) => row.objects > 0)
    .sort((a, b) => b.shallowBytes - a.shallowBytes)
    .slice(0, EARLY_HISTOGRAM_ROWS);
}

function tally(countsByShapeAndStrength: Uint32Array, bytesByShape: Float64Array) {
  const objects = new Uint32Array(bytesByShape.length);
  const reachableObjects = new Uint32Array(bytesByShape.length);
  const tallies = STRENGTHS.map((strength, code) => {
    const total = { objects: 0, bytes: 0 };
    for (let shape = 0; shape < objects.length; shape++) {
      const count = countsByShapeAndStrength[8 * shape + code];
      total.objects += count;
      total.bytes += count * bytesByShape[shape];
      objects[shape] += count;
      if (strength !== 'unreachable') reachableObjects[shape] += count;
    }
    return [strength, total];
  });
  return { objects, reachableObjects, byStrength: Object.fromEntries(tallies) as IndexSummary['byStrength'] };
}
