import { readInFileOrder } from '../../heap/bulk-read';
import type { Heap } from '../../heap/heap';
import type { Obj } from '../../heap/obj';
import { isMadeUp, type ObjectId } from '../../index/model';
import type { Task } from '../../index/task';
import { HolderKeys, type Holder } from '../holders/holder-keys';
import { pageOf, type Paging } from '../listing/paging';
import { objectsOfShapes } from '../listing/selection';
import { inBatches, stagesOf } from '../../index/stages';
import { sumOf } from '../listing/sum';
import { onlyReachable } from './duplicates';
import { tallyWaste } from './tally-waste';
import { WASTE_KINDS, type WasteKind } from './waste-kinds';
import { wasteRuleOf, type WasteRule } from './waste-rules';

export interface WastefulCollectionsArgs extends Paging {
  kind?: WasteKind;
}

export interface WasteRow extends Holder {
  className: string;
  kind: WasteKind;
  /** How many collections, arrays or boxes. */
  collections: number;
  wastedBytes: number;
  /** Summed over the sparse or oversized ones. */
  size?: number;
  capacity?: number;
  /** The one that wastes the most. */
  example: Obj;
}

export interface WastefulCollections {
  wastedBytes: number;
  bytesByKind: Record<WasteKind, number>;
  total: number;
  /** Most waste first. */
  rows: WasteRow[];
}

/** The JDK's one box for each small number, and Android's own list in a class loader. */
const RUNTIMES_OWN = /^(?:Byte|Character|Short|Integer|Long)\$\w+Cache\.|\.runtimeInternalObjects$/;
const canBeSaved = (holder: string) => !RUNTIMES_OWN.test(holder) && !isMadeUp(holder.split('.').at(-1)!);

export async function wastefulCollections(
  heap: Heap,
  args: WastefulCollectionsArgs,
  task: Task,
): Promise<WastefulCollections> {
  const all = await heap.cached('waste', () => findWaste(heap, task));
  const bytesByKind = { empty: 0, sparse: 0, oversized: 0, boxed: 0 };
  for (const { kind, wastedBytes } of all) bytesByKind[kind] += wastedBytes;
  const rows = all.filter(({ kind }) => !args.kind || kind === args.kind);
  return {
    wastedBytes: sumOf(rows, ({ wastedBytes }) => wastedBytes),
    bytesByKind,
    total: rows.length,
    rows: pageOf(rows, args).map(({ worst, ...row }) => ({ ...row, example: heap.bareObj(worst) })),
  };
}

async function findWaste(heap: Heap, task: Task) {
  const { index, classes } = heap;
  heap.reader.requireFile();
  const [holding, reading, judging] = stagesOf(task, 2, 5, 3);
  const rules = Array.from(index.shapes.classId, (_, shape) => wasteRuleOf(heap, shape));
  const holderKeys = new HolderKeys(heap);
  const all = await objectsOfShapes(
    index,
    Uint8Array.from(rules, (rule) => Number(rule !== undefined)),
    { signal: task.signal },
  );
  const [objects, keys] = onlyReachable(all, await holderKeys.of(all, holding));
  const sizes = await sizesOf(heap, objects, rules, reading);
  const tallies = await tallyWaste(heap, objects, keys, sizes, rules, judging);

  // Subclasses, and one class in several loaders, have keys of their own for one field.
  const rows = new Map<string, Omit<WasteRow, 'example'> & { worst: ObjectId }>();
  for (const { classId, key, kind, worst, collections, wastedBytes, size, capacity } of tallies.sort(
    (a, b) => b.worstBytes - a.worstBytes,
  )) {
    const named = { className: classes.all[classId].name, ...holderKeys.name(key), kind: WASTE_KINDS[kind] };
    if (!canBeSaved(named.holder)) continue;
    const name = JSON.stringify(named);
    const row = rows.get(name) ?? { ...named, collections: 0, wastedBytes: 0, worst };
    row.collections += collections;
    row.wastedBytes += wastedBytes;
    if (capacity > 0) [row.size, row.capacity] = [(row.size ?? 0) + size, (row.capacity ?? 0) + capacity];
    rows.set(name, row);
  }
  return [...rows.values()].sort((a, b) => b.wastedBytes - a.wastedBytes);
}

/** What only the file knows: a collection's own count, and a primitive array's elements before the zeros at its end. */
async function sizesOf(
  { index, reader }: Heap,
  objects: Uint32Array,
  rules: (WasteRule | undefined)[],
  task: Task,
) {
  const { machine, columns } = index;
  // The last four bytes of a `long` hold any count that fits in a heap.
  const sizeAtByShape = Int32Array.from(rules, (rule) =>
    rule && 'size' in rule && rule.size ? rule.size.offset + (rule.size.type === 'long' ? 4 : 0) : -1,
  );
  const widthByShape = Uint8Array.from(rules, (rule) => (rule?.form === 'primitive array' ? rule.width : 0));
  const toRead = new Uint32Array(objects.length);
  await machine.hold([columns.shapeByObject], () =>
    inBatches(objects.length, { signal: task.signal }, (from, to) => {
      const shapes = columns.shapeByObject.values;
      for (let place = from; place < to; place++) {
        const shape = shapes[objects[place]];
        if (sizeAtByShape[shape] >= 0 || widthByShape[shape] > 0) toRead[place] = objects[place];
      }
    }),
  );
  const sizes = new Uint32Array(objects.length);
  const read = (bytes: Uint8Array, place: number, shape: number) => {
    const at = sizeAtByShape[shape];
    if (at >= 0) {
      sizes[place] = Math.max(
        0,
        (bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3],
      );
      return;
    }
    let end = bytes.length;
    while (end > 0 && bytes[end - 1] === 0) end--;
    sizes[place] = Math.ceil(end / widthByShape[shape]);
  };
  await readInFileOrder(reader, toRead, read, task);
  return sizes;
}
