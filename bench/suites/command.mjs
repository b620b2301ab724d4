// The holdfast command: opening with and without a window against a drop, and a warm call against Node's start-up.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { jvmDump } from '../dumps/jvm-dumps.mjs';
import {
  askFirstQuestions,
  bestOf,
  inSeconds,
  measureOpen,
  pageIn,
  ratio,
  secondsFor,
  table,
  withApp,
} from '../harness.mjs';

const PROGRAM = fileURLToPath(new URL('../../build/cli/holdfast.js', import.meta.url));
const CALL_ROUNDS = 9;

export default async function ({ rounds, seed }) {
  const path = await jvmDump('service', 10, { seed });
  const dropped = await bestOf(rounds, () => measureOpen(path));
  const ways = {
    'A drop in the browser': dropped,
    'mcp --no-ui': await bestOf(rounds, () => withHome((env) => openOverMcp(env, ['--no-ui'], path))),
    'mcp, in a paired window': await bestOf(rounds, () => withHome((env) => openInWindow(env, path))),
  };
  const opens = table('Opening 10M objects, to the first answers');
  for (const [Way, { seconds }] of Object.entries(ways)) {
    opens({ Way, Time: inSeconds(seconds), 'Of a drop': ratio(seconds, dropped.seconds) });
  }
  await withHome((env) => measureCalls(env, path));
}

async function measureCalls(env, path) {
  const node = (...args) => execFileSync(process.execPath, args, { env });
  const time = (...args) =>
    bestOf(CALL_ROUNDS, async () => ({ seconds: await secondsFor(() => node(...args)) }));
  const overview = [PROGRAM, 'call', 'heap_overview', `heapDump=${path}`, 'reason=a benchmark'];
  node(...overview);
  const bare = await time('-e', '0');
  const calls = { 'Node alone': bare, 'From the cache, with nothing running': await time(...overview) };
  const client = await connect(env, ['--no-ui', path]);
  calls['To a running server'] = await time(...overview);
  await client.close();
  const row = table('A warm holdfast call');
  for (const [Call, { seconds }] of Object.entries(calls)) {
    row({ Call, Time: `${Math.round(seconds * 1000)} ms`, 'Of Node alone': ratio(seconds, bare.seconds) });
  }
}

async function withHome(use) {
  const home = mkdtempSync(join(tmpdir(), 'holdfast-bench-home-'));
  try {
    return await use({ HOLDFAST_HOME: home, BROWSER: 'none' });
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

async function connect(env, args) {
  const client = new Client({ name: 'holdfast-bench', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [PROGRAM, 'mcp', ...args], env }),
  );
  return client;
}

async function openOverMcp(env, args, path) {
  const client = await connect(env, args);
  async function call(name, given) {
    const result = await client.callTool({ name, arguments: { reason: 'a benchmark', ...given } });
    if (result.isError) throw new Error(result.content[0].text);
    return result.structuredContent;
  }
  await pageIn(path);
  await call('open_heap_dumps');
  const seconds = await secondsFor(() =>
    call('open_heap_dump', { path }).then(() => askFirstQuestions(call)),
  );
  await client.close();
  return { seconds };
}

function openInWindow(env, path) {
  return withApp(async ({ page }) => {
    const command = spawn(process.execPath, [PROGRAM], { env });
    try {
      const [printed] = await once(command.stdout, 'data');
      await page.goto(/http\S+/.exec(printed)[0]);
      await page.waitForFunction(() => Object.values(localStorage).some((value) => value.includes('"key"')));
      return await openOverMcp(env, [], path);
    } finally {
      command.kill();
      await once(command, 'exit');
    }
  });
}
