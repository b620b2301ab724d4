import type { Columns } from '../columns';
import type { Machine } from '../machine/machine';
import { BOOT_LOADER, SHAPE_KINDS, type Accounting, type ObjectId, type ThreadRecord } from '../model';
import type { ParsedDump } from '../read/read-dump';
import type { Task } from '../task';
import { resolving, type AddressMap } from './address-map';
import type { NamedClasses } from './classes';
import { findAddedEdges, findFieldMarks, type AddedEdges, type FieldMarks } from './edge-rules';
import { findRoots } from './roots';

type EdgeColumns = Pick<Columns, 'firstEdgeByObject' | 'edges' | 'slotByEdge'>;

/** The records that the kernels did not stage, with objects in place of addresses. */
export interface ResolvedRecords {
  /** Packed, in no order. */
  roots: number[];
  threads: ThreadRecord[];
  longArrays: { object: ObjectId | undefined; edges: number }[];
  added: AddedEdges;
  fieldMarks: FieldMarks;
}

/** Also fills in each class's object and loader. */
export function resolveRecords(
  machine: Machine,
  dump: ParsedDump,
  { classes, dumps, shapes }: NamedClasses,
  addresses: AddressMap,
  accounting: Accounting,
): Promise<ResolvedRecords> {
  return resolving(machine, addresses, (resolve) => {
    for (const record of classes) {
      record.object = resolve(record.address) ?? BOOT_LOADER;
      record.loader = resolve(dumps[record.id].loader) ?? BOOT_LOADER;
    }
    const { roots, threads } = findRoots(dump, classes, accounting, resolve);
    return {
      roots,
      threads,
      longArrays: dump.heap.longArrays.map(({ address, edges }) => ({ object: resolve(address), edges })),
      added: findAddedEdges(classes, threads, accounting, resolve),
      fieldMarks: findFieldMarks(classes, shapes, accounting),
    };
  });
}

/** In a damaged dump, an earlier record can take a class's address. That object must not get its statics. */
export function disownLostClasses(
  machine: Machine,
  { classes, shapes }: NamedClasses,
  shapeByObject: Columns['shapeByObject'],
  added: AddedEdges,
): Promise<void> {
  return machine.hold([shapeByObject], () => {
    for (const { object } of classes)
      if (SHAPE_KINDS[shapes.kind[shapeByObject.values[object]]] !== 'class') added.delete(object);
  });
}

/** Turns each staged edge's address into an object and puts it with its source. Frees the staging. */
export async function placeEdges(
  machine: Machine,
  dump: ParsedDump,
  addresses: AddressMap,
  firstEdgeByObject: Columns['firstEdgeByObject'],
  { longArrays, added, fieldMarks }: ResolvedRecords,
  task: Task,
): Promise<EdgeColumns> {
  await machine.hold([firstEdgeByObject], () => {
    const counts = firstEdgeByObject.values;
    for (const { object, edges } of longArrays) if (object !== undefined) counts[object] += edges;
    for (const [object, pairs] of added) counts[object] += pairs.length / 2;
  });
  const edgeCount = await machine.inOrder('sumCountsBefore', {
    over: firstEdgeByObject.length,
    args: [firstEdgeByObject],
    task,
  });

  // In a damaged dump, parts of arrays that share an address can leave places unwritten.
  const initially = addresses.repeatedObjects || dump.damage.lostSomething ? 'zeros' : 'anything';
  const columns = {
    firstEdgeByObject,
    edges: machine.allocate(Uint32Array, edgeCount, initially),
    slotByEdge: machine.allocate(Uint8Array, edgeCount, initially),
  };
  await machine.withScratch(async (scratch) => {
    const marksByShape = await scratch.copyIn(Uint32Array, fieldMarks.marksByShape);
    const marks = await scratch.copyIn(Uint8Array, fieldMarks.marks);
    const globals = { ...addresses.globals, ...columns };
    // Backwards, since the last segments are the ones still in memory if some had to be parked.
    for (const { column, batches } of dump.heap.staging.segments.toReversed()) {
      await machine.inParallel('placeEdges', {
        over: batches,
        slice: 1,
        globals,
        args: [column, marksByShape, marks],
        task,
      });
      machine.free(column);
    }
  });
  await machine.hold(Object.values(columns), () => appendEdges(added, columns));
  machine.free(addresses.globals.pageDirectory);
  return columns;
}

function appendEdges(added: AddedEdges, columns: EdgeColumns): void {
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
