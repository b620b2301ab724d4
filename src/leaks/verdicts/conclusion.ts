import type { Heap } from '../../heap/heap';
import type { Obj } from '../../heap/obj';
import { Refusal } from '../../heap/refusal';
import type { Trail } from '../../heap/trail';
import type { ObjectId } from '../../index/model';
import type { Task } from '../../index/task';
import { bestTrail } from '../chains/best-trail';
import { Diagnosis } from '../chains/diagnosis';
import { labelOf, referenceOf } from '../chains/links';
import { separateTrails } from '../chains/ways-held';
import { Judge } from './judge';
import type { WithVerdicts } from '../model';

export interface Finding {
  faultyReference: string;
  /** The application's field that is nearest to it, qualified. */
  applicationField?: string;
  /** The two ends of the faulty reference. */
  holder: Obj;
  stuck: Obj;
  /** By clearing that one reference. Nothing, while anything else holds its target. */
  freedBytes: number;
  /** When the reference is one entry of several, which may have leaked in the same way: how many the holder has. */
  holderEntries?: number;
  /** The last few references of each other way in which the object is held. */
  alsoHeldBy: string[];
}

const LAST_REFERENCES = 3;

/** Refuses unless the dump agrees that one reference is at fault. */
export async function conclusion(
  heap: Heap,
  args: { object: string } & WithVerdicts,
  task: Task,
): Promise<Finding> {
  const { index } = heap;
  const object = heap.resolve(args.object);
  const strength = index.strengthOf(object);
  if (strength === 'unreachable')
    throw new Refusal(
      'No GC root reaches this object, so it has no chain and no reference is at fault. Choose one that is still held.',
    );
  const judge = await Judge.of(heap, args.verdicts, task);
  const diagnosis = new Diagnosis(judge, await bestTrail(judge, object, task));
  const { faulty, trail } = diagnosis;
  if (!faulty) throw new Refusal(`Not concluded. ${diagnosis.unsolved}`);

  const cleared = { source: trail.objects[faulty.to - 1], target: trail.objects[faulty.to] };
  // A collection lets go of an entry whole, but one object can have two fields for the same thing.
  const twins = faulty.to - faulty.from > 1 ? [] : otherReferences(heap, trail, faulty.to);
  const others = await separateTrails(judge, object, { cleared }, task);
  const stillHeld =
    object === cleared.target ? others : await separateTrails(judge, cleared.target, { cleared }, task);
  const entries = faulty.kind === 'entry' ? entriesIn(heap, trail.objects[faulty.from]) : 0;
  return {
    faultyReference: labelOf(faulty),
    applicationField: await diagnosis.applicationField(task),
    holder: heap.obj(trail.objects[faulty.from]),
    stuck: heap.obj(cleared.target),
    freedBytes: twins.length + stillHeld.length > 0 ? 0 : index.retainedBytesOf(cleared.target),
    ...(entries > 1 && { holderEntries: entries }),
    alsoHeldBy: [...new Set([...twins, ...others.map((other) => endOf(judge, other))])],
  };
}

/** 0 for a collection whose size is in a file that is away. */
function entriesIn({ index, reader, collections, file }: Heap, holder: ObjectId): number {
  if (!reader.isArray(holder)) return (file && collections.open(holder)?.size) ?? 0;
  const { first, end } = index.edgeRangeOf(holder);
  return end - first;
}

function otherReferences(heap: Heap, trail: Trail, position: number): string[] {
  const [source, taken] = [trail.objects[position - 1], trail.edgeInto(position)];
  return [...heap.index.edgesBetween(source, trail.objects[position])]
    .filter(({ id, strength }) => id !== taken?.id && strength === taken?.strength)
    .map((edge) => labelOf(referenceOf(heap, source, edge)));
}

function endOf(judge: Judge, trail: Trail): string {
  const { links, suspects } = new Diagnosis(judge, trail);
  const root: ObjectId = trail.objects[0];
  if (links.length === 0) return `GC root: ${judge.heap.index.rootKindsOf(root)[0]}`;
  return (suspects.length > 0 ? suspects : links).slice(-LAST_REFERENCES).map(labelOf).join(' → ');
}
