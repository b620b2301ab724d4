import type { ChainStep } from '../../analyses/retention/chain';
import type { AnswerOf, ArgsOf, QuestionName } from '../../analyses/questions';
import { textOf } from '../../analyses/suspects/sentence';
import type { Obj } from '../../heap/obj';
import { formatBytes, formatCount, nameOf, plural } from '../../heap/wording';
import { joinParts, Notes } from '../../investigation/notes';
import { formatPlace } from '../../investigation/place';
import type { RecordLog } from '../../investigation/record-log';
import { Verdicts, type Verdict } from '../../investigation/verdicts';
import type { Texts, Writing } from '../written-text';
import { heading, lines, paragraph, table, type Block, type Cell } from './blocks';

export interface Reading {
  identity: string;
  records: RecordLog;
  textsOf(writings: readonly Writing[]): Promise<Texts>;
  /** Bound to the values that the report may have. */
  ask<Name extends QuestionName>(question: Name, args: ArgsOf<Name>): Promise<AnswerOf<Name>>;
}

const LARGEST_CLASSES = 10;
const MOST_LEAKS = 20;
const UNCHECKED = '[Left out: checking it for the heap’s values takes the dump file.]';

/** In the report's order. One that writes nothing is left out. */
export const SECTIONS: { name: string; write(reading: Reading): Promise<Block[]> }[] = [
  { name: 'Out of memory', write: outOfMemory },
  { name: 'Overview', write: overview },
  { name: 'Suspects', write: suspects },
  { name: 'Leaks', write: leaks },
  { name: 'Largest classes', write: largestClasses },
  { name: 'Verdicts', write: verdicts },
  { name: 'Notes', write: notes },
];

const bytes = (amount: number, whole?: number): Cell => ({
  amount: formatBytes(amount),
  share: whole && amount / whole,
});
const count = (amount: number): Cell => ({ amount: formatCount(amount) });
const named = (obj: Obj) => `${nameOf(obj)} ${obj.address}`;

function chainLines(steps: (ChainStep & { verdict?: Verdict })[]): Block {
  return lines(
    steps.flatMap((step, at) => [
      (at === 0 ? step.reference : `  ↓ ${step.reference}`) +
        (step.referenceStrength ? ` (${step.referenceStrength})` : '') +
        (step.frame ? ` at ${step.frame}` : ''),
      `${named(step)}, retains ${formatBytes(step.retainedBytes)}` +
        (step.verdict && step.verdict !== 'UNKNOWN' ? `: ${step.verdict}` : ''),
    ]),
  );
}

async function outOfMemory({ ask }: Reading): Promise<Block[]> {
  const thrown = await ask('outOfMemory', {});
  if (!thrown) return [];
  return [
    paragraph(thrown.summary, 'lead'),
    ...(thrown.frames ? [lines(thrown.frames.map((frame) => `at ${frame}`))] : []),
  ];
}

async function overview({ ask }: Reading): Promise<Block[]> {
  const { reachable, unreachable, warnings, runtime, takenAt, accounting, ...counts } = await ask(
    'overview',
    {},
  );
  const offHeap = await ask('offHeap', {}).catch(() => undefined);
  const facts = {
    Taken: takenAt,
    Runtime: runtime.description,
    'In use': `${formatBytes(reachable.bytes)} in ${formatCount(reachable.objects)} objects`,
    Garbage: `${formatBytes(unreachable.bytes)} in ${formatCount(unreachable.objects)} objects`,
    Classes: `${formatCount(counts.classes)}, from ${formatCount(counts.classLoaders)} loaders`,
    Threads: formatCount(counts.threads),
    Sizes: accounting === 'mat' ? 'As in Eclipse MAT' : 'As in the JVM',
  };
  return [
    ...warnings.map((warning) => paragraph(warning, 'warning')),
    table(['Fact', 'This dump'], Object.entries(facts)),
    ...(offHeap?.bytes ? [paragraph(offHeap.summary)] : []),
  ];
}

