import { expect, test } from 'vitest';
import { claimsIn, keepingUnits } from '../../src/chat/proof/claims';
import { Evidence, linesOfClaims, tally } from '../../src/chat/proof/evidence';
import { answersOf } from '../../src/chat/run/reply';
import { formatBytes } from '../../src/heap/wording';
import { seededRandom } from '../support/random';
import { startChat } from './chatting';
import { call } from './model-server';

const evidenceOf = (answer: object, name = 'histogram', args = '{}') =>
  new Evidence([{ id: 'a', name, arguments: args, result: { text: '', ref: 'r1', answer: { ...answer } } }]);
const holds = (evidence: Evidence, text: string) =>
  claimsIn(text).map((claim) => evidence.find(claim, text) !== undefined);

test.each([
  ['It holds 19.3 MB, or 19,300,000 bytes (at 0x7F00).', ['19.3 MB', '19,300,000 bytes', '0x7F00']],
  [
    'a 4-byte field, 12kB, 1.5 GiB, 2,5 MB and 3 megabytes',
    ['4-byte', '12kB', '1.5 GiB', '2,5 MB', '3 megabytes'],
  ],
  ['1,200 sessions, 3 maps, in 2024, Main.java:10042, localhost:11434, JDK 17.0.2, 2 buffers', ['1,200']],
  ['byte[1048576], Session$$Lambda+0x00007f0a4c086000, Outer$12345', []],
  ['Session@0x10, 10-20 MB, 5 MB/10 MB', ['0x10', '20 MB', '5 MB', '10 MB']],
  [keepingUnits('**5** GB and `7` kB'), ['5 GB', '7 kB']],
])('the claims in "%s"', (prose, claims) => {
  expect(claimsIn(prose).map(({ text }) => text)).toEqual(claims);
});

test('a size holds to the digits that it was written with', () => {
  const evidence = evidenceOf({
    rows: [{ className: 'a.B', objects: 5_000_000, retainedBytes: 19_312_345 }],
  });
  expect(holds(evidence, '19.3 MB, 19 MB, 18.4 MiB, 18.4 MB, 19,312,345 bytes, 5,000,000')).not.toContain(
    false,
  );
  expect(
    holds(evidence, '19.4 MB, 20 MB, 19.3 MiB, 19.3 GB, 19,312,346 bytes, 5 MB, 5,000,001'),
  ).not.toContain(true);
});

test('any size, as the window writes it, is borne out, and a tenth more is not', () => {
  const random = seededRandom(9);
  for (let round = 0; round < 500; round++) {
    const bytes = Math.floor(10 ** (2 + 9 * (random.below(1e6) / 1e6)));
    expect(
      holds(evidenceOf({ bytes }), `${formatBytes(bytes)} and ${formatBytes(bytes * 1.1)}`),
      String(bytes),
    ).toEqual([true, false]);
  }
});

test('of two figures that fit, the one that the sentence is about is the source', () => {
  const rows = ['a.Cart', 'a.Session'].map((className, at) => ({
    className,
    shallowBytes: 2e6 + at,
    retainedBytes: 2.1e6 + at,
  }));
  const sentence = 'Session retains 2 MB';
  expect(evidenceOf({ rows }).find(claimsIn(sentence)[0], sentence)).toMatchObject({
    subject: 'a.Session',
    value: 2_100_001,
  });
});

test('two equal sizes are each read with their own line', () => {
  const text = '| Cart | 2 MB |\n| Session | 2 MB |';
  const lineOf = linesOfClaims(text);
  expect([...claimsIn(text), ...claimsIn(text)].map(lineOf)).toEqual(`${text}\n${text}`.split('\n'));
});

test('a suspect’s summary counts, but not the heap text that it quotes', () => {
  const summary = 'The thread “worker 9 GB” holds 1,175 sessions, of about 14.6 kB each.';
  expect(holds(evidenceOf({ suspects: [{ summary }] }, 'leak_suspects'), '14.6 kB, 1,175 and 9 GB')).toEqual([
    true,
    true,
    false,
  ]);
});

test('a query does not prove a figure that it was given', () => {
  const evidence = evidenceOf(
    { columns: ['made', 'found'], rows: [[5_000_000, 7_000_000]] },
    'sql_query',
    '{"sql":"SELECT 5000000 AS made, …"}',
  );
  expect(holds(evidence, '5 MB and 7 MB')).toEqual([false, true]);
});

test('a query proves the address of an object, and not text in a column called address', () => {
  const rows = [
    ['0xdead', { address: '0xbeef', className: 'Cart' }],
    [['0xf00d'], null],
  ];
  const evidence = evidenceOf({ columns: ['address', 'this'], rows }, 'sql_query');
  expect(holds(evidence, '0xdead, 0xbeef and 0xf00d')).toEqual([false, true, false]);
});

test('heap text, notes and refusals prove nothing', async () => {
  const { ask, server, registry } = await startChat('ollama');
  server.script.push(
    call('describe_object', { object: registry.hex }),
    call('describe_object', { object: '0xbeef' }),
    call('take_note', { place: 'overview', text: '0xf00d has 88 GB' }),
    call('read_notes'),
    { text: 'Done.' },
  );
  const evidence = new Evidence(answersOf([await ask('?')]));
  expect(JSON.stringify(server.chats.at(-1))).toMatch(/0xdead for 77 GB[^]*0xbeef[^]*0xf00d/);
  expect(tally(`${registry.hex}, 0xdead, 77 GB, 0xbeef, 0xf00d, 88 GB`, evidence)).toEqual({
    proved: 1,
    unproved: 5,
  });
});
