import { describe, expect, test } from 'vitest';
import { callsOf } from '../../src/chat/run/reply';
import { noticesOf, startChat } from './chatting';
import { call } from './model-server';

const namesOffered = ({ tools }) => tools.map((tool) => tool.function.name);

describe.each(['ollama', 'openai', 'openrouter'] as const)('%s', (provider) => {
  test('calls run once, through the registry, and their results go back', async () => {
    const calls: any = [
      ['histogram', { reason: 'größte Klassen 🧠', limit: 3 }],
      ['heap_overview', { reason: 'totals' }],
    ];
    const { ask, server, tools } = await startChat(provider, [
      { reasoning: 'Let me look.', calls },
      { text: 'Sessions.\nFollow-up: Who holds them?' },
    ]);
    const reply = await ask('What is large?');

    expect(reply).toMatchObject({ outcome: { kind: 'answered' }, followUps: ['Who holds them?'] });
    expect((await tools.logged()).map(({ tool, reason }) => [tool, reason])).toEqual([
      ['histogram', 'größte Klassen 🧠'],
      ['heap_overview', 'totals'],
    ]);
    const [, , assistant, first, second] = server.chats[1].messages;
    expect(first.content).toMatch(/^Result r1:\n[^]*shop\.Registry/);
    if (provider === 'ollama') {
      expect([assistant.thinking, first.tool_name, second.tool_name]).toEqual([
        'Let me look.',
        'histogram',
        'heap_overview',
      ]);
      expect(server.chats[1]).toMatchObject({ truncate: false, shift: false, options: { num_ctx: 32_768 } });
    } else {
      expect([first.tool_call_id, second.tool_call_id]).toEqual(['call_0', 'call_1']);
      expect(assistant.reasoning_details).toEqual([{ type: 'reasoning.encrypted', data: 'sealed' }]);
    }
  });

  test.each([
    ['error', 'server', /the runner crashed/],
    ['cut', 'cut-off', /broke off/],
  ] as const)('a stream that ends in %s keeps its text and runs no call', async (ending, code, message) => {
    const { ask, tools } = await startChat(provider, [{ text: 'So far', ...call('histogram'), ending }]);
    const reply = await ask('?');
    expect(reply).toMatchObject({
      outcome: { code, message: expect.stringMatching(message) },
      steps: [{ text: 'So far' }],
    });
    expect(await tools.logged()).toEqual([]);
  });

  test('a stream that stalls is given up, and Stop ends one at once', async () => {
    const { ask, server } = await startChat(provider, [
      { text: 'Hm', ending: 'stall' },
      { text: 'Hm', ending: 'stall' },
    ]);
    expect((await ask('?', { patience: { nextSeconds: 0.05 } })).outcome).toMatchObject({ code: 'stalled' });
    const stopped = await ask('?', { onEvent: ({ delta }, run) => delta && run.stop() });
    expect(stopped).toMatchObject({ outcome: { kind: 'stopped' }, steps: [{ text: 'Hm' }] });
    await expect.poll(() => server.openStreams).toBe(0);
  });

  test('a rate limit is waited out if it is short, and explained if it is not', async () => {
    const limited = (seconds: string) => ({ status: 429, headers: { 'Retry-After': seconds } });
    const { ask, server } = await startChat(provider, [
      limited('0'),
      { status: 429 },
      { text: 'Here.' },
      limited('3600'),
    ]);
    const reply = await ask('?', { patience: { backOffSeconds: [60, 0.01] } });
    expect([reply.outcome?.kind, noticesOf(reply)]).toEqual([
      'answered',
      expect.stringContaining('rate limit'),
    ]);
    expect((await ask('?')).outcome).toMatchObject({
      code: 'rate-limit',
      message: expect.stringContaining('3600 seconds'),
    });
    expect(server.chats).toHaveLength(4);
  });
});

test.each([
  [402, 'Insufficient credits', 'credit'],
  [400, 'registry.ollama.ai/library/poet does not support tools', 'no-tools'],
  [404, 'No endpoints found that support tool use.', 'no-tools'],
  [404, "model 'coder' not found", 'no-model'],
  [307, '', 'wrong-address'],
])('status %i, "%s", is told apart as %s', async (status, message, code) => {
  const { ask, server } = await startChat('openai', [
    { status, body: { error: { message } }, headers: { Location: '/elsewhere' } },
  ]);
  expect((await ask('?')).outcome).toMatchObject({ code });
  expect(server.requests).toHaveLength(1);
});

test('a key that the server repeats is not kept', async () => {
  const { ask, server } = await startChat('openai', [], { key: 'sk-wrong-123' });
  server.key = 'sk-right';
  const reply = await ask('?');
  expect(reply.outcome).toMatchObject({ code: 'key', message: expect.stringContaining('Bearer [key]') });
  expect(JSON.stringify(reply.events)).not.toContain('sk-wrong');
});

