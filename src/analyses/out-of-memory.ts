import type { Heap } from '../heap/heap';
import type { Obj } from '../heap/obj';
import { rawTextOf } from '../heap/strings';
import { stackOf } from '../heap/threads';
import { formatBytes, formatPercent, plural } from '../heap/wording';
import type { ObjectId, ThreadRecord } from '../index/model';
import { checkpoint, type Task } from '../index/task';
import { holdingField } from './holders/holding-field';
import { isPlatform } from '../heap/platform-classes';
import { instancesOf } from './listing/instances';
import { namedThread, type NamedThread } from './list-threads';
import { offHeap } from './off-heap';
import { overview } from './overview';
import { withThreadNames } from './suspects/leak-suspects';
import { textOf, threadPhrase, type Sentence } from './suspects/sentence';

export type Shortage = 'heap' | 'direct memory' | 'Metaspace' | 'threads' | 'array size' | 'unknown';

export interface OutOfMemory {
  summary: string;
  sentence: Sentence;
  kind: Shortage;
  /** Whether what fills the Java heap is the cause. Absent when the dump cannot tell. */
  heapExplainsIt?: boolean;
  /** The thread that ran out, or that holds the error. */
  thread?: NamedThread;
  /** The top of its stack, when the JVM wrote the dump as it ran out. */
  frames?: string[];
  /** Absent in that case: the JVM writes the dump before it picks an error to throw. */
  error?: Obj;
}

const ERROR = 'java.lang.OutOfMemoryError';
const MOST_FRAMES = 12;
/** A program in a loop can make any number, and one is enough. */
const MOST_EXAMINED = 1000;
/** A list that outgrows the heap can fail with a third of it in use. With less than this, one allocation was huge. */
const FULL = 0.25;
/** With more than this in use, any allocation could have been the one to fail. */
const BRIMFUL = 0.8;
const COPIES_AN_ARRAY = /^java\.util\.Arrays\.copyOf/;