async function suspects({ ask }: Reading): Promise<Block[]> {
  const { note, suspects, bytesInUse } = await ask('leakSuspects', {});
  const blocks = note ? [paragraph(note, 'lead')] : [];
  for (const { headline, detail, chain = [], biggestMembers, thread, classLoader, isUsual } of suspects) {
    if (isUsual) continue;
    blocks.push(heading(3, textOf(headline)), paragraph(textOf(detail)), chainLines(chain));
    if (biggestMembers)
      blocks.push(
        table(
          ['Biggest members', 'Retained'],
          biggestMembers.map((obj) => [named(obj), bytes(obj.retainedBytes, bytesInUse)]),
        ),
      );
    if (thread) {
      const locals = thread.frames.flatMap(({ text, locals }) =>
        locals.map((obj) => [text, named(obj), bytes(obj.retainedBytes)]),
      );
      blocks.push(table(['Frame', 'Local variable', 'Retained'], locals));
    }
    blocks.push(paragraph(`Class loader: ${named(classLoader)}`, 'muted'));
  }
  return blocks;
}

async function leaks(reading: Reading): Promise<Block[]> {
  const verdicts = await recordedVerdicts(reading);
  const found = await reading.ask('leaks', { verdicts });
  const held = found.leaks.filter(({ isOnTheWayOut }) => !isOnTheWayOut);
  const blocks = [paragraph(found.summary), ...(found.notRun ? [paragraph(found.notRun, 'warning')] : [])];
  for (const leak of held.slice(0, MOST_LEAKS)) {
    const { steps } = await reading.ask('judgedChain', { object: leak.objects[0].address, verdicts });
    const size = `${plural(leak.objectCount, 'object')}, retaining ${formatBytes(leak.retainedBytes)}.`;
    blocks.push(
      heading(3, leak.name),
      paragraph(`${size} Why it should be gone: ${leak.why}`),
      ...(leak.faultyReference ? [paragraph(`Faulty reference: ${leak.faultyReference}`, 'lead')] : []),
      ...(leak.cause ? [paragraph(leak.cause)] : []),
      chainLines(steps),
      paragraph(`Fingerprint: ${leak.fingerprint}`, 'muted'),
    );
  }
  return held.length > MOST_LEAKS ? [...blocks, paragraph(`And ${held.length - MOST_LEAKS} more.`)] : blocks;
}

async function largestClasses({ ask }: Reading): Promise<Block[]> {
  const { rows, shallowBytes: whole } = await ask('histogram', { sortBy: 'shallow', limit: LARGEST_CLASSES });
  const cells = rows.map((row) => [
    row.className,
    count(row.objects),
    bytes(row.shallowBytes, whole),
    bytes(row.retainedBytes),
  ]);
  return [table(['Class', 'Objects', 'Shallow', 'Retained'], cells)];
}

async function recordedVerdicts({ records, identity, textsOf }: Reading) {
  const recorded = new Verdicts(records, identity);
  await recorded.loaded;
  const all = recorded.all.peek();
  const texts = await textsOf(all);
  return all.map((record) => ({
    address: record.address,
    verdict: record.verdict,
    agent: record.agent,
    reason: texts.textOf(record) ?? UNCHECKED,
  }));
}

async function verdicts(reading: Reading): Promise<Block[]> {
  const all = await recordedVerdicts(reading);
  if (all.length === 0) return [];
  const objects = await reading.ask('objects', { addresses: all.map(({ address }) => address) });
  const rows = all.map(({ address, verdict, reason, agent }, at) => [
    objects[at] ? named(objects[at]) : address,
    verdict,
    reason + (agent ? ` (${agent})` : ''),
  ]);
  return [table(['Object', 'Verdict', 'Reason'], rows)];
}

async function notes({ records, identity, textsOf }: Reading): Promise<Block[]> {
  const recorded = new Notes(records, identity);
  await recorded.loaded;
  // An agent can make up a place, such as `objects:` and any text.
  const all = recorded.all.peek().map(({ place, parts }) => ({
    title: { ...parts[0], text: formatPlace(place) },
    parts,
  }));
  const texts = await textsOf(all.flatMap(({ title, parts }) => [title, ...parts]));
  return all.flatMap(({ title, parts }) => [
    heading(3, `On ${texts.textOf(title) ?? title.text.split(':')[0]}`),
    lines([joinParts(parts.map((part) => texts.textOf(part) ?? UNCHECKED)).trimEnd()]),
  ]);
}
