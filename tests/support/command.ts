// Runs the built `holdfast` command as people and MCP clients do, with a home and a browser of the test's own.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, vi } from 'vitest';
import manifest from '../../package.json';
import { PROJECT, temporaryFolder } from './files';

export const BUILT_COMMAND = join(PROJECT, manifest.bin.holdfast);
export const PROTOCOL_VERSIONS = ['2025-11-25', '2026-07-28'];

/** Call inside a test. Commands start in `folder`, and their browser only notes the links that it is given. */
export function newHome(program = BUILT_COMMAND) {
  if (!existsSync(program)) throw new Error(`There is no ${program}: run npm run build.`);
  const folder = temporaryFolder();
  const home = join(folder, 'home');
  const [browser, launches] = ['browser.mjs', 'launches'].map((name) => join(temporaryFolder(), name));
  writeFileSync(launches, '');
  writeFileSync(
    browser,
    `(await import('node:fs')).appendFileSync(${JSON.stringify(launches)}, process.argv[2] + '\\n');`,
  );
  const { PATH, ANDROID_ADB_SERVER_PORT } = process.env;
  const baseEnv = { PATH, ANDROID_ADB_SERVER_PORT, HOLDFAST_HOME: home, BROWSER: `node ${browser}` };
  const launched = () => readFileSync(launches, 'utf8').split('\n').filter(Boolean);

  function start(args: string[], { env = {}, cwd = folder } = {}) {
    const child = spawn(process.execPath, [program, ...args], { cwd, env: { ...baseEnv, ...env } });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
    onTestFinished(async () => void (child.kill('SIGKILL'), await ended));
    return { child, output, ended };
  }
  const run = (args: string[], options = {}) => start(args, options).ended;

  /** A tool's answer through `holdfast call`. Anything but a clean exit fails the test. */
  async function call(tool: string, args = {}, options = {}) {
    const words = Object.entries({ reason: 'a test', ...args }).map(([name, value]) => `${name}=${value}`);
    const { code, stdout, stderr } = await run(['call', tool, ...words], options);
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    return JSON.parse(stdout);
  }

  /** The official client on `holdfast mcp`. Anything on its stderr fails the test. */
  async function mcp(args: string[], { env = {}, version = PROTOCOL_VERSIONS[0] } = {}) {
    const transport = new StdioClientTransport({
      command: process.execPath,
      args: [program, 'mcp', ...args],
      cwd: folder,
      env: { ...baseEnv, ...env },
      stderr: 'pipe',
    });
    let stderr = '';
    transport.stderr.on('data', (text) => (stderr += text));
    const options =
      version === PROTOCOL_VERSIONS[0] ? {} : { versionNegotiation: { mode: { pin: version } } };
    const client = new Client({ name: 'holdfast-tests', version: '1' }, options);
    onTestFinished(async () => {
      await client.close();
      expect(stderr).toBe('');
    });
    await client.connect(transport);
    const result = (name: string, given = {}, more?): Promise<any> =>
      client.callTool({ name, arguments: { reason: 'a test', ...given } }, more);
    return {
      client,
      result,
      async call(name: string, given = {}) {
        const { isError, content, structuredContent } = await result(name, given);
        if (isError) throw new Error(`${name} was refused: ${content[0].text}`);
        return structuredContent;
      },
      async refusal(name: string, given = {}): Promise<string> {
        const { isError, content } = await result(name, given);
        if (!isError) throw new Error(`${name} was not refused: ${content[0].text}`);
        return content[0].text;
      },
    };
  }

  return {
    folder,
    home,
    env: baseEnv,
    start,
    run,
    call,
    mcp,
    launched,
    /** Waits for the browser's launch of this number, from 0. */
    link: (number = 0): Promise<string> => vi.waitUntil(() => launched()[number], { timeout: 30_000 }),
    write(name: string, content: Uint8Array | string) {
      writeFileSync(join(folder, name), content);
      return join(folder, name);
    },
  };
}

/** Packs what has been built, installs that in a prefix of its own with no network, and returns the command. */
export function installCopy(): string {
  const [source, prefix] = [temporaryFolder(), temporaryFolder()];
  for (const name of manifest.files) {
    cpSync(join(PROJECT, name), join(source, name), { recursive: true });
  }
  // Without `prepare`, which would build again under the other tests.
  writeFileSync(join(source, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  const npm = (...args: string[]) => {
    const flags = ['--offline', '--no-audit', '--no-fund', '--cache', join(prefix, 'cache')];
    const { status, stdout, stderr } = spawnSync('npm', [...args, ...flags], {
      cwd: source,
      encoding: 'utf8',
    });
    if (status !== 0) throw new Error(stderr);
    return stdout.trim();
  };
  npm('install', '--global', '--prefix', prefix, `./${npm('pack')}`);
  return join(prefix, 'bin', 'holdfast');
}

/** The sample's leak, from the path to the conclusion, by what the tools say. */
export async function solveSample({ call, refusal }, path: string) {
  await call('open_heap_dump', { path });
  const { objects } = await call('find_objects', { className: 'shop.Session', exactMatch: true, limit: 1 });
  const object = objects[0].address;
  expect(await refusal('conclude', { object, rootCause: 'A guess' })).toMatch(/STUCK/);
  const { steps } = await call('chain_from_gc_root', { object });
  const feed = steps.findIndex(({ className }) => className === 'shop.PriceFeed');
  await call('set_verdict', { object: steps[feed + 1].address, verdict: 'EXPECTED' });
  await call('set_verdict', { object: steps[feed + 2].address, verdict: 'STUCK' });
  const conclusion = await call('conclude', { object, rootCause: 'Sessions never unsubscribe.' });
  expect(conclusion.applicationField).toBe('shop.PriceFeed.listeners');
  return { ...conclusion, object };
}
