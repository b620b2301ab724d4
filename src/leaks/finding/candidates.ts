import { instancesWhere } from '../../analyses/listing/instances';
import type { Heap } from '../../heap/heap';
import { perDump } from '../../heap/memo';
import type { ObjectId } from '../../index/model';
import { checkpoint, type Task } from '../../index/task';
import { Inspection, inspectorsFor } from '../inspectors/run';
import type { Judge } from '../verdicts/judge';

const foundByInspectors = perDump(async (heap: Heap, task: Task): Promise<ObjectId[]> => {
  const instances = await instancesWhere(
    heap,
    (id) => inspectorsFor(heap, id).some(({ finds }) => finds),
    task,
  );
  const found: ObjectId[] = [];
  for (const [place, object] of instances.entries()) {
    await checkpoint(task, place / instances.length);
    if (Inspection.of(heap, object).some((each) => each.findsCandidate)) found.push(object);
  }
  return found;
});

/** What was watched, found by an inspector or recorded STUCK, less what was recorded otherwise. */
export async function candidatesOf({ heap, recorded, watchers }: Judge, task: Task): Promise<ObjectId[]> {
  const all = new Set([...watchers.keys(), ...(await foundByInspectors(heap, task)), ...recorded.keys()]);
  return [...all].filter((object) => (recorded.get(object)?.verdict ?? 'STUCK') === 'STUCK');
}
