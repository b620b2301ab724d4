import { toHex } from '../../bytes/hex';
import type { Heap } from '../../heap/heap';
import type { Trail } from '../../heap/trail';
import type { ObjectId } from '../../index/model';
import type { Task } from '../../index/task';
import { bestTrail } from '../chains/best-trail';
import { Diagnosis } from '../chains/diagnosis';
import { nameOfPattern, patternOfReference, patternOfRoot } from '../chains/library-patterns';
import { labelOf, type Link } from '../chains/links';
import { qualifiedNameOf } from '../chains/spread';
import type { Judge } from '../verdicts/judge';
import type { Section } from '../model';
import { animatedBy, asLeakCanary } from './leakcanary-collections';

/** What makes two stuck objects the same leak. */
export interface Signature {
  section: Section;
  /** What the fingerprint is the hash of. */
  hashed: string;
  /** Given unless the suspect references name the leak. */
  name?: string;
  cause?: string;
}

/** The JVM's numbering of a hidden class differs from run to run. */
const HIDDEN_SUFFIX = /(?<=\$\$Lambda)(\$\d+)?([+/.](0x[\da-f]+|\d+))?$/;

/** A server has no LeakCanary to agree with, so every collection is collapsed there, and a tree's shape does not count. */
export const traceDiagnosis = (judge: Judge, trail: Trail): Diagnosis =>
  new Diagnosis(judge, trail, {
    endsStuck: true,
    collapse: judge.heap.index.summary.android ? asLeakCanary : undefined,
  });

/** Without a `trail` from LeakCanary's search, the best chain stands in. */
export async function signatureOf(
  judge: Judge,
  object: ObjectId,
  trail: Trail | undefined,
  task: Task,
): Promise<Signature> {
  const { heap } = judge;
  const strength = heap.index.strengthOf(object);
  const section = strength.toUpperCase() as Section;
  if (strength === 'unreachable')
    return { section, hashed: qualifiedNameOf(heap, object), name: qualifiedNameOf(heap, object) };

  const unaided = judge.withoutRecords();
  trail ??= await bestTrail(judge, object, task);
  const { links, suspects } = traceDiagnosis(unaided, trail);
  const { objects } = trail;
  const isAnimated = ({ from }: Link) => from > 0 && animatedBy(heap, objects[from - 1]) === objects[from];
  const weakening = links.find(({ to }) => heap.index.strengthOf(objects[to]) === strength);
  if (strength !== 'strong' && !(weakening && isAnimated(weakening))) {
    const name = weakening && heap.index.strengthOf(objects[0]) !== strength ? labelOf(weakening) : 'GC root';
    return { section, hashed: `${name} ${section}`, name };
  }
  const pattern =
    patternOfRoot(heap, objects[0]) ??
    links.map((link) => patternOfReference(heap, objects[link.from], link)).find(Boolean);
  if (pattern)
    return {
      section: 'LIBRARY',
      hashed: nameOfPattern(pattern),
      name: nameOfPattern(pattern),
      cause: pattern.cause,
    };

  const parts = suspects
    .filter((link) => !isAnimated(link))
    .map(
      ({ from, kind, name }) =>
        stableNameOf(heap, objects[from]) + (kind === 'local' ? '<Java Local>' : name),
    );
  return { section: 'APPLICATION', hashed: parts.join('') };
}

const stableNameOf = (heap: Heap, object: ObjectId) =>
  qualifiedNameOf(heap, object).replace(HIDDEN_SUFFIX, '');

export async function sha1(bytes: Uint8Array | string): Promise<string> {
  const digest = await crypto.subtle.digest(
    'SHA-1',
    typeof bytes === 'string' ? new TextEncoder().encode(bytes) : bytes.slice(),
  );
  return toHex(new Uint8Array(digest));
}