const KIND_BY_MESSAGE: [RegExp, Shortage][] = [
  [/direct (?:buffer )?memory|^Map failed/i, 'direct memory'],
  [/Metaspace|class space|PermGen/, 'Metaspace'],
  [/native thread|pthread_create/, 'threads'],
  [/array (?:size|length)|string (?:size|length)/i, 'array size'],
  [/heap space|GC overhead|^Failed to allocate/, 'heap'],
];
const KIND_BY_FRAME: [RegExp, Shortage][] = [
  [/^java\.nio\.Bits\.reserveMemory|\.Unsafe\.allocateMemory/, 'direct memory'],
  [/\.define\w*Class\d?\(|\.Class\.forName0\(/, 'Metaspace'],
  [/^java\.lang\.Thread\.start0/, 'threads'],
];
const SHORTAGES: Record<Shortage, string> = {
  heap: 'ran out of heap',
  'direct memory': 'ran out of direct memory',
  Metaspace: 'ran out of Metaspace, where classes are kept',
  threads: 'could not start another thread',
  'array size': 'asked for an array larger than Java allows',
  unknown: 'ran out of memory',
};

const kindBy = (table: [RegExp, Shortage][], text: string | undefined) =>
  table.find(([pattern]) => pattern.test(text ?? ''))?.[1];

/** The `OutOfMemoryError` that was thrown, or null. Needs no file, and says more with one. */
export async function outOfMemory(heap: Heap, _: object, task: Task): Promise<OutOfMemory | null> {
  // HotSpot marks the thread for which it wrote the dump with a frame of the error's constructor.
  const failing = heap.index.threads.find(
    ({ frames: [top] }) => top?.className === ERROR && top.method === '<init>',
  );
  const error = failing
    ? undefined
    : await heap.index.remember('thrown error', () => thrownError(heap, task));
  if (!failing && error === undefined) return null;

  const frames =
    failing &&
    stackOf(heap, failing)
      .frames.slice(1)
      .map(({ text }) => text);
  const kind = frames ? (kindBy(KIND_BY_FRAME, frames[0]) ?? 'heap') : kindOfError(heap, error!);
  const record = failing ?? threadHolding(heap, error!);
  const thread = record && namedThread(heap, record.object);
  const at = frames?.find((text) => !isPlatform(text)) ?? frames?.[0];
  const { explanation, heapExplainsIt } = await explain(heap, kind, frames, task);
  const sentence = withThreadNames(heap, [
    'OutOfMemoryError: ',
    ...(thread ? ['thread ', threadPhrase(thread.object)] : ['the program']),
    ` ${SHORTAGES[kind]}`,
    ...(at ? [', in ', { text: at, style: 'code' } as const] : []),
    `. ${explanation}`,
  ]);
  return {
    summary: textOf(sentence),
    sentence,
    kind,
    heapExplainsIt,
    thread,
    frames: frames?.slice(0, MOST_FRAMES),
    error: error === undefined ? undefined : heap.obj(error),
  };
}

async function thrownError(heap: Heap, task: Task): Promise<ObjectId | undefined> {
  let garbage: ObjectId | undefined;
  for (const error of (await instancesOf(heap, [ERROR], task)).subarray(0, MOST_EXAMINED)) {
    await checkpoint(task);
    if (!wasThrown(heap, error)) continue;
    if (heap.index.rankOf(error) !== undefined) return error;
    garbage ??= error;
  }
  return garbage;
}

/**
 * A JVM makes errors ahead of need. Some have a message and no backtrace, and are thrown again and again. The others
 * have a backtrace, and get their message when they are thrown.
 */
function wasThrown(heap: Heap, error: ObjectId): boolean {
  const { index, reader, classes } = heap;
  const has = (field: string) => reader.reference(error, `java.lang.Throwable#${field}`) !== undefined;
  if (index.threads.some(({ locals }) => locals.some(({ object }) => object === error))) return true;
  // Libraries make errors ahead of need too, as constants.
  const { isStatic, field } = holdingField(heap, error) ?? {};
  if (isStatic && /\.[A-Z\d_]+$/.test(field!)) return false;
  if (has('detailMessage') && (has('backtrace') || has('stackState')))
    return index.rootKindsOf(error).length === 0;
  const referrers = index.referrersOf(error);
  return Array.from({ length: Math.min(referrers.count, MOST_EXAMINED) }, (_, place) =>
    referrers.at(place),
  ).some((referrer) => has('detailMessage') && !isPlatform(classes.subjectOf(referrer).name));
}

/** Only the kind leaves here, and never the message. */
function kindOfError({ reader, classes }: Heap, error: ObjectId): Shortage {
  if (classes.of(error).name.endsWith('OutOfDirectMemoryError')) return 'direct memory';
  const message = reader.reference(error, 'java.lang.Throwable#detailMessage');
  return kindBy(KIND_BY_MESSAGE, rawTextOf(reader, message, 300)) ?? 'unknown';
}

function threadHolding({ index }: Heap, error: ObjectId): ThreadRecord | undefined {
  const holders = [error, index.holderOf(error)];
  return index.threads.find(({ locals }) => locals.some(({ object }) => holders.includes(object)));
}

async function explain(
  heap: Heap,
  kind: Shortage,
  frames: string[] | undefined,
  task: Task,
): Promise<{ explanation: string; heapExplainsIt?: boolean }> {
  const { reachable, classes, classLoaders, threads } = overview(heap);
  const elsewhere = (explanation: string) => ({
    heapExplainsIt: false,
    explanation: `The Java heap does not explain it: ${explanation}`,
  });
  if (kind === 'direct memory') {
    const amount = heap.file ? formatBytes((await offHeap(heap, {}, task)).bytes) : 'memory';
    return elsewhere(`buffers hold ${amount} outside it. The direct buffers inspection says who keeps them.`);
  }
  if (kind === 'Metaspace') {
    const loaded = `${plural(classes, 'class', 'classes')} are loaded, by ${plural(classLoaders, 'loader')}`;
    return elsewhere(`${loaded}. Look for loaders that should be gone, and for duplicate classes.`);
  }
  if (kind === 'threads')
    return elsewhere(
      `${plural(threads, 'thread')} are alive. Look for many with one stack, and at the system’s limits.`,
    );
  if (kind === 'array size') return elsewhere('no heap is large enough for that array.');
  if (kind === 'unknown') return { explanation: 'The dump does not say which kind of memory.' };

  const limit = heapLimit(heap);
  if (limit && reachable.bytes < FULL * limit) {
    const fullness = `only ${formatPercent(reachable.bytes / limit)} of its ${formatBytes(limit)} is in use`;
    const cause = frames
      ? 'one very large allocation failed'
      : 'the memory was freed before the dump was written';
    return elsewhere(`${fullness}, so probably ${cause}.`);
  }
  const fullness = limit
    ? `${formatPercent(Math.min(1, reachable.bytes / limit))} of the heap is in use. `
    : '';
  const cause =
    limit && reachable.bytes < BRIMFUL * limit && COPIES_AN_ARRAY.test(frames?.[0] ?? '')
      ? 'It was copying an array, as a growing list or buffer does, and the copy did not fit in the rest.'
      : 'The code that failed may be innocent: the cause is what fills the heap.';
  return { heapExplainsIt: limit === undefined ? undefined : true, explanation: fullness + cause };
}

/** A dump does not record `-Xmx`, but the limit on direct memory is a copy of it unless it was set. */
function heapLimit(heap: Heap): number | undefined {
  const { reader, classes, collections } = heap;
  const [vm] = [...classes.named('jdk.internal.misc.VM'), ...classes.named('sun.misc.VM')];
  const field = vm?.statics.find(({ name }) => name === 'directMemory');
  const saved = vm && heap.file && reader.staticReference(vm.name, 'savedProps');
  const properties = saved ? collections.open(saved) : undefined;
  if (!field || !properties) return undefined;
  for (const { key, value } of properties.entries())
    if (rawTextOf(reader, key) === 'sun.nio.MaxDirectMemorySize' && rawTextOf(reader, value) !== '-1')
      return undefined;
  return Number(field.value);
}
