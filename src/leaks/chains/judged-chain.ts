import { chain, factsOf, stepsByPosition, type ChainArgs } from '../../analyses/retention/chain';
import type { Heap } from '../../heap/heap';
import type { Task } from '../../index/task';
import { Judge } from '../verdicts/judge';
import type { JudgedChain, JudgedStep, WithVerdicts } from '../model';
import { bestTrail } from './best-trail';
import { Diagnosis } from './diagnosis';
import { isCollapsed, labelOf } from './links';

const WITHOUT_FILE = 'The dump file is not open, so the inspectors that read values could not run.';

export async function judgedChain(
  heap: Heap,
  args: ChainArgs & WithVerdicts,
  task: Task,
): Promise<JudgedChain> {
  const target = heap.resolve(args.object);
  if (heap.index.strengthOf(target) === 'unreachable')
    return { ...(await chain(heap, args, task)), steps: [] };
  const judge = await Judge.of(heap, args.verdicts, task);
  return chainOf(judge, new Diagnosis(judge, await bestTrail(judge, target, task)), task, args.collapse);
}

export async function chainOf(
  judge: Judge,
  diagnosis: Diagnosis,
  task: Task,
  collapse = true,
): Promise<JudgedChain> {
  const { heap, trail, spread, suspects, faulty } = diagnosis;
  const [top, bottom] = [suspects.at(0)?.from ?? 0, suspects.at(-1)?.to ?? 0];
  const stops = [...spread.landmarks, top, bottom].sort((a, b) => a - b);
  const shown = stepsByPosition(heap, trail, (object) => collapse && isCollapsed(heap, object), stops);
  const steps = [...shown].map(([position, step]): JudgedStep => {
    const labels = judge.labelsOf(trail.objects[position]);
    const judgement = spread.at(position);
    // The insides of the collection at fault belong to it, and the last of them holds the faulty reference.
    const isInside = faulty && top < position && position < bottom && judgement.verdict === 'UNKNOWN';
    const isSuspect = faulty ? position === bottom : top < position && position <= bottom;
    return {
      ...step,
      ...(isInside
        ? { verdict: 'EXPECTED', verdictReason: 'It is part of the collection above' }
        : judgement),
      ...(labels.length > 0 && { labels }),
      ...(isSuspect && { suspect: true }),
      ...(isSuspect && faulty && { faulty: true }),
    };
  });
  const facts = factsOf(heap, trail);
  const note = [facts.note, !heap.file && WITHOUT_FILE].filter(Boolean).join(' ');
  return {
    ...(faulty
      ? { faultyReference: labelOf(faulty), applicationField: await diagnosis.applicationField(task) }
      : spread.hasStuck && { unsolved: diagnosis.unsolved }),
    ...facts,
    ...(note && { note }),
    steps,
  };
}
