import { execFileSync, execSync } from 'node:child_process';
import { mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { TOOLS } from '../../src/tools/catalogue';
import { BUILT_COMMAND, newHome } from '../support/command';
import { fieldOf, MAPPING, PASSWORD, shop } from './shop';

const { bytes, cart } = shop();

test('with nothing running, a path is opened here, and from the cache the second time', async () => {
  const { write, call, home } = newHome();
  write('a.hprof', bytes);
  expect(await call('open_heap_dump', { path: 'a.hprof' })).toMatchObject({ fromCache: false });
  expect(await call('open_heap_dump', { path: 'a.hprof' })).toMatchObject({ fromCache: true });
  const described = await call('describe_object', { heapDump: 'a.hprof', object: cart });
  expect([fieldOf(described, 'user'), fieldOf(described, 'password')]).toEqual(['ada', '[masked]']);

  // A recent dump goes by its name in any folder. Each word takes the type that the tool gives it.
  const found = await call('find_objects', { heapDump: 'a.hprof', text: 42, limit: 1 }, { cwd: home });
  expect(found.objects).toMatchObject([{ text: '42' }]);

  const everything = ['', ...readdirSync(home, { recursive: true })];
  expect(everything.filter((name) => statSync(join(home, name)).mode & 0o077)).toEqual([]);
});

test('the exit code tells a refusal from there being nothing to ask', async () => {
  const { write, run, folder } = newHome();
  write('a.hprof', bytes);
  write('text.hprof', 'not a dump');
  execFileSync('mkfifo', [join(folder, 'pipe')]);
  const cases = [
    [1, ['call', 'histogram', 'reason=x'], 'heapDump=PATH'],
    [1, ['call'], 'Name a tool'],
    [1, ['call', 'histogram', '--nonsense'], '--nonsense'],
    [1, ['gone.hprof'], `There is no file at ${join(folder, 'gone.hprof')}`],
    [2, ['call', 'histogram', 'heapDump=a.hprof'], 'Give a reason'],
    [2, ['call', 'histogram', 'heapDump=a.hprof', 'reason=x', 'limit=many'], 'limit cannot be "many"'],
    [2, ['call', 'histogram', 'heapDump=a.hprof', 'reason=two', 'words'], '"words" is not'],
    [2, ['call', 'histogram', 'heapDump=gone.hprof', 'reason=x'], join(folder, 'gone.hprof')],
    [2, ['call', 'histogram', 'heapDump=pipe', 'reason=x'], 'not a regular file'],
    [2, ['call', 'open_heap_dump', 'path=.', 'reason=x'], 'not a regular file'],
    [2, ['call', 'histogram', 'heapDump=text.hprof', 'reason=x'], /heap dump|HPROF/],
    [2, ['call', 'histogrem', 'reason=x'], 'There is no tool'],
    [2, ['tools', 'histogrem'], 'There is no tool'],
  ] as const;
  for (const [code, args, message] of cases) {
    const ended = await run([...args]);
    expect(ended, args.join(' ')).toMatchObject({ code, stdout: '' });
    expect(ended.stderr).toMatch(message);
  }
});

test('calls from one shell, or with one name, are one session', async () => {
  const { write, call, folder, env } = newHome();
  write('a.hprof', bytes);
  const line = `node ${BUILT_COMMAND} call heap_overview heapDump=a.hprof reason=x`;
  const shell = (script: string) => execSync(`${script}; true`, { cwd: folder, env });
  shell(`${line}; ${line} | cat; ${process.platform === 'linux' ? `a=$(${line} | cat)` : line}`);
  shell(line);
  shell(`${line} --session nightly`);
  shell(`HOLDFAST_SESSION=nightly ${line}`);
  const { sessions } = await call('agent_log', { heapDump: 'a.hprof' });
  expect(sessions.map(({ client, calls }) => [client, calls])).toEqual([
    ['nightly', 2],
    ['A shell', 1],
    ['A shell', 3],
  ]);
});

test('a mapping is given by its path, and is remembered with the other options', async () => {
  const { write, call, run, folder } = newHome();
  write('a.hprof', bytes);
  write('zuördnung 顧.txt', `\ufeff${MAPPING.replaceAll('\n', '\r\n')}`);
  const { stderr } = await run(['call', 'open_heap_dump', 'path=a.hprof', 'mapping=gone.txt', 'reason=x']);
  expect(stderr).toContain(join(folder, 'gone.txt'));
  await call('open_heap_dump', { path: 'a.hprof', mapping: 'zuördnung 顧.txt', accounting: 'mat' });
  expect(await call('heap_overview', { heapDump: 'a.hprof' })).toMatchObject({ accounting: 'mat' });
  write('zuördnung 顧.txt', 'the next build');
  expect(await call('describe_object', { heapDump: 'a.hprof', object: cart })).toMatchObject({
    className: 'shop.Cart',
  });
});

test('processes that open one archive at once all answer, and lose no note', async () => {
  const { write, call } = newHome();
  const heapDump = write('a.hprof.gz', gzipSync(bytes));
  const texts = ['one', 'two', 'three', 'four'];
  await Promise.all(texts.map((text) => call('take_note', { heapDump, place: cart, text })));
  const { notes } = await call('read_notes', { heapDump });
  for (const text of texts) expect(JSON.stringify(notes)).toContain(text);
  expect(fieldOf(await call('describe_object', { heapDump, object: cart }), 'user')).toBe('ada');
});

test('the cache is bounded, and what is recorded outlives it', async () => {
  const { write, call, home } = newHome();
  const env = { HOLDFAST_CACHE_GB: '0' };
  await call('take_note', { heapDump: write('a.hprof', bytes), place: 'overview', text: 'kept' }, { env });
  await call('heap_overview', { heapDump: write('b.hprof', shop(2).bytes) }, { env });
  expect(readdirSync(join(home, 'cache'))).toHaveLength(1);
  expect((await call('read_notes', { heapDump: 'a.hprof' })).notes).toMatchObject([{ text: 'kept' }]);
});

test('a call goes to the running server, with paths from its own folder', async () => {
  const { write, call, mcp, folder } = newHome();
  const server = await mcp(['--no-ui', '--values', 'none', write('a.hprof', bytes)]);
  expect(fieldOf(await call('describe_object', { object: cart }), 'user')).not.toBe('ada');
  mkdirSync(join(folder, 'other'));
  write('other/a.hprof', shop(2).bytes);
  await call('heap_overview', { heapDump: 'a.hprof' }, { cwd: join(folder, 'other') });
  expect((await server.call('open_heap_dumps')).dumps).toHaveLength(2);
});

test('a shell sees no more than it asks for, whatever the running server may show', async () => {
  const { write, call, mcp } = newHome();
  await mcp(['--no-ui', '--values', 'all', write('a.hprof', bytes)]);
  const password = async (env) =>
    fieldOf(await call('describe_object', { object: cart }, { env }), 'password');
  expect(await password({ HOLDFAST_VALUES: 'all' })).toBe(PASSWORD);
  expect(await password({})).toBe('[masked]');
});

test('what a session was shown in one process still guards what it writes in the next', async () => {
  const { write, call } = newHome();
  const heapDump = write('a.hprof', bytes);
  const as = (session, values) => ({ env: { HOLDFAST_SESSION: session, HOLDFAST_VALUES: values } });
  await call('describe_object', { heapDump, object: cart }, as('insider', 'all'));
  await call('take_note', { heapDump, place: cart, text: PASSWORD }, as('insider', 'masked'));
  const read = async (values) => JSON.stringify(await call('read_notes', { heapDump }, as('other', values)));
  expect(await read('masked')).not.toContain(PASSWORD);
  expect(await read('all')).toContain(PASSWORD);
});

test('giving one option keeps the others', async () => {
  const { write, call } = newHome();
  const path = write('a.hprof', bytes);
  await call('open_heap_dump', { path, accounting: 'mat' });
  expect(await call('open_heap_dump', { path, mapping: MAPPING })).toMatchObject({ accounting: 'mat' });
});

test('the help comes from the registry', async () => {
  const { run } = newHome();
  const { stdout } = await run(['tools']);
  for (const { name, description } of TOOLS)
    for (const text of [name, description]) expect(stdout).toContain(text);
  expect((await run(['tools', 'list_references'])).stdout).toContain(
    'direction (incoming or outgoing, required)',
  );
  expect((await run(['tools', 'dump_heap'])).stdout).toContain('process (string or integer, required)');
});
