import { passageFrom } from '../../heap/collections/passage';
import { placeOfElement } from '../../heap/element-places';
import type { Heap } from '../../heap/heap';
import { simpleName } from '../../heap/obj';
import { Refusal } from '../../heap/refusal';
import { isString } from '../../heap/strings';
import type { Trail } from '../../heap/trail';
import type { ObjectId, RootKind } from '../../index/model';
import type { Task } from '../../index/task';
import { nativeSizesOf } from '../android/native-sizes';
import { bestTrail, highestStuckOver } from '../chains/best-trail';
import type { Link } from '../chains/links';
import { qualifiedNameOf } from '../chains/spread';
import { Judge } from '../verdicts/judge';
import type { WithVerdicts } from '../model';
import { sha1, signatureOf, traceDiagnosis } from './fingerprint';
import { stuckObjects, tracedTrails } from './stuck-objects';

/** LeakCanary's words, which its readers and their scripts know. */
const ROOT_NAMES: Record<RootKind, string> = {
  'system class': 'System class',
  thread: 'Thread object',
  'JNI global': 'Global variable in native code',
  'JNI local': 'Local variable in native code',
  'Java local': 'Java local variable',
  'native stack': 'Input or output parameters in native code',
  'thread block': 'Thread block',
  monitor: 'Monitor (anything that called the wait() or notify() methods, or that is synchronized.)',
  'JNI monitor': 'Root JNI monitor',
  'interned string': 'Interned string',
  debugger: 'Debugger reference',
  'VM internal': 'VM internal reference',
  unknown: 'Unknown GC root type',
  assumed: 'Unknown GC root type',
  finalizing: 'Object awaiting finalization',
  'reference cleanup': 'Reference cleanup',
};
const LEAKING = { STUCK: 'YES', EXPECTED: 'NO', UNKNOWN: 'UNKNOWN' };

/** An object's chain as LeakCanary prints it, for a bug report. */
export async function leakTrace(
  heap: Heap,
  args: { object: string } & WithVerdicts,
  task: Task,
): Promise<{ text: string }> {
  const { index } = heap;
  const object = heap.resolve(args.object);
  const rank = index.rankOf(object);
  if (rank === undefined) throw new Refusal('No GC root reaches this object, so it has no trace.');
  const judge = await Judge.of(heap, args.verdicts, task);
  const { trails } = await stuckObjects(judge, task);
  const trail =
    (await tracedTrails(judge, trails, task)).get(object) ?? (await bestTrail(judge, object, task));
  const { spread, links, suspects } = traceDiagnosis(judge, trail);
  const native = await nativeSizesOf(heap, task);
  const bytesOf = (top: ObjectId) => index.retainedBytesOf(top) + native.retainedBy(top);

  function linesAt(position: number, first: string, rest: string, size: string[] = []): string[] {
    const at = trail.objects[position];
    const { verdict, verdictReason } = spread.at(position);
    const type = index.kindOf(at) === 'class' ? 'class' : heap.reader.isArray(at) ? 'array' : 'instance';
    const details = [
      `Leaking: ${LEAKING[verdict]}${verdictReason ? ` (${verdictReason})` : ''}`,
      ...size,
      ...judge.labelsOf(at),
    ];
    return [`${first}${qualifiedNameOf(heap, at)} ${type}`, ...details.map((line) => rest + line)];
  }
  const retaining = `Retaining ${rounded(bytesOf(object))} in ${index.columns.subtreeSizeByRank.get(rank)} objects`;
  const lines = [
    `${bytesOf(highestStuckOver(judge, object, trail))} bytes retained by leaking objects`,
    `Leak fingerprint: ${await sha1((await signatureOf(judge, object, trail, task)).hashed)}`,
    '┬───',
    `│ GC Root: ${ROOT_NAMES[index.rootKindsOf(trail.objects[0])[0] ?? 'JNI local']}`,
    '│',
    ...links.flatMap((link) => {
      const dot = link.kind === 'entry' || link.kind === 'local' ? '' : '.';
      const start = `    ↓ ${link.kind === 'static' ? 'static ' : ''}${simpleName(link.owner).replace(/\[\]$/, '')}${dot}`;
      const name =
        link.kind === 'entry'
          ? `[${subscriptOf(heap, trail, link)}]`
          : link.kind === 'local'
            ? '<Java Local>'
            : link.name;
      const underline = suspects.includes(link)
        ? [`│${' '.repeat(start.length)}${'~'.repeat(name.length)}`]
        : [];
      return [...linesAt(link.from, '├─ ', '│    '), `│${start}${name}`, ...underline];
    }),
    ...linesAt(trail.length - 1, '╰→ ', '\u200b     ', [retaining]),
  ];
  // A reason or a name cannot start a line of its own.
  return { text: lines.map((line) => line.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ')).join('\n') };
}

function subscriptOf(heap: Heap, trail: Trail, { from, to, owner }: Link): string | number {
  const source = trail.objects[from];
  if (heap.reader.isArray(source)) return placeOfElement(heap.reader, source, trail.edgeInto(to)!.id) ?? 'x';
  const passage = owner === 'android.os.MessageQueue' ? undefined : passageFrom(heap, trail, from);
  if (!passage) return to - from - 1;
  const { role, place, key } = passage;
  if (role !== 'value') return place ?? `${role}()`;
  if (typeof key !== 'number') return key === null ? 'null' : 'x';
  const text = isString(heap.reader, key) ? heap.values.labelOf(key) : undefined;
  return text === undefined
    ? `instance @${heap.index.addressOf(key)} of ${heap.classes.of(key).name}`
    : `"${text}"`;
}

function rounded(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return power === 0 ? `${bytes} B` : `${(bytes / 1000 ** power).toFixed(1)} ${'kMGT'[power - 1]}B`;
}
