import { expect, test } from 'vitest';
import { clientOf } from '../../src/chat/models/providers';
import { callsOf } from '../../src/chat/run/reply';
import { converseWith, network, partsOf } from './chatting';
import { OLLAMA, startOllama, WITHOUT_OLLAMA } from './ollama-server';

test('a real Ollama lists, calls tools, and refuses what does not fit', async ({ skip }) => {
  skip(!OLLAMA, WITHOUT_OLLAMA);
  const url = await startOllama();
  const { signal } = new AbortController();
  const { ask, client } = await converseWith(url, 'ollama', { model: 'toy' });
  expect((await client.list(signal)).map(({ name }) => name).sort()).toEqual(['mute:latest', 'toy:latest']);
  expect(await client.describe({ name: 'toy' }, signal)).toEqual({
    name: 'toy',
    callsTools: true,
    contextTokens: 32_768,
  });
  expect((await client.describe({ name: 'mute' }, signal)).callsTools).toBe(false);

  // The toy asks again whatever it is told, so Ollama also has to take a history of calls and results.
  const reply = await ask('Largest classes?', { contextTokens: 16_384 });
  expect(reply.outcome).toEqual({ kind: 'answered' });
  expect(callsOf([reply]).map(({ result }) => result!.failed)).toEqual([false, true, true, true, true]);
  expect(partsOf(reply, 'r1')[1]).toMatchObject({ kind: 'bar', rows: 10 });

  // Its tokens are bytes, so this is more than twice the window. Ollama's default is to cut it and say nothing.
  expect((await ask('x'.repeat(40_000), { contextTokens: 16_384 })).outcome).toMatchObject({
    code: 'context',
  });

  const firstPiece = async (model: string, server = client) => {
    const tools = [{ name: 'histogram', description: '', parameters: { type: 'object', properties: {} } }];
    const request = {
      model,
      tools,
      messages: [{ role: 'user' as const, content: 'Hi' }],
      mustAnswer: false,
      contextTokens: 16_384,
    };
    for await (const piece of server.stream(request, signal)) if (piece.kind === 'end') return piece;
  };
  await expect(firstPiece('mute')).rejects.toMatchObject({ code: 'no-tools' });
  await expect(firstPiece('absent')).rejects.toMatchObject({ code: 'no-model' });
  const compatible = clientOf({ provider: 'openai', url: `${url}/v1` }, network);
  expect(await firstPiece('toy', compatible)).toMatchObject({
    calls: [{ name: 'histogram', arguments: expect.stringContaining('"limit":10') }],
  });
});
