import { expect, test } from 'vitest';
import { Notes } from '../../src/investigation/notes';
import { Verdicts } from '../../src/investigation/verdicts';
import { FileNeeded } from '../../src/heap/refusal';
import { writeReport } from '../../src/tools/report/report';
import { HprofBuilder } from '../support/hprof-builder';
import { startTools } from '../support/tools';

/** Has no telltale shape, so only the field that holds it gives it away. */
const PASSWORD = 'plum-Orchard-quince';
const CUSTOMER = 'Ada Lovelace';
const WORDS = `Session.cart holds ${CUSTOMER} of "acme" because onLogin keeps ${PASSWORD} there`;

async function investigation() {
  const built = new HprofBuilder();
  const cart = built.instance('app.Cart');
  const session = built.instance('app.Session', { cart, password: PASSWORD, user: CUSTOMER, tenant: 'acme' });
  const byChance = built.arrayList(
    ['because', 'onLogin', 'Session', ' keeps '].map((text) => built.string(text)),
  );
  built.class('app.Main', { statics: { session, byChance } });
  const tools = startTools();
  const dump = await tools.open('shop.hprof', built);
  const [identity, { records }] = [dump.identity.value, tools];
  const source = { fileName: dump.fileName, identity, ask: dump.ask.bind(dump), records };
  const [notes, verdicts] = [new Notes(records, identity), new Verdicts(records, identity)];
  return { ...tools, source, notes, verdicts, session: session.hex, cart: cart.hex };
}

test("a password in a person's reason reaches no masked agent, in any answer, refusal or log", async () => {
  const { agent, verdicts, session, cart } = await investigation();
  await verdicts.set({ address: session, verdict: 'STUCK', reason: WORDS });
  const { result, connection } = agent();
  for (const [tool, args] of [
    ['describe_object', { object: session }],
    ['chain_from_gc_root', { object: cart }],
    ['ways_held', { object: cart }],
    ['list_leaks', { traces: true }],
    ['set_verdict', { object: cart, verdict: 'EXPECTED' }],
    ['agent_log', { session: connection.session }],
    // The flipped verdict is the agent's, and repeats the person's reason.
    ['set_verdict', { object: cart, verdict: 'EXPECTED', solveConflicts: true, chainTo: cart }],
    ['describe_object', { object: session }],
  ] as const) {
    const answer = JSON.stringify(await result(tool, args));
    expect(answer, tool).not.toContain('Orchard');
    expect(answer, tool).toContain('keeps [masked] there');
  }
  expect(
    JSON.stringify(await agent({ visibility: 'all' }).call('describe_object', { object: session })),
  ).toContain(PASSWORD);
});

test('a reason from an agent that saw everything stays withheld after a person touches it up', async () => {
  const { agent, verdicts, session } = await investigation();
  await agent({ visibility: 'all' }).call('set_verdict', {
    object: session,
    verdict: 'STUCK',
    reason: 'Orchard',
  });
  await verdicts.set({ address: session, verdict: 'STUCK', reason: 'It has Orchard in it.' });
  expect((await agent().call('describe_object', { object: session })).verdictReason).toMatch(/^\[withheld/);
});

test('an agent cannot test a guess by writing it down', async () => {
  const { agent, session } = await investigation();
  const { call } = agent();
  await call('take_note', { place: 'overview', text: PASSWORD });
  await call('set_verdict', { object: session, verdict: 'STUCK', reason: PASSWORD });
  expect((await call('read_notes')).notes[0].text).toBe(PASSWORD);
  expect((await call('describe_object', { object: session })).verdictReason).toBe(PASSWORD);
});

test('a report has every note and reason, without the values that it says it leaves out', async () => {
  const { agent, source, notes, verdicts, session } = await investigation();
  await notes.write({ kind: 'overview' }, WORDS, []).saved;
  await verdicts.set({ address: session, verdict: 'STUCK', reason: WORDS });
  await agent({ visibility: 'all' }).call('take_note', { place: `objects:${PASSWORD}`, text: WORDS });
  const report = async (values?, ask = source.ask) =>
    (await writeReport({ ...source, ask }, { format: 'markdown', values })).replaceAll('\\', '');
  const copies = (text, words) => text.split(words).length - 1;

  const plain = await report();
  expect(plain).not.toMatch(/Orchard|Lovelace|acme/);
  // The two notes, the verdict, and why the leak should be gone.
  expect(
    copies(plain, 'Session.cart holds [hidden] of "[hidden]" because onLogin keeps [masked] there'),
  ).toBe(4);
  expect(copies(await report('masked'), WORDS.replace(PASSWORD, '[masked]'))).toBe(4);
  expect(await report('masked')).not.toContain('Orchard');
  expect(copies(await report('all'), WORDS)).toBe(4);

  const withoutFile = await report(undefined, (question, ...rest) =>
    question === 'maskQuotes' ? Promise.reject(new FileNeeded()) : source.ask(question, ...rest),
  );
  expect(withoutFile).not.toMatch(/Orchard|Lovelace|acme/);
  expect(copies(withoutFile, 'takes the dump file')).toBe(4);
});
