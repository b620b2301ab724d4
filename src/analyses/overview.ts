import type { Heap } from '../heap/heap';
import { runtimeOf, type Runtime } from '../heap/runtime';
import {
  ANDROID_HEAPS,
  SHAPE_KINDS,
  STRENGTHS,
  type Accounting,
  type AndroidHeap,
  type ObjectLayout,
  type Strength,
  type Tally,
} from '../index/model';

export interface Overview {
  reachable: Tally;
  unreachable: Tally;
  /** Reachable ones. */
  classes: number;
  classLoaders: number;
  gcRoots: number;
  threads: number;
  warnings: string[];
  runtime: Runtime;
  layout: ObjectLayout;
  byStrength: Record<Strength, Tally>;
  byAndroidHeap?: Partial<Record<AndroidHeap, Tally>>;
  accounting: Accounting;
  format: string;
  idSize: number;
  /** ISO 8601. */
  takenAt: string;
  snapshot: number;
  snapshots: number;
}

/** From the shape table, so that it reads no column after a reopen, but for the few strings that name the runtime. */
export function overview(heap: Heap): Overview {
  const { summary, shapes, threads } = heap.index;
  const { byStrength, layout, accounting, format, idSize, snapshot, snapshots } = summary;
  const loaderAbove = heap.classes.inherited(({ name }) => name === 'java.lang.ClassLoader' || undefined);
  const byAndroidHeap: Overview['byAndroidHeap'] = {};
  let classes = 0;
  let classLoaders = 0;
  for (const [shape, objects] of shapes.reachableObjects.entries()) {
    if (objects === 0) continue;
    if (SHAPE_KINDS[shapes.kind[shape]] === 'class') classes += objects;
    else if (loaderAbove(shapes.classId[shape])) classLoaders += objects;
    const tally = (byAndroidHeap[ANDROID_HEAPS[shapes.androidHeap[shape]]] ??= { objects: 0, bytes: 0 });
    tally.objects += objects;
    tally.bytes += objects * shapes.shallowBytes[shape];
  }
  return {
    reachable: STRENGTHS.filter((strength) => strength !== 'unreachable')
      .map((strength) => byStrength[strength])
      .reduce((sum, { objects, bytes }) => ({ objects: sum.objects + objects, bytes: sum.bytes + bytes })),
    unreachable: byStrength.unreachable,
    classes,
    classLoaders,
    gcRoots: summary.rootCount,
    threads: threads.length,
    warnings: heap.warnings,
    runtime: runtimeOf(heap),
    layout,
    byStrength,
    ...(summary.android && { byAndroidHeap }),
    accounting,
    format,
    idSize,
    // A damaged header can give a time that no date has.
    takenAt: new Date(summary.takenAt).toJSON() ?? new Date(0).toJSON(),
    snapshot,
    snapshots,
  };
}