test('failed calls get three retries, and then the model must ask the person', async () => {
  const { ask, server } = await startChat('openai', [
    { calls: [['histogram', '{"limit": 3,']] },
    call('histogram', { limit: 'many' }),
    call('close_heap_dump'),
    call('describe_object', { object: '0x1' }),
    { text: 'Which object do you mean?' },
  ]);
  const results = callsOf([await ask('?')]).map(({ result }) => result!.text);
  expect(results).toEqual(
    [
      /one JSON object[^]*retry 1 of 3/,
      /limit cannot[^]*retry 2/,
      /no tool[^]*retry 3/,
      /clarifying question/,
    ].map((text) => expect.stringMatching(text)),
  );
  expect(server.chats.map((chat) => chat.tool_choice)).toEqual([
    undefined,
    undefined,
    undefined,
    undefined,
    'none',
  ]);
  // The history stays one that a strict server takes: arguments parse, and no id repeats.
  const sent = server.chats[4].messages.flatMap((message) => message.tool_calls ?? []);
  expect(sent[0].function.arguments).toBe('{}');
  expect(new Set(sent.map(({ id }) => id)).size).toBe(4);
});

test('a model that never stops calling is made to answer', async () => {
  const { ask, server } = await startChat(
    'ollama',
    Array.from({ length: 40 }, (_, offset) => call('histogram', { limit: 1, offset: offset % 2 })),
  );
  expect(noticesOf(await ask('?'))).toContain('Stopped after 30 turns');
  expect([server.chats.length, server.chats.at(-1).tools]).toEqual([30, []]);
});

test('a small model starts with a few tools, and asks for the rest', async () => {
  const { ask, server } = await startChat('ollama', [
    { calls: [['more_tools', { names: ['sql_query'] }]] },
    { text: 'Ready.' },
  ]);
  await ask('?');
  const [before, after] = server.chats;
  expect(JSON.stringify([before.messages, before.tools]).length).toBeLessThan(8000);
  expect(before.tools.at(-1).function.description).toContain('sql_query');
  expect(
    namesOffered(after)
      .filter((name) => !namesOffered(before).includes(name))
      .sort(),
  ).toEqual(['describe_table', 'sql_query', 'sql_reference']);
  expect(after.messages.at(-1).content).toContain('call sql_reference before');
});

test('earlier questions are remembered, and what no longer fits is said to both sides', async () => {
  const big = (offset: number) => call('find_objects', { className: 'Session', limit: 200, offset });
  const { ask, server } = await startChat('ollama', [
    big(0),
    { text: 'First answer. '.repeat(700) },
    { text: 'Second.' },
    big(1),
    { text: 'Third.' },
  ]);
  await ask('First?');
  expect(noticesOf(await ask('Second?'))).toBe('');
  expect(server.chats[2].messages.map(({ role }) => role)).toEqual([
    'system',
    'user',
    'assistant',
    'tool',
    'assistant',
    'user',
  ]);

  const third = await ask('Third?', { contextTokens: 8192 });
  const { messages, tools } = server.chats[4];
  expect(JSON.stringify([messages, tools]).length).toBeLessThan(8192 * 2.1);
  expect(noticesOf(third)).toMatch(/not shown the first question/);
  expect(noticesOf(third)).toMatch(/only the start of some results/);
  expect(messages[1].content).toMatch(/1 earlier question left out[^]*Second\?/);
  expect(messages.at(-1).content).toMatch(/^Result r2[^]*The rest is cut/);
  expect(callsOf([third])[0].result!.answer!.objects).toHaveLength(200);
});

test('an overflow that the server reports is tried again with less, and a reply that is cut says so', async () => {
  const overflow = { status: 400, body: { error: 'the input length exceeds the context length' } };
  const { ask, server } = await startChat('ollama', [
    call('find_objects', { limit: 200 }),
    overflow,
    { text: 'It', ending: 'length' },
  ]);
  expect(noticesOf(await ask('?'))).toMatch(/only the start[^]*ran out of room/);
  expect(JSON.stringify(server.chats[2]).length).toBeLessThan(JSON.stringify(server.chats[1]).length * 0.7);
});

test('values that one model saw do not reach a model that may see less', async () => {
  const search = call('find_objects', { text: 'customer-17' });
  const { ask, server, connection } = await startChat('openai', [
    search,
    { text: 'It is customer-17.' },
    { calls: [['draw', { as: 'table', result: 'r1' }]] },
    { text: 'No.' },
    search,
  ]);
  await ask('Who?');
  connection.visibility.value = 'none';
  const reply = await ask('Again?');
  expect(JSON.stringify(server.chats.slice(2))).not.toContain('customer');
  expect([noticesOf(reply), reply.surfaces.size]).toEqual([
    expect.stringContaining('not shown 1 earlier reply'),
    0,
  ]);

  connection.visibility.value = 'all';
  const reduced = await ask('Once more?', {
    onEvent: ({ type }) => void (type === 'TOOL_CALL_RESULT' && (connection.visibility.value = 'none')),
  });
  expect([reduced.outcome?.kind, reduced.exposure, server.chats.length]).toEqual(['failed', 'all', 5]);
});
