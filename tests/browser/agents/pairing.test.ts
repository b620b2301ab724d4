import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fieldOf, MAPPING, shop } from '../../cli/shop';
import { openApp } from '../../support/app';
import { installCopy, newHome, PROTOCOL_VERSIONS, solveSample } from '../../support/command';
import { SAMPLE } from '../../support/files';

const { bytes, cart } = shop();
const userOf = async ({ call }) => fieldOf(await call('describe_object', { object: cart }), 'user');

test('an installed copy takes a real leak to its conclusion, with and without a window', async () => {
  const program = installCopy();
  expect(await solveSample(await newHome(program).mcp(['--no-ui']), SAMPLE)).toMatchObject({ shown: false });

  const { page } = await openApp({ firstVisit: true });
  for (const version of PROTOCOL_VERSIONS) {
    const { mcp, link, launched } = newHome(program);
    const agent = await mcp([], { version });
    await agent.client.listTools();
    expect(launched()).toEqual([]);
    const [conclusion] = await Promise.all([
      solveSample(agent, SAMPLE),
      link().then((url) => page.goto(url)),
    ]);
    expect(conclusion.shown).toBe(true);
    await expect.poll(() => page.url()).toBe(conclusion.link);
    await page.getByText('Sessions never unsubscribe.').first().waitFor();
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
    await agent.client.close();
  }
});

test('records pass both ways, and a window serves one command after another', async () => {
  const app = await openApp({ firstVisit: true });
  const { start, run, call, mcp, link, launched, write } = newHome();
  const heapDump = write('a.hprof', bytes);
  await call('take_note', { heapDump, place: 'overview', text: 'written with no window' });

  const command = start([heapDump]);
  await app.page.goto(await link());
  await app.waitForDump('a.hprof', 'ready');
  expect((await app.call('read_notes')).notes).toMatchObject([{ text: 'written with no window' }]);
  expect(app.page.url()).not.toContain('pair=');
  // An agent in the page has no disk.
  expect(await app.refusal('open_heap_dump', { path: write('b.hprof', shop(2).bytes) })).toMatch(
    /No open or recent/,
  );

  // A shell and an MCP client both reach the window through the running command.
  expect(await call('show', { place: cart })).toMatchObject({ shown: true });
  await expect.poll(() => app.page.url()).toContain(cart);
  const agent = await mcp([]);
  await agent.call('open_heap_dump', { path: 'a.hprof', mapping: write('mapping.txt', MAPPING) });
  expect(await app.call('describe_object', { object: cart })).toMatchObject({ className: 'shop.Cart' });

  const sql = `SELECT toString(this['user']) AS name FROM shop.Cart`;
  expect(readFileSync((await agent.call('export_query', { sql, file: 'names.csv' })).file, 'utf8')).toContain(
    'ada',
  );
  expect(await agent.refusal('export_query', { sql, file: '../names.csv' })).toContain(
    'inside the export folder',
  );

  // The client's command takes over, and the window finds its file again after a reload.
  command.child.kill('SIGINT');
  expect(await command.ended).toMatchObject({ code: 0, stderr: '' });
  await expect.poll(() => userOf(agent)).toBe('ada');
  await app.page.reload();
  await expect.poll(() => userOf(agent)).toBe('ada');
  await app.call('take_note', { place: cart, text: 'written in the window' });
  expect(await run(['b.hprof'])).toMatchObject({ code: 0, stdout: expect.stringContaining('already') });
  await expect.poll(() => app.page.url()).toContain('b.hprof');
  await agent.client.close();

  expect((await call('read_notes', { heapDump, place: cart })).notes).toMatchObject([
    { text: 'written in the window' },
  ]);
  expect(launched()).toHaveLength(1);
});

test("the person decides what the command's agents see, and a closed window is replaced", async () => {
  const { page, context } = await openApp({ firstVisit: true });
  const { mcp, link, write } = newHome();
  const agent = await mcp([write('a.hprof', bytes)]);
  await page.goto(await link());
  expect(await userOf(agent)).toBe('ada');
  await page.getByRole('button', { name: 'Agent connected' }).click();
  await page.getByRole('dialog').getByText('None', { exact: true }).click();
  expect(await userOf(agent)).not.toBe('ada');
  await page.getByRole('button', { name: 'Disconnect' }).click();
  expect(await agent.refusal('open_heap_dump', { path: 'a.hprof' })).toContain('disconnected');

  const next = await context.newPage();
  await page.close();
  await Promise.all([
    expect.poll(() => agent.call('heap_overview')).toHaveProperty('reachable'),
    link(1).then((url) => next.goto(url)),
  ]);
  expect(await userOf(agent)).not.toBe('ada');
});

test('a hosted copy pairs only with consent, until that is withdrawn', async () => {
  const app = await openApp();
  const { page } = app;
  const { mcp, link, write, home } = newHome();
  const agent = await mcp(['--app', app.url, write('a.hprof', bytes)]);
  const loopback = [];
  page.on('request', (request) => request.url().startsWith(app.host.origin) || loopback.push(request.url()));
  page.on('websocket', (socket) => loopback.push(socket.url()));
  await page.goto(await link());
  await page.getByRole('button', { name: 'Deny' }).click();
  await page.goto('about:blank');
  await page.goto(await link());
  await page.getByRole('heading', { name: 'Pair with the holdfast command?' }).waitFor();
  expect(loopback).toEqual([]);

  await page.getByRole('button', { name: 'Allow' }).click();
  expect(await userOf(agent)).toBe('ada');
  expect((await agent.call('sql_query', { sql: `SELECT toString(this['user']) FROM "a.b"` })).rows).toEqual([
    ['ada'],
  ]);
  expect((await agent.call('show', { place: 'agent-logs' })).link).toContain(app.url);
  const { port } = JSON.parse(readFileSync(`${home}/window.json`, 'utf8'));
  await page.getByText(`on port ${port}, running`).waitFor();
  await page.getByRole('button', { name: 'Withdraw the pairing' }).click();
  await page.getByRole('button', { name: 'Agent connected' }).waitFor({ state: 'detached' });
  // In a new tab: reloading this one would reopen the dump, and the policy would rightly block its file.
  const tab = await app.context.newPage();
  await expect
    .poll(async () => (await tab.goto(app.url)).headers()['content-security-policy'])
    .not.toContain(String(port));
});
