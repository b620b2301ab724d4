import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { passIn } from '../../src/webmcp/pairing/link';
import { callsOver, CLOSED, PAIRING_VERSION, SOCKET_PATH } from '../../src/webmcp/pairing/protocol';
import { newHome } from '../support/command';
import { shop } from './shop';

async function served() {
  const home = newHome();
  const { bytes } = shop();
  const command = home.start([home.write('a.hprof', bytes)]);
  const { port, code } = passIn(await home.link());
  const origin = `http://127.0.0.1:${port}`;

  async function status(path: string, headers = {}, body?: object) {
    const sent = request({ host: '127.0.0.1', port, path, headers, method: body ? 'POST' : 'GET' });
    const [response] = await once(sent.end(body && JSON.stringify(body)), 'response');
    response.destroy();
    return response.statusCode;
  }
  function socket(token: string, headers: object = { origin }, version = PAIRING_VERSION) {
    const opened = new WebSocket(`ws://127.0.0.1:${port}${SOCKET_PATH}?version=${version}&token=${token}`, {
      headers,
    });
    onTestFinished(() => opened.terminate());
    return opened;
  }
  return { ...home, bytes, command, port, code, origin, status, socket };
}

test('the server checks Host, Origin and the token', async () => {
  const { status, origin, port, home, command } = await served();
  expect(await status('/')).toBe(200);
  expect(await status('/', { host: `rebound.example:${port}` })).toBe(403);
  expect(await status('/', { origin: 'https://other.example' })).toBe(403);
  expect(await status('/../package.json')).toBe(404);
  expect(await status('/%2e%2e%2fpackage.json')).toBe(404);

  const { token } = JSON.parse(readFileSync(join(home, 'servers', String(command.child.pid)), 'utf8'));
  const authorization = `Bearer ${token}`;
  expect(await status('/command/stay', { authorization }, {})).toBe(200);
  expect(await status('/command/stay', {}, {})).toBe(403);
  expect(await status('/command/stay', { authorization: 'Bearer wrong' }, {})).toBe(403);
  expect(await status('/command/stay', { authorization, origin }, {})).toBe(403);
});

test("a link's code pairs one window, from the app's origin, of the same version", async () => {
  const { socket, code, origin, port } = await served();
  const refused = (opened) => expect(once(opened, 'open')).rejects.toThrow('403');
  await refused(socket('wrong'));
  await refused(socket(code, {}));
  await refused(socket(code, { origin: 'https://other.example' }));
  await refused(socket(code, { origin, host: `rebound.example:${port}` }));
  expect((await once(socket(code, { origin }, 0), 'close'))[0]).toBe(CLOSED.otherVersion);
  await once(socket(code), 'open');
  await refused(socket(code));
});

test('a window reads the files that it was given, and no others', async () => {
  const { socket, code, bytes, write, command, folder } = await served();
  const presented = [];
  const window = { welcome() {}, exchangeRecords() {}, present: (files) => void presented.push(...files) };
  const remote: any = callsOver(socket(code), window, 'gone');
  await expect.poll(() => presented).toHaveLength(1);
  const [{ url, size, modified }] = presented;
  const range = `${url}&size=${size}&modified=${modified}&start=5&end=50`;
  expect(await (await fetch(range)).bytes()).toEqual(bytes.subarray(5, 50));

  const other = write('b.hprof', 'private');
  expect((await fetch(range.replace('a.hprof', 'b.hprof'))).status).toBe(403);
  await expect(remote.findDump('a session', other)).rejects.toThrow('No running call');
  await expect(remote.startExport('a session', 'a.csv', url)).rejects.toThrow('No running call');
  await expect(remote.addRecords('a', [{ id: 'x' }])).rejects.toThrow('did not store');
  write('a.hprof', 'taken again');
  expect(await (await fetch(range)).text()).toBe(`${join(folder, 'a.hprof')} has changed.`);

  command.child.kill('SIGINT');
  expect(await command.ended).toMatchObject({ code: 0, stderr: '' });
});

test('the port stays the same from run to run, unless another program has it', async () => {
  const { command, start, link, port } = await served();
  command.child.kill('SIGINT');
  await command.ended;
  const second = start([]);
  expect(passIn(await link(1)).port).toBe(port);
  second.child.kill('SIGINT');
  await second.ended;

  const squatter = createServer().listen(port, '127.0.0.1');
  onTestFinished(() => void squatter.close());
  await once(squatter, 'listening');
  start([]);
  expect(passIn(await link(2)).port).not.toBe(port);
});
