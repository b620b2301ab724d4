import { followInAll } from '../../heap/bulk-read';
import type { Heap } from '../../heap/heap';
import { formatBytes, formatCount, plural } from '../../heap/wording';
import type { ObjectId } from '../../index/model';
import type { Task } from '../../index/task';
import { instancesOf } from '../listing/instances';
import { inBatches } from '../../index/stages';
import { sumOf } from '../listing/sum';
import { columnsOf, RowsByKey, type Inspection } from './inspection';

const REFERENCE = 'java.lang.ref.Reference';
const FINALIZERS = ['java.lang.ref.Finalizer', 'java.lang.ref.FinalizerReference'];

interface Seen {
  reference: ObjectId;
  /** Undefined once it is cleared. */
  referent: ObjectId | undefined;
  isQueued: boolean;
}

/** Visits the reachable references of these classes. There can be millions. */
async function visitReferences(heap: Heap, classNames: string[], visit: (seen: Seen) => void, task: Task) {
  const { index, classes, reader } = heap;
  const references = await instancesOf(heap, classNames, task);
  async function follow(name: string) {
    const slot = classes.named(REFERENCE).map(({ id }) => classes.field(id, name)?.slot)[0];
    return slot === undefined
      ? new Uint32Array(references.length)
      : followInAll(reader, references, slot, task);
  }
  // Android moves the referent of a finalizer that is due to `zombie`, and links a queue by `queueNext`.
  const [referents, queues, nexts] = [
    await follow('referent'),
    await follow('queue'),
    await follow('queueNext'),
  ];
  const queued = reader.staticReference('java.lang.ref.ReferenceQueue', 'ENQUEUED');
  const dequeued = reader.staticReference('java.lang.ref.ReferenceQueue', 'sQueueNextUnenqueued');
  const held = index.pick(
    'shapeByObject',
    'rankByObject',
    'retainedByRank',
    'flagsByObject',
    'referrerByObject',
  );
  await index.machine.hold(Object.values(held), () =>
    inBatches(references.length, task, (from, to) => {
      for (let place = from; place < to; place++) {
        const reference = references[place];
        if (index.rankOf(reference) === undefined) continue;
        const referent = referents[place] || reader.reference(reference, 'zombie');
        visit({
          reference,
          referent,
          isQueued: queues[place] === queued || (nexts[place] !== 0 && nexts[place] !== dequeued),
        });
      }
    }),
  );
}

export const referenceQueues: Inspection = {
  title: 'References',
  about: 'Soft, weak and phantom references: what only they keep, and how many wait in a queue.',
  columns: columnsOf({
    className: ['Class', 'class'],
    references: ['References', 'count'],
    cleared: ['Cleared', 'count'],
    queued: ['In a queue', 'count'],
    onlyKeeper: ['Only keeper', 'count'],
    keptBytes: ['Kept by them', 'bytes'],
  }),
  async run(heap, task) {
    const { index, classes } = heap;
    const blank = (className: string) => ({
      className,
      references: 0,
      cleared: 0,
      queued: 0,
      onlyKeeper: 0,
      keptBytes: 0,
    });
    const byClass = new RowsByKey<ReturnType<typeof blank>>();
    const visit = ({ reference, referent, isQueued }: Seen) => {
      const { name } = classes.of(reference);
      const row = byClass.at(name, () => blank(name));
      row.references++;
      row.queued += Number(isQueued);
      if (referent === undefined) row.cleared++;
      else if (index.dominatorOf(referent) === reference) {
        row.onlyKeeper++;
        row.keptBytes += index.retainedBytesOf(referent);
      }
    };
    await visitReferences(heap, [REFERENCE], visit, task);
    const rows = byClass.largestFirst((row) => row.keptBytes + row.references);
    const [all, queued] = (['references', 'queued'] as const).map((key) => sumOf(rows, (row) => row[key]));
    return { summary: `${plural(all, 'reference')}, of which ${formatCount(queued)} wait in a queue.`, rows };
  },
};

export const finalizerQueue: Inspection = {
  title: 'Finalizers',
  about: 'Objects that have a finalizer, and those that are only waiting for it to run.',
  columns: columnsOf({
    className: ['Class', 'class'],
    example: ['Example', 'object'],
    objects: ['With a finalizer', 'count'],
    waiting: ['Waiting', 'count'],
    waitingBytes: ['Held meanwhile', 'bytes'],
  }),
  async run(heap, task) {
    const { index, classes } = heap;
    const byClass = new RowsByKey<{
      className: string;
      example: number;
      objects: number;
      waiting: number;
      waitingBytes: number;
    }>();
    const visit = ({ reference, referent, isQueued }: Seen) => {
      if (referent === undefined) return;
      const className = classes.of(referent).name;
      const row = byClass.at(className, () => ({
        className,
        example: referent,
        objects: 0,
        waiting: 0,
        waitingBytes: 0,
      }));
      row.objects++;
      if (
        !isQueued &&
        index.strengthOf(referent) !== 'finalizer' &&
        index.dominatorOf(referent) !== reference
      )
        return;
      row.example = referent;
      row.waiting++;
      row.waitingBytes += index.retainedBytesOf(referent);
    };
    await visitReferences(heap, FINALIZERS, visit, task);
    const rows = byClass.largestFirst((row) => row.waitingBytes + row.objects);
    const [all, waiting, bytes] = (['objects', 'waiting', 'waitingBytes'] as const).map((key) =>
      sumOf(rows, (row) => row[key]),
    );
    const advice = waiting > 0 ? ' If those are many, see what the Finalizer thread is doing.' : '';
    return {
      summary: `${plural(all, 'object has', 'objects have')} a finalizer. Waiting for it: ${formatCount(waiting)}, with ${formatBytes(bytes)}.${advice}`,
      rows,
    };
  },
};
