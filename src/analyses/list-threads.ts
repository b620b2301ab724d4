import { mapReadingTogether } from '../bytes/read-together';
import type { Heap } from '../heap/heap';
import { HIDDEN, type Obj } from '../heap/obj';
import { Refusal } from '../heap/refusal';
import { nameOfThread, stackOf } from '../heap/threads';
import type { ObjectId, ThreadRecord } from '../index/model';
import { checkpoint, type Task } from '../index/task';
import { isPlatform } from '../heap/platform-classes';
import { pageOf, type Paging } from './listing/paging';
import { objectsOfShapes, Reach, shapesWhere } from './listing/selection';

export interface ListThreadsArgs extends Paging {
  /** Only this thread. */
  object?: string;
  /** Default true: threads with equal stacks are one row, under the one that retains the most. */
  grouped?: boolean;
  /** Leaves out the frames and the other threads' names: enough for a list. */
  brief?: boolean;
}

export interface Frame {
  text: string;
  /** Largest first. */
  locals: Obj[];
  /** How many frames in a row this stands for, in a recursion. */
  repeats?: number;
}

export interface NamedThread {
  /** Absent without the file. */
  name?: string;
  object: Obj;
}

export interface ThreadRow extends NamedThread {
  state?: string;
  isVirtual?: true;
  /** How many threads have this stack, and what they all retain. */
  count: number;
  retainedBytes: number;
  /** The next largest of them. */
  alike?: NamedThread[];
  /** The first frame that is not the platform's. */
  at?: string;
  /** Top first. */
  frames: Frame[];
  /** What the thread holds from no particular frame. */
  otherLocals?: Obj[];
}

export interface Threads {
  threadCount: number;
  virtualThreads: number;
  note?: string;
  /** Rows, over all pages. */
  total: number;
  /** Largest first. */
  threads: ThreadRow[];
}

interface Stacked {
  record: ThreadRecord;
  bytes: number;
}

const MOST_ALIKE = 10;
const BATCH = 256;
/** The pages of more would push each other out. */
const MOST_FETCHED = 500;
const VIRTUAL_THREAD = 'java.lang.VirtualThread';

/** JVMTI's bits, in the order in which `Thread.getState` tests them. */
const STATE_BITS = { RUNNABLE: 0x4, BLOCKED: 0x400, WAITING: 0x10, TIMED_WAITING: 0x20, TERMINATED: 0x2 };

export async function listThreads(heap: Heap, args: ListThreadsArgs, task: Task): Promise<Threads> {
  const { object, grouped = true, brief = false } = args;
  const all = await heap.cached('threads', () => allThreads(heap, task));
  let groups: Stacked[][];
  if (object) {
    const wanted = heap.resolve(object);
    groups = [all.filter(({ record }) => record.object === wanted)];
    if (groups[0].length === 0) throw new Refusal(`${object} is not one of this dump's live threads.`);
  } else {
    groups = grouped ? await heap.cached('stacks', () => byStack(heap, all, task)) : all.map((one) => [one]);
  }
  const threads: ThreadRow[] = [];
  const page = pageOf(groups, args);
  await mapReadingTogether(
    page.flatMap((group) => objectsShownIn(group, brief)).slice(0, MOST_FETCHED),
    (shown) => heap.obj(shown),
  );
  for (const group of page) {
    threads.push(rowOf(heap, group, brief));
    await checkpoint(task);
  }
  const virtual = all.filter(({ record }) => isVirtual(heap, record.object));
  const note =
    virtual.length > 0 &&
    virtual.some(({ record }) => record.frames.length === 0) &&
    'Some virtual threads have no stack here: they have not started, or the JVM (21 and earlier) left it out.';
  return {
    threadCount: all.length,
    virtualThreads: virtual.length,
    ...(note && { note }),
    total: groups.length,
    threads,
  };
}

const isVirtual = ({ classes }: Heap, thread: ObjectId) => classes.of(thread).name === VIRTUAL_THREAD;

/** Largest first. A virtual thread that is not mounted may have no record, and is live while it has a continuation. */
async function allThreads(heap: Heap, task: Task): Promise<Stacked[]> {
  const { index, classes, reader } = heap;
  const records = [...index.threads];
  if (classes.named(VIRTUAL_THREAD).length > 0) {
    const recorded = new Set(records.map(({ object }) => object));
    const shapes = shapesWhere(heap, ({ name }) => name === VIRTUAL_THREAD, Reach.any);
    for (const [place, object] of (await objectsOfShapes(index, shapes, task)).entries()) {
      if (place % BATCH === 0) await checkpoint(task);
      const isParked = reader.follow(object, 'cont.tail') !== undefined;
      if (isParked && !recorded.has(object)) records.push({ object, frames: [], locals: [] });
    }
  }
  const all: Stacked[] = [];
  for (const record of records) {
    if (all.length % BATCH === 0) await checkpoint(task, all.length / records.length);
    all.push({ record, bytes: index.retainedBytesOf(record.object) });
  }
  return all.sort((a, b) => b.bytes - a.bytes);
}

