import { mapReadingTogether } from '../../bytes/read-together';
import { labelOfEdge } from '../../heap/edge-labels';
import type { Heap } from '../../heap/heap';
import type { Obj } from '../../heap/obj';
import { firstWhere } from '../../index/machine/column';
import type { Edge, ObjectId, Strength } from '../../index/model';
import { checkpoint, type Task } from '../../index/task';
import { objectsOfClasses } from '../listing/objects-of-classes';
import { pageRange, type Paging } from '../listing/paging';
import { Reach } from '../listing/selection';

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

/** A reference, and which of its ends is listed. With no edge, it is the one from an object to its class. */
interface Found {
  shown: ObjectId;
  source: ObjectId;
  edge?: Edge;
}

export async function references(heap: Heap, args: ReferencesArgs, task: Task): Promise<References> {
  const object = heap.resolve(args.object);
  const { total, page } =
    args.direction === 'outgoing' ? outgoing(heap, object, args) : await incoming(heap, object, args, task);
  return { total, references: await mapReadingTogether(page, (found) => rowOf(heap, found)) };
}

function rowOf(heap: Heap, { shown, source, edge }: Found): Reference {
  const reference = { ...heap.obj(shown), reference: labelOfEdge(heap.reader, source, edge) };
  return edge && edge.strength !== 'strong' ? { ...reference, referenceStrength: edge.strength } : reference;
}

/** Fields or elements in order, then the object's class. */
function outgoing(heap: Heap, object: ObjectId, paging: Paging) {
  const { index } = heap;
  const { first, end: pastLast } = index.edgeRangeOf(object);
  // Only an array can have too many to list. Its page is short by any elements that the dump lost.
  const listed = index.kindOf(object) === 'object array' ? undefined : [...index.edgesOf(object)];
  const count = listed?.length ?? pastLast - first;
  const { start, end } = pageRange(paging, count + 1);
  const page: Found[] = [];
  for (let place = start; place < Math.min(end, count); place++) {
    const edge = listed ? listed[place] : index.edgeAt(object, first + place);
    if (edge) page.push({ shown: edge.target, source: object, edge });
  }
  if (start <= count && end > count) page.push({ shown: heap.classes.of(object).object, source: object });
  return { total: count + 1, page };
}

/** Referrers in address order, then a class's instances, largest first. */
async function incoming(heap: Heap, object: ObjectId, paging: Paging, task: Task) {
  const { index } = heap;
  const referrers = index.referrersOf(object);
  const represented = heap.classes.representedBy(object);
  const { start, end } = pageRange(paging);
  // Only to fetch the pages together: the loop below cannot be started again.
  const places = Array.from({ length: Math.min(end, referrers.count) - start }, (_, place) => start + place);
  await mapReadingTogether(places, (place) => {
    const source = referrers.at(place);
    return index.kindOf(source) === 'instance' && [...index.edgesBetween(source, object)];
  });
  const page: Found[] = [];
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
      page.push({ shown: source, source, edge });
      if (++place >= Math.min(end, referrers.count) || referrers.at(place) !== source) break;
    }
    if (place === before) place++;
  }
  if (!represented) return { total: referrers.count, page };
  const instances = await objectsOfClasses(
    heap,
    { key: `instances ${represented.id}`, isWanted: (record) => record === represented, reach: Reach.any },
    { start: Math.max(0, start - referrers.count), end: end - referrers.count },
    task,
  );
  for (const instance of instances.objects) page.push({ shown: instance, source: instance });
  return { total: referrers.count + instances.total, page };
}
