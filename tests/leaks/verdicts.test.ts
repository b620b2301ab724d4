import { expect, test } from 'vitest';
import { exportInvestigation, importInvestigation } from '../../src/investigation/investigation-file';
import { Verdicts } from '../../src/investigation/verdicts';
import { HprofBuilder } from '../support/hprof-builder';
import { memoryLog } from '../support/memory-record-store';
import { androidApp, SCENARIOS } from './android-app';
import { investigate } from './investigate';

/** A JNI global root, then `length` nodes in a row. */
function row(length: number) {
  const dump = new HprofBuilder();
  const nodes = Array.from({ length }, () => dump.instance('app.Node', { next: null }));
  nodes.forEach((node, at) => node.set({ next: nodes[at + 1] ?? null }));
  dump.root(nodes[0]);
  return { dump, nodes };
}

test.each(Object.keys(SCENARIOS))('%s is solved by one verdict, and not before', async (name) => {
  const { dump, stuck, owner, key } = SCENARIOS[name]();
  const agent = await investigate(dump);
  expect(await agent.leaks()).toMatchObject([{ section: 'APPLICATION', objects: [{ address: stuck.hex }] }]);
  expect((await agent.chain(stuck)).faultyReference).toBeUndefined();
  expect(await agent.notConcluded(stuck)).toContain(owner.hex);

  const { faultyReference, steps } = await agent.judge(owner, 'EXPECTED', { chainTo: stuck.hex });
  expect([faultyReference, steps.find((step) => step.faulty).reference]).toEqual([key, key]);
  const { link, ...finding } = await agent.conclude(stuck);
  expect(finding).toMatchObject({ faultyReference: key, applicationField: `com.example.${key}` });
  expect(link).toMatch(new RegExp(`/object/${stuck.hex}$`));
  const { notes } = await agent.call('read_notes', { place: stuck.hex });
  expect(notes[0].text).toMatch(/^## Root cause\n.*Nothing clears it\./s);
  expect(notes[0].text).toContain(`\`${key}\``);
  expect((await agent.call('agent_log')).sessions[0].conclusions).toEqual([
    { faultyReference: key, rootCause: 'Nothing clears it.' },
  ]);
});

test.each([100, 3000])('the way down a list of %i is folded into one step', async (length) => {
  const { dump, nodes } = row(length);
  const agent = await investigate(dump);
  const { paths } = await agent.call('ways_held', { object: nodes.at(-1).hex, from: nodes[10].hex });
  expect(paths.map(({ steps }) => steps.map(({ repeats = 1 }) => repeats))).toEqual([[1, length - 11]]);
});

test('a conclusion about one entry says how many more the collection has', async () => {
  const dump = new HprofBuilder();
  const connections = [0, 1, 2].map(() =>
    dump.instance('app.Connection', { buffer: dump.primitives('byte', 10_000) }),
  );
  const listeners = dump.arrayList(connections);
  dump.class('app.Bus', { statics: { listeners } });
  const agent = await investigate(dump);
  await agent.judge(connections[1], 'STUCK');
  await agent.judge(listeners, 'EXPECTED');
  expect(await agent.conclude(connections[1])).toMatchObject({ holderEntries: 3 });
  const { notes } = await agent.call('read_notes', { place: connections[1].hex });
  expect(notes[0].text).toMatch(/one of 3 entries.*retains 30.\d kB/);
});

test('conclude says which way it fails, and verdicts split a folded run', async () => {
  const { dump, nodes } = row(3000);
  const agent = await investigate(dump);
  const last = nodes.at(-1);
  expect(await agent.notConcluded(last)).toContain('Nothing on this chain is STUCK');
  await agent.judge(nodes[1502], 'STUCK');
  expect(await agent.notConcluded(last)).toContain('Nothing above');
  await agent.judge(nodes[1500], 'EXPECTED');
  expect(await agent.notConcluded(last)).toMatch(
    new RegExp(`UNKNOWN objects lie between.*: Node ${nodes[1501].hex}\\.$`),
  );
  await agent.judge(nodes[1501], 'STUCK');
  const { faultyReference, steps } = await agent.chain(last);
  expect(faultyReference).toBe('Node.next');
  expect(steps.map(({ verdict, repeats = 1 }) => `${verdict} ${repeats}`)).toEqual([
    'EXPECTED 1',
    'EXPECTED 1500',
    'STUCK 1',
    'STUCK 1',
    'STUCK 1497',
  ]);
  expect([steps[0].verdictReason, steps[4].verdictReason]).toEqual(['Node↓ is EXPECTED', 'Node↑ is STUCK']);
  await agent.call('clear_verdict', { object: nodes[1501].hex });
  expect((await agent.chain(last)).faultyReference).toBeUndefined();
  expect(await agent.refusal('clear_verdict', { object: nodes[1501].hex })).toContain(
    'No verdict is recorded',
  );
});

test('a contradiction is refused from either side, and overruling keeps the old reason', async () => {
  const { dump, nodes } = row(3);
  const agent = await investigate(dump);
  await agent.judge(nodes[0], 'STUCK', { reason: 'its owner closed' });
  const below = { object: nodes[2].hex, verdict: 'EXPECTED' };
  expect(await agent.refusal('set_verdict', below)).toMatch(
    new RegExp(
      `Node ${nodes[0].hex} is above.*STUCK because "its owner closed".*become EXPECTED.*solveConflicts`,
      's',
    ),
  );
  expect((await agent.describe(nodes[2])).verdict).toBe('UNKNOWN');
  expect((await agent.call('set_verdict', { ...below, solveConflicts: true })).flipped).toEqual([
    nodes[0].hex,
  ]);
  expect(await agent.describe(nodes[0])).toMatchObject({
    verdict: 'EXPECTED',
    verdictReason: expect.stringContaining('its owner closed'),
  });
  expect(await agent.refusal('set_verdict', { object: nodes[1].hex, verdict: 'STUCK' })).toContain(
    `Node ${nodes[2].hex} is below`,
  );
});

test('objects that hold each other never contradict, and an object replaces its own verdict', async () => {
  const { dump, nodes } = row(3);
  nodes[2].set({ next: nodes[1] });
  const agent = await investigate(dump);
  await agent.judge(nodes[1], 'EXPECTED');
  await agent.judge(nodes[1], 'STUCK');
  await agent.judge(nodes[2], 'EXPECTED');
  const { steps } = await agent.chain(nodes[2]);
  expect(steps[1]).toMatchObject({
    verdict: 'EXPECTED',
    verdictReason: 'Node↓ is EXPECTED. Conflicts with a test',
  });
});

test("the way round through an object's class does not hide a contradiction", async () => {
  const dump = new HprofBuilder();
  const loader = dump.root(dump.loader());
  const inner = dump.instance(dump.class('app.Inner', { loader }));
  const outer = dump.instance('app.Outer', { inner });
  dump.class('app.Inner', { loader, statics: { outer } });
  const agent = await investigate(dump);
  await agent.judge(outer, 'STUCK');
  expect(await agent.refusal('set_verdict', { object: inner.hex, verdict: 'EXPECTED' })).toContain(
    'is above',
  );
});

test('a verdict needs a reason and an object, and agents cannot record UNKNOWN', async () => {
  const { dump, nodes } = row(1);
  const { refusal, describe } = await investigate(dump);
  const args = { object: nodes[0].hex, verdict: 'STUCK' };
  expect(await refusal('set_verdict', { ...args, reason: ' ' })).toContain('Give a reason');
  expect(await refusal('set_verdict', { ...args, verdict: 'UNKNOWN' })).toContain('verdict');
  expect(await refusal('set_verdict', { ...args, object: '0x8' })).toContain('no object at 0x8');
  expect(await refusal('set_verdict', { ...args, chainTo: '0x8' })).toContain('Nothing was recorded');
  expect((await describe(nodes[0])).verdict).toBe('UNKNOWN');
});

test('verdicts travel in an investigation file, and outlive a removal that had not seen them', async () => {
  const [here, there] = [memoryLog(), memoryLog()];
  const name = { fileName: 'a.hprof', identity: 'abc' };
  const send = async (from, to) => importInvestigation(to, new Blob([await exportInvestigation(from, name)]));
  const [mine, theirs] = [here, there].map((log) => new Verdicts(log, name.identity));
  await mine.set({ address: '0x10', verdict: 'STUCK', reason: 'closed' });
  await send(here, there);
  expect(theirs.at('0x10')).toMatchObject({ verdict: 'STUCK', reason: 'closed' });
  await theirs.set({ address: '0x10', verdict: 'UNKNOWN', reason: 'it may reopen' });
  await mine.clear('0x10');
  expect(mine.all.value).toEqual([]);
  await send(there, here);
  expect(mine.all.value).toMatchObject([{ verdict: 'UNKNOWN' }]);
});

test('conclude says what else holds the object, and that nothing is freed yet', async () => {
  const { dump, activity, keep } = androidApp();
  const stuck = activity();
  keep({ first: stuck, twin: stuck });
  keep({ all: dump.arrayList([stuck]) }, 'com.example.Other');
  const agent = await investigate(dump);
  expect(await agent.conclude(stuck)).toMatchObject({
    faultyReference: 'Leaky.first',
    freedBytes: 0,
    alsoHeldBy: ['Leaky.twin', 'Other.all → ArrayList[x]'],
  });
});

test('labels and reasons show no heap value to a connection that may see none', async () => {
  const { dump, keep, subclass, watch } = androidApp();
  const fragment = subclass(
    'com.example.Cart',
    dump.class('android.app.Fragment', { fields: { mTag: 'object', mFragmentManager: 'object' } }).name,
    { mTag: 'greengage' },
  );
  keep({ byName: dump.hashMap({ quince: fragment }) });
  watch(fragment);
  const seenBy = async (visibility) => {
    const agent = await investigate(dump, visibility);
    const answers = [
      await agent.leaks({ traces: true }),
      await agent.chain(fragment),
      await agent.describe(fragment),
      await agent.call('heap_overview'),
    ];
    return ['greengage', 'quince', 'onDestroy', 'k-1', '= 6000', 'Pixel 8', ':412'].filter((value) =>
      JSON.stringify(answers).includes(value),
    );
  };
  expect(await seenBy('all')).toHaveLength(7);
  expect(await seenBy('none')).toEqual([]);
});
