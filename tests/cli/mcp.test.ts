import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TOOLS } from '../../src/tools/catalogue';
import { METHOD } from '../../src/tools/method';
import { newHome, PROTOCOL_VERSIONS, solveSample } from '../support/command';
import { SAMPLE } from '../support/files';
import { fieldOf, PASSWORD, shop } from './shop';

const { bytes, cart } = shop();

test.each(PROTOCOL_VERSIONS)(
  'on %s, the official client solves a real leak with no window',
  async (version) => {
    const { mcp, launched } = newHome();
    const agent = await mcp(['--no-ui'], { version });
    expect(agent.client.getNegotiatedProtocolVersion()).toBe(version);
    expect(agent.client.getInstructions()).toBe(METHOD);
    expect((await agent.client.listTools()).tools.map(({ name }) => name)).toEqual(
      TOOLS.map(({ name }) => name),
    );
    const { object, link } = await solveSample(agent, SAMPLE);
    expect(await agent.call('show', { place: object })).toEqual({
      link,
      shown: false,
      whyNot: expect.stringContaining('no window'),
    });
    const { sessions } = await agent.call('agent_log');
    expect(sessions).toMatchObject([{ client: 'holdfast-tests', refused: 1, conclusions: [{}] }]);
    expect(launched()).toEqual([]);
  },
);

test('a dump on the command line is listed as indexing, and a missing one as failed', async () => {
  const { start, folder } = newHome();
  const { child, output, ended } = start(['mcp', '--no-ui', SAMPLE, 'gone.hprof']);
  // Sent before the process is up, so the answer cannot come late however busy the machine is.
  const clientInfo = { name: 'eager', version: '1' };
  const requests = [
    { id: 1, method: 'initialize', params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo } },
    { method: 'notifications/initialized' },
    { id: 2, method: 'tools/call', params: { name: 'open_heap_dumps', arguments: { reason: 'a test' } } },
  ];
  for (const request of requests) child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...request })}\n`);
  await expect.poll(() => output.stdout.split('\n')).toHaveLength(3);
  const { dumps } = JSON.parse(output.stdout.split('\n')[1]).result.structuredContent;
  expect(dumps.toSorted((a, b) => a.state.localeCompare(b.state))).toMatchObject([
    { state: 'failed', problem: `There is no file at ${join(folder, 'gone.hprof')}.` },
    { state: 'indexing', heapDump: 'sample.hprof.gz' },
  ]);
  child.stdin.end();
  expect(await ended).toMatchObject({ code: 0, stderr: '' });
});

test.each([[['--no-ui']], [[]]])(
  'mcp %j leaves nothing behind, and a killed one misleads no call',
  async (flags) => {
    const { start, home, call, write } = newHome();
    const listed = () => readdirSync(join(home, 'servers'));
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      const { child, ended } = start(['mcp', ...flags]);
      // By name, for the file is written under another first.
      await expect.poll(listed).toEqual([String(child.pid)]);
      child.kill(signal);
      expect(await ended).toEqual({ code: signal === 'SIGTERM' ? 0 : null, stdout: '', stderr: '' });
      expect(listed()).toHaveLength(signal === 'SIGTERM' ? 0 : 1);
    }
    await call('heap_overview', { heapDump: write('a.hprof', bytes) });
    expect(listed()).toEqual([]);
  },
);

test('two servers share a dump, and each sees at once what the other records', async () => {
  const { mcp, write } = newHome();
  const path = write('a.hprof', bytes);
  const [one, other] = await Promise.all([mcp(['--no-ui', path]), mcp(['--no-ui', '--values', 'all', path])]);
  expect((await other.call('read_notes')).notes).toEqual([]);
  expect(await one.call('describe_object', { object: cart })).toMatchObject({ verdict: 'UNKNOWN' });
  await one.call('take_note', { place: cart, text: 'from one' });
  expect((await other.call('read_notes')).notes).toMatchObject([{ text: 'from one' }]);
  await other.call('set_verdict', { object: cart, verdict: 'STUCK' });
  const [masked, whole] = await Promise.all(
    [one, other].map(({ call }) => call('describe_object', { object: cart })),
  );
  expect(masked.verdict).toBe('STUCK');
  expect([fieldOf(masked, 'password'), fieldOf(whole, 'password')]).toEqual(['[masked]', PASSWORD]);
});

test('a dump that is taken again under the same path is the one that opens', async () => {
  const { mcp, write } = newHome();
  const agent = await mcp(['--no-ui', write('a.hprof', bytes)]);
  await agent.call('take_note', { place: 'overview', text: 'about the first' });
  write('a.hprof', shop(2).bytes);
  const { heapDump } = await agent.call('open_heap_dump', { path: 'a.hprof' });
  expect((await agent.call('read_notes', { heapDump })).notes).toEqual([]);
});

test('when no browser starts, a call says so and what to do, and a shell is answered without one', async () => {
  const { mcp, call, write } = newHome();
  const agent = await mcp([], { env: { BROWSER: '/no/such/browser' } });
  const refusal = await agent.refusal('open_heap_dumps');
  expect(refusal).toMatch(/browser did not start.*--no-ui/);
  expect(refusal).not.toContain('#pair=');
  expect(await call('heap_overview', { heapDump: write('a.hprof', bytes) })).toHaveProperty('reachable');
});

test("SQL runs in the bundled command, and exports go to the export folder or else the dump's", async () => {
  const { mcp, write, folder, call } = newHome();
  const agent = await mcp(['--no-ui', write('a.hprof', bytes)]);
  const sql = `SELECT toString(this['user']) AS name FROM "a.b"`;
  expect((await agent.call('sql_query', { sql })).rows).toEqual([['ada']]);
  await agent.call('export_query', { sql, file: 'names.csv' });
  expect(readFileSync(join(folder, 'names.csv'), 'utf8')).toMatch(/"name"\r\n"ada"/);
  expect(await agent.refusal('export_query', { sql, file: 'names.csv' })).toContain('exists already');
  await call('export_query', { sql, file: 'names.csv' }, { env: { HOLDFAST_EXPORT_DIR: 'out' } });
  expect(readdirSync(join(folder, 'out'))).toEqual(['names.csv']);
});

test.each(PROTOCOL_VERSIONS)(
  'on %s, a dump opens one window, and the handshake does not wait for it',
  async (version) => {
    const { mcp, write, link, launched } = newHome();
    const { client } = await mcp([write('a.hprof', bytes)], { version });
    expect((await client.listTools()).tools).toHaveLength(TOOLS.length);
    expect((await fetch(await link())).status).toBe(200);
    expect(launched()).toHaveLength(1);
  },
);

test('a call that is cancelled or times out, and a dump that is closed as it opens, leave the server working', async () => {
  const { mcp, write } = newHome();
  const agent = await mcp(['--no-ui', SAMPLE]);
  await agent.call('close_heap_dump');
  await agent.call('open_heap_dump', { path: write('a.hprof', bytes) });
  const sql = 'WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n FROM t) SELECT count(*) FROM t';
  expect(await agent.refusal('sql_query', { sql, timeoutSeconds: 0.5 })).toContain('timed out');
  const stop = new AbortController();
  const endless = agent.result('sql_query', { sql }, { signal: stop.signal });
  await agent.client.ping();
  stop.abort();
  await expect(endless).rejects.toThrow();
  expect((await agent.call('sql_query', { sql: 'SELECT 1' })).rows).toEqual([[1]]);
});
