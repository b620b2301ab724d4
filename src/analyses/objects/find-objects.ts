import type { Heap } from '../../heap/heap';
import { parseAddress, type Obj } from '../../heap/obj';
import { Refusal } from '../../heap/refusal';
import type { ClassRecord, ObjectId } from '../../index/model';
import { checkpoint, type Task } from '../../index/task';
import { nameFilter } from '../listing/name-filter';
import { pageOf, pageRange, type Paging } from '../listing/paging';
import { LargestFirst, Reach, shapesWhere } from '../listing/selection';
import { stringsContaining } from './text-search';

export interface FindObjectsArgs extends Paging {
  /** As the histogram's filter. An address finds that object. */
  className?: string;
  /** `className` is a whole name, and `text` a whole string. */
  exactMatch?: boolean;
  /** Instances of the matching classes' subclasses too. */
  subclasses?: boolean;
  /** Strings that contain this. Case counts. */
  text?: string;
  /** Searches the garbage instead. */
  unreachable?: boolean;
}

export interface FoundObjects {
  total: number;
  /** A search of text under `masked` stops counting a thousand past the page. */
  totalIsLowerBound?: true;
  /** Largest retained size first. */
  objects: Obj[];
}

const LONGEST_TEXT = 10_000;
/** Each match must be checked for a credential before it may be counted, so counting stops this far past the page. */
const COUNTED_AHEAD = 1000;
const BATCH = 64;

export async function findObjects(heap: Heap, args: FindObjectsArgs, task: Task): Promise<FoundObjects> {
  const { className = '', exactMatch = false, subclasses = false, text = '', unreachable = false } = args;
  if (text === '' && parseAddress(className) !== undefined) {
    const found = [heap.find(className)].filter((object) => object !== undefined);
    return { total: found.length, objects: pageOf(found, args).map((object) => heap.obj(object)) };
  }
  if (text !== '') heap.values.requireSearchable();
  if (text.length > LONGEST_TEXT) throw new Refusal(`Search for at most ${LONGEST_TEXT} characters.`);

  const key = `objects ${JSON.stringify([className, exactMatch, subclasses, text, unreachable])}`;
  const sorted = await heap.cached(key, async () => {
    if (className === '' && text === '' && !unreachable) return LargestFirst.of(heap.index, {}, task);
    const wantedByShape = shapesWhere(
      heap,
      classFilter(heap, args),
      unreachable ? Reach.garbage : Reach.reachable,
    );
    const chosen = text === '' ? undefined : await stringsContaining(heap, text, exactMatch, task);
    return LargestFirst.of(heap.index, { wantedByShape, chosen }, task);
  });
  const { start, end } = pageRange(args);
  if (text === '' || heap.visibility === 'all') {
    return {
      total: sorted.total,
      objects: (await sorted.slice(start, end, task)).map((object) => heap.obj(object)),
    };
  }
  const shown = await unmasked(heap, `${key} unmasked`, sorted, end + COUNTED_AHEAD, task);
  const total = Math.min(shown.length, end + COUNTED_AHEAD);
  return {
    total,
    ...(shown.length > total && { totalIsLowerBound: true }),
    objects: shown.slice(start, end).map((object) => heap.obj(object)),
  };
}

function classFilter(
  { classes }: Heap,
  { className = '', exactMatch, subclasses }: FindObjectsArgs,
): (record: ClassRecord) => boolean {
  if (className === '') return () => true;
  const matches = exactMatch
    ? (name: string) => name === className.trim()
    : nameFilter(
        className,
        classes.all.map(({ name }) => name),
      );
  if (!subclasses) return ({ name }) => matches(name);
  const direct = classes.all.map(({ name }) => matches(name));
  return ({ id }) => classes.lineageOf(id).some((ancestor) => direct[ancestor.id]);
}

/** More than `wanted` of the strings, if there are, leaving out any with a masked part: finding one would confirm a guess. */
async function unmasked(
  heap: Heap,
  key: string,
  strings: LargestFirst,
  wanted: number,
  task: Task,
): Promise<ObjectId[]> {
  const progress = heap.cached(key, () => ({ checked: 0, shown: [] as ObjectId[] }));
  while (progress.shown.length <= wanted && progress.checked < strings.total) {
    const from = progress.checked;
    const batch = await strings.slice(from, from + BATCH, task);
    // Another question may have taken this batch meanwhile.
    if (progress.checked !== from) continue;
    for (const string of batch) {
      const array = heap.reader.reference(string, 'value')!;
      if (!heap.values.withholds(array, 0, heap.index.lengthOf(array))) progress.shown.push(string);
    }
    progress.checked += batch.length;
    await checkpoint(task);
  }
  return progress.shown;
}
