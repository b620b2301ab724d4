import type { AddressScale } from '../addresses';
import type { Columns } from '../columns';
import type { Machine } from '../machine/machine';
import { BOOT_LOADER, type Accounting, type ThreadRecord } from '../model';
import type { ParsedDump } from '../read/read-dump';
import type { Task } from '../task';
import { resolving, type AddressMap } from './address-map';
import type { NamedClasses } from './classes';
import { findAddedEdges, findFieldMarks, type AddedEdges } from './edge-rules';
import { findRoots } from './roots';

export type GraphColumns = Pick<
  Columns,
  'shapeByObject' | 'firstEdgeByObject' | 'edges' | 'classObjectByShape'
>;

export interface LinkedGraph {
  graph: GraphColumns;
  others: Pick<
    Columns,
    'addressPages' | 'addressWords' | 'offsetByObject' | 'offsetHighByObject' | 'slotByEdge'
  >;
  addressScale: AddressScale;
  /** Packed, in no order. */
  roots: number[];
  threads: ThreadRecord[];
  /** An upper bound. */
  weakEdges: number;
  repeatedObjects: number;
}

/** Puts the staged objects in address order and turns every address into an object number. */
export async function link(
  machine: Machine,
  dump: ParsedDump,
  { classes, dumps, shapes }: NamedClasses,
  addresses: AddressMap,
  objectsByShape: Uint32Array,
  accounting: Accounting,
  task: Task,
): Promise<LinkedGraph> {
  const { segments, core } = dump.heap.staging;
  const { objectCount } = addresses;
  const repeatedObjects = core.stagedEntries.value + 1 - objectCount;
  const hasHighOffsets = dump.fileBytes >= 2 ** 32;
  const placed = {
    shapeByObject: machine.allocate(Uint32Array, objectCount, 'anything'),
    firstEdgeByObject: machine.allocate(Uint32Array, objectCount + 1, 'anything'),
    offsetByObject: machine.allocate(Uint32Array, objectCount, 'anything'),
    offsetHighByObject: machine.allocate(Uint8Array, hasHighOffsets ? objectCount : 0, 'anything'),
  };
  const { shapeByObject, firstEdgeByObject, offsetByObject, offsetHighByObject } = placed;

  const placeObjects = () =>
    machine.withScratch(async (scratch) => {
      const placedBits = repeatedObjects ? scratch.allocate(Uint32Array, Math.ceil(objectCount / 32)) : 0;
      for (const { column, batches } of segments) {
        await machine[repeatedObjects ? 'inOrder' : 'inParallel']('placeObjects', {
          over: batches,
          slice: 1,
          globals: { ...addresses.globals, ...placed },
          args: [column, hasHighOffsets, placedBits],
          task,
        });
      }
    });
  const resolveRecords = () =>
    resolving(machine, addresses, (resolve) => {
      for (const record of classes) {
        record.object = resolve(record.address) ?? BOOT_LOADER;
        record.loader = resolve(dumps[record.id].loader) ?? BOOT_LOADER;
      }
      const { roots, threads } = findRoots(dump, classes, accounting, resolve);
      const longArrays = dump.heap.longArrays.map(({ address, edges }) => ({
        object: resolve(address),
        edges,
      }));
      return { roots, threads, longArrays, added: findAddedEdges(classes, threads, accounting, resolve) };
    });
  const [, { roots, threads, longArrays, added }] = await Promise.all([placeObjects(), resolveRecords()]);

  await machine.hold(Object.values(placed), () => {
    for (const column of Object.values(placed)) column.values[BOOT_LOADER] = 0;
    const counts = firstEdgeByObject.values;
    counts[objectCount] = 0;
    for (const { object, edges } of longArrays) if (object !== undefined) counts[object] += edges;
    for (const [object, pairs] of added) counts[object] += pairs.length / 2;
  });
  const edgeCount = await machine.inOrder('sumCountsBefore', {
    over: objectCount + 1,
    args: [firstEdgeByObject],
    task,
  });

  // In a damaged dump, parts of arrays that share an address can leave places unwritten.
  const initially = repeatedObjects || dump.damage.lostSomething ? 'zeros' : 'anything';
  const edges = machine.allocate(Uint32Array, edgeCount, initially);
  const slotByEdge = machine.allocate(Uint8Array, edgeCount, initially);
  const { marksByShape, marks, weakEdges } = findFieldMarks(classes, shapes, objectsByShape, accounting);
  await machine.withScratch(async (scratch) => {
    const args = [
      await scratch.copyIn(Uint32Array, marksByShape),
      await scratch.copyIn(Uint8Array, marks),
    ] as const;
    const globals = { ...addresses.globals, firstEdgeByObject, edges, slotByEdge };
    for (const { column, batches } of segments) {
      await machine.inParallel('placeEdges', {
        over: batches,
        slice: 1,
        globals,
        args: [column, ...args],
        task,
      });
      machine.free(column);
    }
  });
  await machine.hold([firstEdgeByObject, edges, slotByEdge], () =>
    appendEdges(added, { firstEdgeByObject, edges, slotByEdge }),
  );
  machine.free(addresses.globals.pageDirectory);

  const classObjectByShape = await machine.copyIn(
    Uint32Array,
    shapes.classId.map((id) => classes[id].object),
  );
  const { addressPages, globals, scale } = addresses;
  return {
    graph: { shapeByObject, firstEdgeByObject, edges, classObjectByShape },
    others: {
      addressPages,
      addressWords: globals.addressWords,
      offsetByObject,
      offsetHighByObject,
      slotByEdge,
    },
    addressScale: scale,
    roots,
    threads,
    weakEdges,
    repeatedObjects,
  };
}

function appendEdges(
  added: AddedEdges,
  columns: Pick<Columns, 'firstEdgeByObject' | 'edges' | 'slotByEdge'>,
): void {
  const [firstEdges, edges, slots] = [
    columns.firstEdgeByObject.values,
    columns.edges.values,
    columns.slotByEdge.values,
  ];
  for (const [source, pairs] of added) {
    for (let i = 0, at = firstEdges[source + 1] - pairs.length / 2; i < pairs.length; i += 2, at++) {
      edges[at] = pairs[i];
      slots[at] = pairs[i + 1];
    }
  }
}
