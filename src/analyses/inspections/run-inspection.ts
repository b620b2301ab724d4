import type { Heap } from '../../heap/heap';
import type { Obj } from '../../heap/obj';
import { Refusal } from '../../heap/refusal';
import { checkpoint, type Task } from '../../index/task';
import { nameFilter } from '../listing/name-filter';
import { pageOf, type Paging } from '../listing/paging';
import { bitmapList } from './bitmaps';
import { directBuffers } from './direct-buffers';
import { duplicateArrays } from './duplicate-arrays';
import type { Finds, Inspection } from './inspection';
import { classLoaders, duplicateClasses } from './loaders';
import { finalizerQueue, referenceQueues } from './references';
import { gcRoots } from './roots';
import { systemProperties } from './system-properties';
import { threadLocals } from './thread-locals';
import { topConsumers } from './top-consumers';

const INSPECTIONS: Record<string, Inspection> = {
  top_consumers: topConsumers,
  class_loaders: classLoaders,
  duplicate_classes: duplicateClasses,
  gc_roots: gcRoots,
  system_properties: systemProperties,
  reference_queues: referenceQueues,
  finalizer_queue: finalizerQueue,
  thread_locals: threadLocals,
  duplicate_arrays: duplicateArrays,
  direct_buffers: directBuffers,
  bitmaps: bitmapList,
};

export interface InspectionArgs extends Paging {
  name: string;
  /** Keeps the rows in which some text or class name has this part, or matches this regular expression. */
  filter?: string;
}

export type InspectionRow = Record<string, Finds[string] | Obj>;

export interface InspectionResult {
  name: string;
  summary: string;
  total: number;
  rows: InspectionRow[];
}

export type ListedInspection = Omit<Inspection, 'run'> & { name: string };

export function inspections(): { inspections: ListedInspection[] } {
  return {
    inspections: Object.entries(INSPECTIONS).map(([name, { run, ...listed }]) => ({ name, ...listed })),
  };
}

export async function runInspection(heap: Heap, args: InspectionArgs, task: Task): Promise<InspectionResult> {
  const name = args.name.trim().toLowerCase().replace(/[ -]/g, '_');
  if (!Object.hasOwn(INSPECTIONS, name)) {
    const names = Object.keys(INSPECTIONS).join(', ');
    throw new Refusal(`There is no inspection "${args.name.slice(0, 80)}". The inspections are: ${names}.`);
  }
  const { columns, run } = INSPECTIONS[name];
  const { summary, rows: all } = await heap.cached(`inspection ${name} ${heap.visibility}`, () =>
    run(heap, task),
  );
  const objectKeys = columns.filter(({ type }) => type === 'object').map(({ key }) => key);
  const matching = args.filter?.trim() ? filtered(heap, all, objectKeys, args.filter) : all;
  const rows: InspectionRow[] = [];
  for (const found of pageOf(matching, args)) {
    const objects = objectKeys.flatMap((key) =>
      found[key] === undefined ? [] : [[key, heap.obj(found[key] as number)]],
    );
    rows.push({ ...found, ...Object.fromEntries(objects) });
    await checkpoint(task);
  }
  return { name, summary, total: matching.length, rows };
}

function filtered(heap: Heap, rows: Finds[], objectKeys: string[], filter: string): Finds[] {
  const textsByRow = rows.map((row) =>
    Object.entries(row).flatMap(([key, cell]) => {
      if (typeof cell === 'string') return cell;
      return cell !== undefined && objectKeys.includes(key) ? heap.classes.of(cell).name : [];
    }),
  );
  const matches = nameFilter(filter, textsByRow.flat());
  return rows.filter((_, place) => textsByRow[place].some(matches));
}
