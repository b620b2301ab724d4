import { mapReadingTogether } from '../../bytes/read-together';
import type { Heap } from '../../heap/heap';
import { parseAddress, type Obj } from '../../heap/obj';
import { Refusal } from '../../heap/refusal';
import type { ClassRecord, ObjectId } from '../../index/model';
import { checkpoint, type Task } from '../../index/task';
import { nameFilter } from '../listing/name-filter';
import { objectsOfClasses } from '../listing/objects-of-classes';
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
  const { start, end } = pageRange(args);
  const reach = unreachable ? Reach.garbage : Reach.reachable;
  const isWanted = classFilter(heap, args);
  if (text === '') {
    const { total, objects } = await objectsOfClasses(heap, { key, isWanted, reach }, { start, end }, task);
    return { total, objects: await heap.objs(objects) };
  }
  const sorted = await heap.cached(key, async () => {
    const wantedByShape = shapesWhere(heap, isWanted ?? (() => true), reach);
    const chosen = await stringsContaining(heap, text, exactMatch, task);
    return LargestFirst.of(heap.index, { wantedByShape, chosen }, task);
  });
  if (heap.visibility === 'all')
    return { total: sorted.total, objects: await heap.objs(await sorted.slice(start, end, task)) };
  const shown = await unmasked(heap, `${key} unmasked`, sorted, end + COUNTED_AHEAD, task);
  const total = Math.min(shown.length, end + COUNTED_AHEAD);
  return {
    total,
    ...(shown.length > total && { totalIsLowerBound: true }),
    objects: await heap.objs(shown.slice(start, end)),
  };
}

function classFilter(
  { classes }: Heap,
  { className = '', exactMatch, subclasses }: FindObjectsArgs,
): ((record: ClassRecord) => boolean) | undefined {
  if (className === '') return undefined;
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
    const withheld = await mapReadingTogether(batch, (string) => {
      const array = heap.reader.reference(string, 'value')!;
      return heap.values.withholds(array, 0, heap.index.lengthOf(array));
    });
    // Another question may have taken this batch meanwhile.
    if (progress.checked !== from) continue;
    progress.shown.push(...batch.filter((_, place) => !withheld[place]));
    progress.checked += batch.length;
    await checkpoint(task);
  }
  return progress.shown;
}