async function byStack(heap: Heap, all: Stacked[], task: Task): Promise<Stacked[][]> {
  const groups = new Map<string, Stacked[]>();
  for (const [place, thread] of all.entries()) {
    if (place % BATCH === 0) await checkpoint(task, place / all.length);
    const { object, frames } = thread.record;
    const stack = frames.map(({ className, method, line }) => `${className} ${method} ${line}`).join();
    // Android dumps no stacks, and having none does not make platform threads alike.
    const key = isVirtual(heap, object) ? `virtual ${stack}` : stack || String(object);
    const group = groups.get(key);
    if (group) group.push(thread);
    else groups.set(key, [thread]);
  }
  return [...groups.values()]
    .map((group) => ({ group, bytes: bytesOf(group) }))
    .sort((a, b) => b.bytes - a.bytes)
    .map(({ group }) => group);
}

const bytesOf = (group: Stacked[]) => group.reduce((sum, { bytes }) => sum + bytes, 0);

/** A row is too large to be tried again for each read, so what it will read is fetched first. */
function objectsShownIn(group: Stacked[], brief: boolean): ObjectId[] {
  const { object, locals } = group[0].record;
  if (brief) return [object];
  const threads = group.slice(0, 1 + MOST_ALIKE).map(({ record }) => record.object);
  return [...new Set([...threads, ...locals.map((local) => local.object)])];
}

function rowOf(heap: Heap, group: Stacked[], brief: boolean): ThreadRow {
  const { record } = group[0];
  const stack = stackOf(heap, record);
  const alike = brief ? [] : group.slice(1, 1 + MOST_ALIKE);
  const otherLocals = brief ? [] : localsOf(heap, record, stack.otherLocals);
  return {
    ...namedThread(heap, record.object),
    state: stateOf(heap, record.object),
    ...(isVirtual(heap, record.object) && { isVirtual: true }),
    count: group.length,
    retainedBytes: bytesOf(group),
    ...(alike.length > 0 && { alike: alike.map((other) => namedThread(heap, other.record.object)) }),
    at: (stack.frames.find(({ text }) => !isPlatform(text)) ?? stack.frames[0])?.text,
    frames: brief ? [] : framesOf(heap, record),
    ...(otherLocals.length > 0 && { otherLocals }),
  };
}

export function namedThread(heap: Heap, thread: ObjectId): NamedThread {
  const name = heap.visibility === 'none' ? HIDDEN : nameOfThread(heap, thread);
  return { name, object: heap.bareObj(thread) };
}

/** A stack with its locals. A run of equal frames is one, which has the largest of their locals. */
export function framesOf(heap: Heap, record: ThreadRecord): Frame[] {
  const runs: { text: string; locals: ObjectId[]; repeats: number }[] = [];
  for (const { text, locals } of stackOf(heap, record).frames) {
    if (runs.at(-1)?.text !== text) runs.push({ text, locals: [], repeats: 0 });
    runs.at(-1)!.locals.push(...locals);
    runs.at(-1)!.repeats++;
  }
  return runs.map(({ text, locals, repeats }) => ({
    text,
    locals: localsOf(heap, record, locals),
    ...(repeats > 1 && { repeats }),
  }));
}

const MOST_LOCALS = 20;

/** Without the thread itself, which most of its frames have, and which would seem to hold everything there. */
function localsOf(heap: Heap, { object: thread }: ThreadRecord, locals: ObjectId[]): Obj[] {
  return [...new Set(locals)]
    .filter((local) => local !== thread)
    .map((local) => ({ local, bytes: heap.index.retainedBytesOf(local) }))
    .sort((a, b) => b.bytes - a.bytes)
    .slice(0, MOST_LOCALS)
    .map(({ local }) => heap.obj(local));
}

function stateOf({ file, visibility, reader }: Heap, thread: ObjectId): string | undefined {
  if (!file || visibility === 'none') return undefined;
  const status =
    reader.number(reader.reference(thread, 'java.lang.Thread#holder'), 'threadStatus') ??
    reader.number(thread, 'java.lang.Thread#threadStatus');
  return Object.entries(STATE_BITS).find(([, bit]) => (status ?? 0) & bit)?.[0];
}
