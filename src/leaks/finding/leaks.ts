import { sumOf } from '../../analyses/listing/sum';
import type { Heap } from '../../heap/heap';
import { plural } from '../../heap/wording';
import type { ObjectId } from '../../index/model';
import { checkpoint, type Task } from '../../index/task';
import { nativeSizesOf } from '../android/native-sizes';
import { highestStuckOver } from '../chains/best-trail';
import { Diagnosis } from '../chains/diagnosis';
import { labelOf } from '../chains/links';
import { shortNameOf } from '../chains/spread';
import { inspectorsNotRun } from '../inspectors/not-run';
import { Judge } from '../verdicts/judge';
import { SECTIONS, type Leak, type Leaks, type Section, type WithVerdicts } from '../model';
import { sha1, signatureOf, type Signature } from './fingerprint';
import { stuckObjects, tracedTrails } from './stuck-objects';

export interface LeaksArgs extends WithVerdicts {
  /** How many objects of each leak to list. Default 5. */
  mostObjects?: number;
}

const MOST_NAMED_REFERENCES = 6;

export async function leaks(
  heap: Heap,
  { verdicts, mostObjects = 5 }: LeaksArgs,
  task: Task,
): Promise<Leaks> {
  heap.reader.requireFile();
  const judge = await Judge.of(heap, verdicts, task);
  const { trails, unexamined } = await stuckObjects(judge, task);
  const groups = new Map<string, { signature: Signature; objects: ObjectId[] }>();
  const traced = await tracedTrails(judge, trails, task);
  for (const [object, trail] of traced) {
    await checkpoint(task);
    const signature = await signatureOf(judge, object, trail, task);
    const key = `${signature.section} ${signature.hashed}`;
    if (!groups.get(key)?.objects.push(object)) groups.set(key, { signature, objects: [object] });
  }

  const found: Leak[] = [];
  for (const { signature, objects } of groups.values()) {
    const { section, hashed, name, cause } = signature;
    const [largest] = objects;
    const isOnTheWayOut = section !== 'APPLICATION' && section !== 'LIBRARY';
    const diagnosis = isOnTheWayOut
      ? undefined
      : new Diagnosis(judge, (heap.index.strengthOf(largest) === 'strong' ? trails : traced).get(largest)!);
    const native = await nativeSizesOf(heap, task);
    const tops = [...new Set(objects.map((object) => highestStuckOver(judge, object, trails.get(object))))];
    const retainedNativeBytes = sumOf(tops, (object) => native.retainedBy(object));
    found.push({
      name: name ?? nameOfStretch(diagnosis!),
      section,
      isOnTheWayOut,
      fingerprint: await sha1(hashed),
      retainedBytes: sumOf(tops, (object) => heap.index.retainedBytesOf(object)),
      ...(retainedNativeBytes > 0 && { retainedNativeBytes }),
      why: judge.verdictOn(largest).verdictReason!,
      ...(diagnosis?.faulty && {
        faultyReference: labelOf(diagnosis.faulty),
        applicationField: await diagnosis.applicationField(task),
      }),
      ...(cause && { cause }),
      objectCount: objects.length,
      objects: objects.slice(0, mostObjects).map((object) => heap.obj(object)),
    });
  }
  const bytesOf = (leak: Leak) => leak.retainedBytes + (leak.retainedNativeBytes ?? 0);
  found.sort((a, b) => SECTIONS.indexOf(a.section) - SECTIONS.indexOf(b.section) || bytesOf(b) - bytesOf(a));
  const counts = SECTIONS.map((section) => [
    section,
    found.filter((leak) => leak.section === section).length,
  ]);
  const notRun = inspectorsNotRun(heap);
  return {
    summary: summaryOf(found, unexamined),
    ...(notRun && { notRun }),
    sections: Object.fromEntries(counts) as Record<Section, number>,
    leaks: found,
  };
}

function nameOfStretch({ heap, trail, suspects }: Diagnosis): string {
  const labels = suspects.map(labelOf).filter((label, at, all) => label !== all[at - 1]);
  if (labels.length === 0) return `${shortNameOf(heap, trail.objects[0])}, a GC root`;
  if (labels.length > MOST_NAMED_REFERENCES) labels.splice(2, labels.length - MOST_NAMED_REFERENCES + 1, '…');
  return labels.join(' → ');
}

function summaryOf(found: Leak[], unexamined: number): string {
  const real = found.filter(({ isOnTheWayOut }) => !isOnTheWayOut);
  const objects = sumOf(real, ({ objectCount }) => objectCount);
  return [
    real.length > 0
      ? `${plural(real.length, 'leak')}, holding ${plural(objects, 'object')} that should be gone.`
      : 'No leak was found: nothing that is known to be finished is strongly held. A cache or a list of listeners that only grows matches no inspector, so look at what is big, and record STUCK on an object that should be gone.',
    found.length > real.length && 'Those marked as on the way out need no fix.',
    unexamined > 0 &&
      `${plural(unexamined, 'smaller candidate')} went unexamined, so counts and sizes may be higher.`,
  ]
    .filter(Boolean)
    .join(' ');
}
