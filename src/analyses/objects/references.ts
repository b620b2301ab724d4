import { CLASS_LABEL, labelOfEdge } from '../../heap/edge-labels';
import type { Heap } from '../../heap/heap';
import type { Obj } from '../../heap/obj';
import { firstWhere } from '../../index/machine/column';
import type { ClassRecord, Edge, ObjectId, Strength } from '../../index/model';
import { checkpoint, type Task } from '../../index/task';
import { pageRange, type Paging } from '../listing/paging';
import { LargestFirst, Reach, shapesWhere } from '../listing/selection';

export interface ReferencesArgs extends Paging {
  object: string;
  direction: 'incoming' | 'outgoing';
}

/** The object at the other end of a reference. */
export interface Reference extends Obj {
  /** `Holder.activity`, `Object[3]`, `<class>`. */
  reference: string;
  /** Absent when the reference is strong. */
  referenceStrength?: Strength;
}

export interface References {
  total: number;
  references: Reference[];
}

const BATCH = 4096;

export function references(heap: Heap, args: ReferencesArgs, task: Task): References | Promise<References> {
  const object = heap.resolve(args.object);
  return args.direction === 'outgoing' ? outgoing(heap, object, args) : incoming(heap, object, args, task);
}

function row(heap: Heap, shown: ObjectId, source: ObjectId, edge: Edge | undefined): Reference {
  const reference = { ...heap.obj(shown), reference: labelOfEdge(heap.reader, source, edge) };
  return edge && edge.strength !== 'strong' ? { ...reference, referenceStrength: edge.strength } : reference;
}

/** Fields or elements in order, then the object's class. */
function outgoing(heap: Heap, object: ObjectId, paging: Paging): References {
  const { index } = heap;
  const { first, end: pastLast } = index.edgeRangeOf(object);
  // Only an array can have too many to list. Its page is short by any elements that the dump lost.
  const listed = index.kindOf(object) === 'object array' ? undefined : [...index.edgesOf(object)];
  const count = listed?.length ?? pastLast - first;
  const { start, end } = pageRange(paging, count + 1);
  const rows: Reference[] = [];
  for (let place = start; place < Math.min(end, count); place++) {
    const edge = listed ? listed[place] : index.edgeAt(object, first + place);
    if (edge) rows.push(row(heap, edge.target, object, edge));
  }
  if (start <= count && end > count)
    rows.push({ ...heap.obj(heap.classes.of(object).object), reference: CLASS_LABEL });
  return { total: count + 1, references: rows };
}

/** Referrers in address order, then a class's instances, largest first. */
async function incoming(heap: Heap, object: ObjectId, paging: Paging, task: Task): Promise<References> {
  const { index } = heap;
  const referrers = index.referrersOf(object);
  const represented = heap.classes.representedBy(object);
  const total = referrers.count + (represented ? instanceCount(heap, represented) : 0);
  const { start, end } = pageRange(paging, total);
  const rows: Reference[] = [];
  for (let place = start; place < Math.min(end, referrers.count);) {
    // A source is listed once for each of its edges, and the page can start among those.
    const source = referrers.at(place);
    let skip = place === start ? place - firstWhere(place, (earlier) => referrers.at(earlier) >= source) : 0;
    const before = place;
    for (const edge of index.edgesBetween(source, object)) {
      if (skip > 0) {
        if (skip-- % BATCH === 0) await checkpoint(task);
        continue;
      }
      rows.push(row(heap, source, source, edge));
      if (++place >= Math.min(end, referrers.count) || referrers.at(place) !== source) break;
    }
    if (place === before) place++;
  }
  if (represented && end > referrers.count) {
    const instances = await heap.cached(`instances ${represented.id}`, () =>
      LargestFirst.of(
        index,
        { wantedByShape: shapesWhere(heap, (record) => record === represented, Reach.any) },
        task,
      ),
    );
    const page = await instances.slice(Math.max(0, start - referrers.count), end - referrers.count, task);
    for (const instance of page) rows.push(row(heap, instance, instance, undefined));
  }
  return { total, references: rows };
}

function instanceCount({ index: { shapes } }: Heap, { id }: ClassRecord): number {
  return shapes.objects.reduce(
    (sum, objects, shape) => sum + (shapes.classId[shape] === id ? objects : 0),
    0,
  );
}
