import { expect, test } from 'vitest';
import { METHOD } from '../../src/tools/method';
import { defineTool } from '../../src/tools/registry/tool';
import { HprofBuilder } from '../support/hprof-builder';
import { startTools } from '../support/tools';

function shop(sessions = 3) {
  const dump = new HprofBuilder();
  const all = Array.from({ length: sessions }, (_, n) => dump.instance('app.Session', { user: `user ${n}` }));
  dump.class('app.Shop', { statics: { sessions: dump.arrayList(all) } });
  return { dump, all };
}

/** A tool that runs until it is released or stopped. */
function slowTool() {
  const runs = [];
  const tool = defineTool({
    name: 'slow',
    description: 'Waits.',
    input: {},
    run: (_, { signal }) =>
      new Promise((release) => runs.push({ signal, release: () => release({ done: true }) })),
    sentence: () => ['Waited'],
  });
  return { tool, runs, started: (count) => expect.poll(() => runs, { interval: 5 }).toHaveLength(count) };
}

test('a refusal names the fault and what the tool takes, and is logged', async () => {
  const { agent, open, logged } = startTools();
  const { identity } = await open('shop.hprof', shop().dump);
  const { refusal, call } = agent();
  expect(await refusal('histogram', { reason: undefined })).toMatch(/Give a reason/);
  expect(await refusal('histogram', { reason: '  ' })).toMatch(/Give a reason/);
  expect(await refusal('find_objects', { query: 'x' })).toMatch(/no argument "query".*takes: className/);
  expect(await refusal('histogram', { limit: '5' })).toMatch(/limit cannot be "5".*number/);
  expect(await refusal('histogram', { limit: 5001 })).toMatch(/limit.*5000/);
  expect(await refusal('list_references', { object: 12 })).toMatch(/object cannot be 12.*direction/);
  expect(await refusal('describe_object', { object: '0x123' })).toMatch(/0x123/);
  expect(await refusal('histogrm')).toMatch(/no tool "histogrm".*histogram/);
  expect(await call('histogram', { filter: null })).toHaveProperty('rows');
  const calls = await logged(identity.value);
  expect(calls.map(({ outcome }) => outcome)).toEqual([...Array(8).fill('refused'), 'answered']);
});

test('a call reads as a sentence about its object', async () => {
  const { agent, open, logged } = startTools();
  const { dump, all } = shop();
  await open('shop.hprof', dump);
  await agent().call('describe_object', { object: all[0].hex.toUpperCase(), reason: 'Whose is it?' });
  expect(await logged()).toMatchObject([
    { verb: 'Looked at', thing: `Session ${all[0].hex}`, place: all[0].hex, reason: 'Whose is it?' },
  ]);
});

test('heapDump is optional for one dump, and must tell namesakes apart', async () => {
  const { agent, open } = startTools();
  const { call, refusal } = agent();
  expect(await refusal('heap_overview')).toMatch(/No heap dump is open/);
  await open('bad.hprof', new TextEncoder().encode('this is not a heap dump at all')).catch(() => undefined);
  expect(await refusal('heap_overview')).toMatch(/HPROF|heap dump/);
  await open('a.hprof', shop(3).dump);
  expect(await call('find_objects', { className: 'app.Session' })).toMatchObject({ total: 3 });
  await open('a.hprof', shop(5).dump);

  const { dumps, method } = await call('open_heap_dumps');
  expect(method).toBe(METHOD);
  const [, first, second] = dumps.map(({ heapDump }) => heapDump);
  expect(dumps[0]).toMatchObject({ state: 'failed', problem: expect.any(String) });
  expect(await refusal('heap_overview')).toContain(`${first}, ${second}`);
  expect(await refusal('heap_overview', { heapDump: 'a.hprof' })).toContain(`${first}, ${second}`);
  expect(await refusal('heap_overview', { heapDump: 'b.hprof' })).toMatch(/No open dump is named "b.hprof"/);
  expect(await call('find_objects', { className: 'app.Session', heapDump: second })).toMatchObject({
    total: 5,
  });
  await call('close_heap_dump', { heapDump: second });
  expect(await call('find_objects', { className: 'app.Session' })).toMatchObject({ total: 3 });
});

test('open_heap_dump applies other options, and a mapping', async () => {
  const { agent, open } = startTools();
  await open('a.hprof', shop().dump);
  const { call } = agent();
  const mapping = 'com.example.Visit -> app.Session:\n';
  await call('open_heap_dump', { path: 'a.hprof', accounting: 'mat', mapping });
  expect(await call('heap_overview')).toMatchObject({ accounting: 'mat' });
  expect(await call('find_objects', { className: 'com.example.Visit' })).toMatchObject({ total: 3 });
});

test('a confined connection learns nothing of other dumps', async () => {
  const { agent, open } = startTools();
  await open('private.hprof', shop(2).dump);
  const posted = await open('posted.hprof', shop(4).dump);
  await agent().refusal('histogram', { heapDump: 'posted.hprof', baseline: 'private.hprof' });
  const { call, refusal } = agent({ via: 'frame', scope: (dump) => dump === posted });
  expect(await call('find_objects', { className: 'app.Session' })).toMatchObject({ total: 4 });
  expect(await call('open_heap_dumps')).toMatchObject({ dumps: [{ heapDump: 'posted.hprof' }], recent: [] });
  expect(await call('agent_log')).toMatchObject({ total: 1 });
  const [real, imaginary] = await Promise.all(
    ['private', 'nothing'].map((name) => refusal('open_heap_dump', { path: `${name}.hprof` })),
  );
  expect(real.replace('private', 'nothing')).toBe(imaginary);
  await refusal('close_heap_dump', { heapDump: 'private.hprof' });
});

