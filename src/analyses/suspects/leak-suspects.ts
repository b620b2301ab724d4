import type { Heap } from '../../heap/heap';
import { nameOfThread } from '../../heap/threads';
import { Trail } from '../../heap/trail';
import { formatBytes, formatPercent, quoted } from '../../heap/wording';
import type { ObjectId } from '../../index/model';
import type { Task } from '../../index/task';
import { dominates } from '../../leaks/chains/best-trail';
import { stepsAlong, type ChainStep } from '../retention/chain';
import { framesOf, namedThread, type Frame, type NamedThread } from '../list-threads';
import { findSuspects, SUSPECT_SHARE, type Finding } from './find-suspects';
import { textOf, type Sentence } from './sentence';
import { wordingOf, type Wording } from './suspect-wording';

export interface LeakSuspectsArgs {
  /** Leaves out the chains, the frames and the objects' values, so that a reopened dump answers at once. */
  brief?: boolean;
}

export interface Suspect extends Finding, Wording {
  /** The headline and the detail, as text. */
  summary: string;
  /** Of the memory in use: `heldBytes`'s. */
  share: number;
  /** To the accumulation point. */
  chain?: ChainStep[];
  /** When a thread's local variables hold the memory, the frames that have them. */
  thread?: NamedThread & { frames: Frame[] };
}

export interface LeakSuspects {
  bytesInUse: number;
  /** Said when nothing stands out. */
  note?: string;
  /** Largest first, and the runtime's own last. */
  suspects: Suspect[];
}

/** A frame is listed if one of its locals retains this much of the suspect. */
const LEAST_LOCAL_SHARE = 0.01;

export async function leakSuspects(
  heap: Heap,
  { brief }: LeakSuspectsArgs,
  task: Task,
): Promise<LeakSuspects> {
  const { bytesInUse, found } = await heap.remember('suspects', async () => {
    const bytesInUse = heap.index.retainedBytesAt(0);
    const findings = await findSuspects(heap, task);
    return {
      bytesInUse,
      found: findings.map((finding) => ({ ...finding, ...wordingOf(heap, finding, bytesInUse) })),
    };
  });
  const suspects: Suspect[] = [];
  for (const finding of found.toSorted((a, b) => Number(a.isUsual ?? 0) - Number(b.isUsual ?? 0))) {
    const [headline, detail] = [finding.headline, finding.detail].map((sentence) =>
      withThreadNames(heap, sentence),
    );
    const summary = `${textOf(headline)} ${textOf(detail)}`;
    const suspect = { summary, ...finding, headline, detail, share: finding.heldBytes / bytesInUse };
    suspects.push(brief ? suspect : await inFull(heap, suspect, task));
  }
  const inUse = formatBytes(bytesInUse);
  const note =
    suspects.length === 0
      ? `Nothing stands out by size: no object, and no class of objects, holds ${formatPercent(SUSPECT_SHARE)} of the ${inUse} in use.`
      : suspects[0].isUsual &&
        `Nothing stands out by size: only ${inUse} is in use, and the largest parts are the runtime’s own.`;
  return { bytesInUse, ...(note && { note }), suspects };
}

export function withThreadNames(heap: Heap, sentence: Sentence): Sentence {
  return sentence.map((phrase) => {
    if (typeof phrase === 'string' || !('isThread' in phrase)) return phrase;
    const name = heap.file && nameOfThread(heap, heap.resolve(phrase.address));
    return { address: phrase.address, text: name ? quoted(name) : phrase.text };
  });
}

async function inFull(heap: Heap, suspect: Suspect, task: Task): Promise<Suspect> {
  const point = heap.resolve(suspect.accumulationPoint.address);
  const trail = await Trail.to(heap.index, point, task);
  const isStatic = suspect.object?.classObjectOf !== undefined || suspect.heldBy?.isStatic;
  const record = isStatic ? undefined : heap.index.threads.find(({ object }) => object === trail.objects[0]);
  const onTheWay = trail.length > 1 && heap.addressOf(trail.objects[1]);
  // The thread's other large variables are other suspects.
  const isPartOfIt = (local: ObjectId) =>
    dominates(heap.index, point, local) || dominates(heap.index, local, point);
  const frames = (record ? framesOf(heap, record) : []).flatMap((frame) => {
    const locals = frame.locals.filter(
      ({ address, retainedBytes }) =>
        address === onTheWay ||
        (retainedBytes >= LEAST_LOCAL_SHARE * suspect.heldBytes && isPartOfIt(heap.resolve(address))),
    );
    return locals.length > 0 ? [{ ...frame, locals }] : [];
  });
  return {
    ...suspect,
    accumulationPoint: heap.obj(point),
    classLoader: heap.obj(heap.resolve(suspect.classLoader.address)),
    biggestMembers: suspect.biggestMembers?.map(({ address }) => heap.obj(heap.resolve(address))),
    chain: stepsAlong(heap, trail, true),
    ...(frames.length > 0 && { thread: { ...namedThread(heap, record!.object), frames } }),
  };
}
