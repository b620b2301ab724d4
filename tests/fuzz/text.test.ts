import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { answer } from '../../src/analyses/questions';
import { CHAT_KINDS } from '../../src/chat/conversations';
import { Heap } from '../../src/heap/heap';
import { parseMapping } from '../../src/heap/mapping';
import { isRefusal } from '../../src/heap/refusal';
import { stackOf } from '../../src/heap/threads';
import { exportInvestigation, importInvestigation } from '../../src/investigation/investigation-file';
import { formatLink, parseLink } from '../../src/investigation/link';
import { formatPlace, parsePlace, PLACE_FORMS } from '../../src/investigation/place';
import { readEveryKind } from '../investigation/every-kind';
import { HprofBuilder } from '../support/hprof-builder';
import { memoryLog } from '../support/memory-record-store';
import { openHeap } from '../support/open-dump';
import { fuzz, type Random, refusedIf } from './fuzz';
import { mangleText } from './mangle-text';

const MAPPING = `# compiler: R8
shop.Registry -> a.a:
# {"id":"sourceFile","fileName":"Registry.kt"}
    shop.Größe[] sizes -> a
    1:3:void shop.Util.check(int):40:42 -> b
    1:3:void add(shop.Größe):17 -> b
    void clear() -> c
shop.Größe -> a.b:
    java.lang.String password -> a
    int count -> b
`;
const obfuscated = new HprofBuilder();
const size = obfuscated.instance('a.b', { a: 'hunter2', b: 3 });
obfuscated.class('a.a', { statics: { a: obfuscated.array([size], 'a.b') } });
obfuscated.thread('main', ['a.a.b(SourceFile:2)', 'a.a.c(Native Method)']);
const { index, file } = await openHeap(obfuscated);

fuzz('the mapping reader', { runs: 1000, endings: ['refused', 'applied', 'reported'] }, (random) => {
  const text = mangleText(MAPPING, random, [
    ' -> ',
    ':\n',
    '\n    ',
    '1:2:',
    '[]',
    'java.lang.String',
    'a.b',
  ]);
  async function apply() {
    const heap = new Heap(index, file, parseMapping(text));
    for (const question of ['histogram', 'describeObject', 'chain'] as const)
      await answer(heap, question, { object: size.hex });
    expect(
      stackOf(heap, index.threads[0])
        .frames.map(({ text }) => text)
        .join(),
    ).not.toMatch(/undefined|NaN/);
    return heap.warnings.length > 0 ? 'reported' : 'applied';
  }
  return apply().catch(refusedIf(isRefusal));
});

const LINKS = [
  'https://example.com/app/#/l%C3%A4ck.hprof~3fa9c1/object/0x12d368b8',
  '#/heap.hprof/map/0x10?view=rings&group=a%3Ab&heap=app',
  '#/a%20b.hprof/objects/java.util.HashMap$Node%5B%5D?text=50%25&among=garbage',
  '#/heap.hprof/histogram?filter=Map.*&groupBy=package',
];
const PLACE_WORDS = [
  ...PLACE_FORMS.map((form) => form.replace(/\[.*/, '')),
  '0x',
  '~abcd',
  '%25',
  '%3F',
  '#/',
];

fuzz('links', { runs: 2000, endings: ['refused', 'followed'] }, (random) => {
  const link = parseLink(mangleText(random.pick(LINKS), random, PLACE_WORDS).toWellFormed());
  if (!link) return 'refused';
  // What the window writes back to the address bar, and into a note's record, must lead to the same place.
  const written = formatLink(link);
  expect(formatLink(parseLink(new URL(written, 'https://example.com/').href)!)).toBe(written);
  expect(parsePlace(formatPlace(link.place))).toEqual(link.place);
  parsePlace(mangleText(formatPlace(link.place), random, PLACE_WORDS));
  return 'followed';
});

const FROZEN = readFileSync(new URL('../investigation/every-kind.holdfast.txt', import.meta.url), 'utf8');
const VALUES = [
  null,
  undefined,
  true,
  -1,
  1e300,
  '',
  'x',
  '0x10',
  '__proto__',
  [],
  [null],
  {},
  { length: 2 ** 32 },
];

/** Still JSON, with a value of another type somewhere inside. */
function retyped({ pick, chance }: Random) {
  const whole = JSON.parse(FROZEN);
  do {
    let [holder, key] = [whole.records, pick(Object.keys(whole.records))];
    for (
      let inner;
      Object.keys(Object((inner = holder[key]))).length > 0 && typeof inner === 'object' && chance(0.9);
    )
      [holder, key] = [inner, pick(Object.keys(inner))];
    holder[key] = structuredClone(pick(VALUES));
  } while (chance(0.4));
  return JSON.stringify(whole);
}

fuzz('investigation import', { runs: 500, endings: ['refused', 'imported'] }, async (random) => {
  const text = random.chance(0.6)
    ? retyped(random)
    : mangleText(FROZEN, random, ['","', '":"', '},\n{', '\\u0000']);
  const log = memoryLog();
  const result = await importInvestigation(log, new Blob([text]), CHAT_KINDS).catch(
    refusedIf(({ message }) => message.startsWith('Nothing was imported')),
  );
  if (typeof result === 'string') {
    expect(log.revision.value).toBe(0);
    return result;
  }
  expect(JSON.stringify(await readEveryKind(log, result.dump.identity))).not.toMatch(/\[object|undefined/);
  const exported = new Blob([await exportInvestigation(log, result.dump)]);
  expect(await importInvestigation(memoryLog(), exported)).toMatchObject({ added: result.added });
  return 'imported';
});