test('calls take turns; one cancelled while it waits never runs, and others are not held up', async () => {
  const { tool, runs, started } = slowTool();
  const { agent, open, logged } = startTools([tool]);
  await open('a.hprof', shop().dump);
  const { result, call } = agent();
  const waiting = new AbortController();
  const results = [result('slow'), result('slow', {}, waiting.signal), result('slow')];
  await started(1);
  await call('open_heap_dumps');
  await agent().call('heap_overview');
  waiting.abort();
  expect(await results[1]).toMatchObject({ isError: true });
  runs[0].release();
  await started(2);
  runs[1].release();
  expect((await Promise.all(results)).map(({ isError }) => isError)).toEqual([undefined, true, undefined]);
  expect(runs).toHaveLength(2);
  expect((await logged()).filter(({ outcome }) => outcome === 'cancelled')).toHaveLength(1);
});

test('a timeout stops the work, and the dump stays usable', async () => {
  const { tool, runs } = slowTool();
  const { agent, open } = startTools([tool]);
  await open('a.hprof', shop().dump);
  const { refusal, call } = agent();
  expect(await refusal('slow', { timeoutSeconds: 0.02 })).toMatch(/timed out after 0.02 s/);
  expect(runs[0].signal.aborted).toBe(true);
  await call('heap_overview');
});

test('an answer is held back if the person lowers the visibility while it is made', async () => {
  const { tool, runs, started } = slowTool();
  const { agent, open, connections } = startTools([tool]);
  await open('a.hprof', shop().dump);
  const { refusal, connection } = agent();
  const refused = refusal('slow');
  await started(1);
  connections.setVisibility(connection, 'none');
  runs[0].release();
  expect(await refused).toMatch(/reduced what this connection may see/);
});

test('connecting again undoes neither "none" nor a disconnection, and does not keep "all"', async () => {
  const { tool, started } = slowTool();
  const { agent, open, connections } = startTools([tool]);
  await open('a.hprof', shop().dump);
  connections.setVisibility(agent().connection, 'all');
  expect(agent().connection.visibility.value).toBe('masked');
  connections.setVisibility(agent().connection, 'none');
  const { connection, refusal } = agent();
  expect(connection.visibility.value).toBe('none');

  const running = refusal('slow');
  await started(1);
  connections.disconnect(connection.peer.via);
  expect(await running).toMatch(/disconnected/);
  expect(await agent().refusal('heap_overview')).toMatch(/disconnected/);
  expect(connections.open.value).toEqual([]);
  connections.letBack(connection.peer.via);
  await agent().call('heap_overview');
});

test('an unexpected error is a refusal, whose text a connection at "none" does not get', async () => {
  const run = () => BigInt('from the heap');
  const broken = defineTool({
    name: 'broken',
    description: 'Fails.',
    input: {},
    run,
    sentence: () => ['Failed'],
  });
  const { agent, open } = startTools([broken]);
  await open('a.hprof', shop().dump);
  expect(await agent().refusal('broken')).toContain('from the heap');
  expect(await agent({ visibility: 'none' }).refusal('broken')).not.toContain('from the heap');
});

test('notes add up, are replaced on request, and page when they are long', async () => {
  const { agent, open } = startTools();
  const { dump, all } = shop();
  await open('a.hprof', dump);
  const { call, refusal, result } = agent();
  const place = all[0].hex;
  await call('take_note', { place, text: 'One.' });
  await call('take_note', { place, text: 'Two.' });
  expect((await call('read_notes')).notes).toEqual([{ place, text: 'One.\n\nTwo.' }]);
  expect(await refusal('take_note', { place: '0x123', text: 'Lost.' })).toMatch(/no object at 0x123/);
  expect(await refusal('take_note', { place: 'attic', text: 'Lost.' })).toMatch(/attic.*overview/);

  const long = 'A "long" line.\n'.repeat(3000);
  await call('take_note', { place, text: long, replace: true });
  let read = '';
  for (let offset = 0; offset !== undefined;) {
    const answer = await result('read_notes', { place, offset });
    expect(answer.content[0].text.length).toBeLessThan(20_000);
    read += answer.structuredContent.notes.map(({ text }) => text).join('');
    offset = answer.structuredContent.nextOffset;
  }
  expect(read).toBe(long);
});

test('with no window, show returns the link and says so', async () => {
  const { agent, open } = startTools();
  const { identity } = await open('a b.hprof', shop().dump);
  expect(await agent().call('show', { place: 'objects:app.Session' })).toEqual({
    link: `https://example.com/#/a%20b.hprof~${identity.value.slice(0, 6)}/objects/app.Session`,
    shown: false,
    whyNot: expect.stringContaining('no window'),
  });
});

test('agent_log gives a conclusion to those who may see what its author saw', async () => {
  const conclusion = { faultyReference: 'Shop.sessions', rootCause: 'Never cleared.' };
  const definition = { name: 'decide', description: 'Concludes.', input: {}, sentence: () => ['Concluded'] };
  const { agent, open } = startTools([
    defineTool({ ...definition, run: () => ({}), conclusion: () => conclusion }),
  ]);
  await open('a.hprof', shop().dump);
  await agent().call('decide');
  const conclusionsAt = async (visibility) =>
    (await agent({ visibility }).call('agent_log')).sessions.at(-1).conclusions;
  expect(await conclusionsAt('masked')).toEqual([conclusion]);
  expect(await conclusionsAt('none')).toEqual([{ withheld: expect.any(String) }]);
});
