import { afterAll, beforeAll, expect, test } from 'vitest';
import { App } from '../../support/app';
import { SAMPLE } from '../../support/files';

const app = new App();
let session;

beforeAll(async () => {
  await app.start();
  await app.open(SAMPLE);
  [session] = (await app.call('find_objects', { className: 'shop.Session', exactMatch: true })).objects;
});
afterAll(() => app.stop());

const request = (id, name, args = {}) => ({
  jsonrpc: '2.0',
  id,
  method: 'tools/call',
  params: { name, arguments: { reason: 'a burst', ...args } },
});

/** Posts these in one turn of the page, and returns the first `count` answers to them. */
const burst = (payloads, count = payloads.length): Promise<any[]> =>
  app.page.evaluate(
    ([payloads, count]) =>
      new Promise((done) => {
        const ids = new Set(payloads.map(({ id }) => id));
        const answers = [];
        addEventListener('message', ({ data: { direction, payload } }) => {
          if (
            direction === 'server-to-client' &&
            payload.id &&
            ids.has(payload.id) &&
            answers.push(payload) === count
          )
            done(answers);
        });
        for (const payload of payloads)
          postMessage({ channel: 'mcp-default', type: 'mcp', direction: 'client-to-server', payload });
      }),
    [payloads, count],
  );

const backlog = (prefix, length) =>
  Array.from({ length }, (_, n) => request(`${prefix}${n}`, 'heap_overview'));

test('WebMCP offers the same tools, and returns answers and refusals as text', async () => {
  const { tools } = await (await app.client()).listTools();
  const native = await app.page.evaluate(async () => {
    const all = await document.modelContext.getTools();
    const histogram = all.find(({ name }) => name === 'histogram');
    const run = (input) => document.modelContext.executeTool(histogram, input);
    return {
      names: all.map(({ name }) => name),
      answer: await run({ reason: 'a test' }),
      refusal: await run({}),
    };
  });
  expect(native.names.sort()).toEqual(tools.map(({ name }) => name).sort());
  expect(native.answer).toBe((await app.result('histogram')).content[0].text);
  expect(native.refusal).toMatch(/^Refused: Give a reason/);
});

test('a thousand calls at once each get their own answer', async () => {
  const { objects } = await app.call('find_objects', { className: 'shop.Session', limit: 1000 });
  const answers = await Promise.all(
    objects.map(({ address }) => app.call('describe_object', { object: address })),
  );
  expect(answers).toHaveLength(1000);
  expect(answers.map(({ address }) => address)).toEqual(objects.map(({ address }) => address));
});

test('requests that reuse an id, or are malformed, are all answered', async () => {
  const answers = await burst([
    request('same', 'heap_overview'),
    request('same', 'histogram'),
    { id: 'no version', method: 'ping' },
    { ...request('no name'), params: {} },
    { jsonrpc: '2.0', id: 'no such method', method: 'tools/invent' },
  ]);
  expect(
    answers.filter(({ result }) => result).map(({ result }) => 'rows' in result.structuredContent),
  ).toEqual([false, true]);
  expect(answers.filter(({ error }) => error)).toHaveLength(3);
});

test('a ping and a cancellation overtake a backlog, and the cancelled call never runs', async () => {
  const answers = await burst(
    [
      ...backlog('busy', 300),
      request('unwanted', 'take_note', { place: 'overview', text: 'Never written.' }),
      { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 'unwanted' } },
      request('last', 'read_notes'),
      { jsonrpc: '2.0', id: 'ping', method: 'ping' },
    ],
    302,
  );
  expect(answers.at(-1)).toMatchObject({ id: 'last', result: { structuredContent: { notes: [] } } });
});

test('the person follows the log live, and only the thing is a link', async () => {
  const { page } = app;
  expect(await app.call('show', { place: 'agent-logs' })).toMatchObject({ shown: true });
  await app.call('describe_object', { object: session.address, reason: 'Is it <b>stale</b>?' });
  const row = page.getByRole('listitem').filter({ hasText: 'Is it <b>stale</b>?' });
  await expect.poll(() => row.innerText()).toContain(`Looked at Session ${session.address}`);
  expect(await row.getByRole('link').allInnerTexts()).toEqual([`Session ${session.address}`]);

  await app.refusal('describe_object', { object: '0x123' });
  const colours = (text) =>
    text.evaluate((element) => getComputedStyle(element).color.match(/\d+/g).map(Number));
  const [red, green] = await colours(page.getByText(/^Refused: .*0x123/));
  expect(red).toBeGreaterThan(green + 80);
  await row.getByRole('link').click();
  await expect.poll(() => page.url()).toContain(`/object/${session.address}`);
});

test('the person chooses what a connection sees, and disconnects it in the middle of its calls', async () => {
  const { page } = app;
  const aString = async () =>
    (await app.call('find_objects', { className: 'java.lang.String', exactMatch: true })).objects[0];
  await page.getByRole('button', { name: /agents? connected/i }).click();
  const controls = page.getByRole('dialog').getByRole('listitem').filter({ hasText: 'holdfast-tests' });
  await controls.getByRole('button', { name: 'None' }).click();
  expect(await aString()).not.toHaveProperty('text');
  await controls.getByRole('button', { name: 'Masked' }).click();
  expect(await aString()).toHaveProperty('text');

  await controls
    .getByRole('button', { name: 'Disconnect' })
    .evaluate((button) =>
      addEventListener(
        'message',
        ({ data }) => data.payload.id === 'trigger' && data.payload.result && button.click(),
      ),
    );
  const answers = await burst([...backlog('cut', 300), { jsonrpc: '2.0', id: 'trigger', method: 'ping' }]);
  expect(JSON.stringify(answers.at(-1))).toContain('The person disconnected');
  await expect(app.call('heap_overview')).rejects.toThrow('The person disconnected');
  await page.getByRole('dialog').getByRole('button', { name: 'Let it connect again' }).click();
  expect(await app.call('heap_overview')).toHaveProperty('reachable');
});
