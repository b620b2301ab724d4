import { mapReadingTogether } from '../../bytes/read-together';
import type { Collection, Entry } from '../../heap/collections/collection';
import type { Heap } from '../../heap/heap';
import type { Value } from '../../heap/obj';
import type { Held } from '../../heap/object-reader';
import { Refusal } from '../../heap/refusal';
import { checkpoint, type Task } from '../../index/task';
import { arrayContents } from './array-contents';
import { pageRange, type Paging } from '../listing/paging';

export interface CollectionContentsArgs extends Paging {
  /** A collection, a map or an array. */
  object: string;
}

export interface CollectionContents {
  className: string;
  kind: 'list' | 'set' | 'queue' | 'map' | 'array';
  total: number;
  /** Slots in the backing array. */
  capacity?: number;
  /** For all but maps. */
  elements?: Value[];
  entries?: { key: Value; value: Value }[];
  /** Set when the collection is damaged, or was changing as the dump was taken. */
  warning?: string;
}

const BATCH = 1024;
/** About 10 ms of nodes. Further than that, a kernel lists them all. */
const LONGEST_WALK = 30_000;

export async function collectionContents(
  heap: Heap,
  args: CollectionContentsArgs,
  task: Task,
): Promise<CollectionContents> {
  const object = heap.resolve(args.object);
  const className = heap.classes.of(object).name;
  if (heap.reader.isArray(object)) {
    const { total, values = [], withheld } = await arrayContents(heap, { ...args, as: 'values' });
    return {
      className,
      kind: 'array',
      total,
      elements: values,
      ...(withheld && { warning: `The values are not shown: ${withheld}` }),
    };
  }
  const collection = heap.collections.open(object);
  if (!collection) {
    throw new Refusal(
      `${args.object} is a ${className}, which is not an array or a collection that Holdfast can list. Look at its fields instead.`,
    );
  }
  const { kind, capacity } = collection;
  const { entries, ...rest } = collection.seekable
    ? seek(collection, args)
    : await follow(heap, `contents ${object}`, collection, args, task);
  const contents =
    kind === 'map'
      ? {
          entries: await mapReadingTogether(entries, ({ key = null, value }) => ({
            key: heap.valueOf(key),
            value: heap.valueOf(value),
          })),
        }
      : { elements: await mapReadingTogether(entries, ({ value }) => heap.valueOf(value)) };
  return { className, kind, ...rest, ...(capacity !== undefined && { capacity }), ...contents };
}

interface Page {
  total: number;
  entries: Entry[];
  warning?: string;
}

function seek(collection: Collection, paging: Paging): Page {
  const total = collection.size!;
  const { start, end } = pageRange(paging, total);
  const iterator = collection.entries(start);
  return { total, entries: Array.from({ length: end - start }, () => iterator.next().value as Entry) };
}

async function follow(heap: Heap, key: string, collection: Collection, paging: Paging, task: Task) {
  // Nodes can be walked and counted from the index alone.
  const size = heap.file || collection.layout.form === 'array' ? collection.size : undefined;
  const page =
    (await walk(heap, key, collection, size, paging, task)) ??
    (await jump(heap, `${key} nodes`, collection, paging, task));
  if (size === undefined || size === page.total) return page;
  const warning = `Its own count is ${size}, but it holds ${page.total}. It was changing as the dump was taken, was damaged by a race, or is partly missing from the dump.`;
  return { ...page, warning };
}

async function jump(heap: Heap, key: string, collection: Collection, paging: Paging, task: Task) {
  const { count, at } = await heap.cached(key, () => collection.listed(task));
  const { start, end } = pageRange(paging, count);
  const places = Array.from({ length: end - start }, (_, place) => start + place);
  return { total: count, entries: await mapReadingTogether(places, at) };
}

/**
 * Walks only as far as the page, unless the entries must be counted, and goes on from there for a later one.
 * Undefined if that is a long way through linked nodes.
 */
async function walk(
  heap: Heap,
  key: string,
  collection: Collection,
  size: number | undefined,
  paging: Paging,
  task: Task,
): Promise<Page | undefined> {
  const { start, end } = pageRange(paging);
  const longest = collection.layout.form === 'nodes' ? LONGEST_WALK : Infinity;
  if (Math.min(end, size ?? 0) >= longest) return undefined;
  const walked = heap.cached(key, () => ({
    rest: undefined as Iterator<Entry> | undefined,
    keys: [] as (Held | undefined)[],
    values: [] as Held[],
    done: false,
  }));
  const { keys, values } = walked;
  // Past the size that it claims, only counting can tell how many there are.
  while (!walked.done && (size === undefined || values.length <= end || values.length > size)) {
    if (values.length > longest) return undefined;
    // A walk that a failed read ended would look complete, so it is not kept, and the next starts afresh.
    if (!walked.rest) keys.length = values.length = 0;
    const rest = walked.rest ?? collection.entries();
    walked.rest = undefined;
    const next = rest.next();
    walked.rest = rest;
    if (next.done) {
      walked.done = true;
    } else {
      keys.push(next.value.key);
      values.push(next.value.value);
    }
    if (values.length % BATCH === 0)
      await checkpoint(task, size && Math.min(1, values.length / Math.min(size, end)));
  }
  const total = walked.done ? values.length : size!;
  const entries = values.slice(start, end).map((value, place) => ({ key: keys[start + place], value }));
  return { total, entries };
}
