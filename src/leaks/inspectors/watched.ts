import { instancesOf } from '../../analyses/listing/instances';
import type { Heap } from '../../heap/heap';
import { perDump } from '../../heap/memo';
import { quoted } from '../../heap/wording';
import type { ObjectId } from '../../index/model';
import type { Task } from '../../index/task';

const WATCHERS = ['leakcanary.KeyedWeakReference', 'com.squareup.leakcanary.KeyedWeakReference'];

/** The objects that LeakCanary was told should be gone and saw stay, each with the reference that watches it. */
export const watchersOf = perDump(async (heap: Heap, task: Task) => {
  const { reader } = heap;
  const watchers = new Map<ObjectId, ObjectId>();
  for (const watcher of heap.file ? await instancesOf(heap, WATCHERS, task) : []) {
    const object = reader.reference(watcher, 'referent');
    if (object !== undefined && reader.number(watcher, 'retainedUptimeMillis') !== -1)
      watchers.set(object, watcher);
  }
  return watchers;
});

export function whyWatched({ reader, values }: Heap, watcher: ObjectId): string {
  const description = values.labelOf(
    reader.reference(watcher, 'description') ?? reader.reference(watcher, 'name'),
  );
  return `LeakCanary was watching it${description ? `: ${quoted(description)}` : ''}`;
}

export function watchLabels(heap: Heap, watcher: ObjectId): string[] {
  const { reader, values } = heap;
  const key = values.labelOf(reader.reference(watcher, 'key'));
  const dumpedAt = heap.classes.of(watcher).statics.find(({ name }) => name === 'heapDumpUptimeMillis');
  const since = (label: string, name: string) => {
    const field = reader.fieldOf(watcher, name);
    const [then, now] = [field && values.field(watcher, field), dumpedAt && values.staticField(dumpedAt)];
    return typeof then === 'number' && typeof now === 'number' ? [`${label} = ${now - then}`] : [];
  };
  return [
    ...(key ? [`key = ${key}`] : []),
    ...since('watchDurationMillis', 'watchUptimeMillis'),
    ...since('retainedDurationMillis', 'retainedUptimeMillis'),
  ];
}
