import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Conversations, eraseRemovedChats } from '../../src/chat/conversations';
import { serverUrlFrom, recipientOf } from '../../src/chat/models/providers';
import { exportInvestigation, importInvestigation } from '../../src/investigation/investigation-file';
import { memoryLog } from '../support/memory-record-store';
import { partsOf, startChat } from './chatting';
import { call } from './model-server';

async function imported(text: string) {
  const log = memoryLog();
  const { dump } = await importInvestigation(log, new Blob([text]));
  const conversations = new Conversations(log, dump.identity);
  await conversations.loaded;
  return conversations;
}

test('a run that is saved as it goes reads back whole, and a deleted chat stays deleted', async () => {
  const { ask, tools, identity } = await startChat('ollama', [
    call('histogram', { limit: 2 }),
    { text: 'Two classes.' },
  ]);
  const conversations = new Conversations(tools.records, identity);
  const saved: Promise<void>[] = [];
  const reply = await ask('Largest?', {
    onEvent: ({ type }, run) =>
      void (/FINISHED/.test(type) && saved.push(conversations.save('c1', run.reply))),
  });
  await Promise.all(saved);
  const exported = () => exportInvestigation(tools.records, { fileName: 'shop.hprof', identity });
  const file = await exported();
  expect((await imported(file)).repliesIn('c1')).toEqual([reply]);

  await conversations.remove('c1');
  expect(await exported()).not.toContain('Largest?');
  await importInvestigation(tools.records, new Blob([file]));
  expect(conversations.all.value).toEqual([]);
  await eraseRemovedChats(tools.records, identity);
  expect(await exported()).not.toContain('Largest?');
});

test('a chat from the first version still opens, and a damaged record is passed over', async () => {
  const file = readFileSync(new URL('version-1.holdfast.txt', import.meta.url), 'utf8');
  const [reply] = (await imported(file)).repliesIn('c1');
  expect(reply).toMatchObject({
    question: 'Largest?',
    outcome: { kind: 'answered' },
    steps: [{ calls: [{ result: { ref: 'r1' } }] }, { text: 'Two classes.' }],
  });
  expect(partsOf(reply, 'r1')[1]).toMatchObject({ kind: 'bar', data: { rows: { length: 2 } } });
  const [rest] = (await imported(file.replace('"delta":"Two classes."', '"delta":7'))).repliesIn('c1');
  expect(rest.steps).toHaveLength(1);
});

test('an address is taken as people paste it', () => {
  expect(serverUrlFrom(' localhost:1234/v1/ ', 'ollama')).toBe('http://localhost:1234');
  expect(serverUrlFrom('example.com/api/v1/chat/completions', 'openai')).toBe('https://example.com/api/v1');
  for (const bad of [
    '',
    'ftp://example.com',
    'https://me:secret@example.com',
    'https://example.com/?key=1',
    'https://*.example.com',
  ]) {
    expect(() => serverUrlFrom(bad, 'openai'), bad).toThrow();
  }
});

test.each([
  ['ollama', 'http://127.0.0.1:1', {}, undefined],
  ['ollama', 'http://localhost:1', { forwardsTo: 'https://cloud.example:443' }, 'cloud.example'],
  ['ollama', 'http://localhost.example.com', {}, 'localhost.example.com'],
  ['openai', 'http://127.0.0.1.example.com/v1', {}, '127.0.0.1.example.com'],
  ['openai', 'http://localhost:1/v1', { name: 'large:120b-cloud' }, 'Ollama’s cloud'],
  ['openrouter', 'http://localhost:1/v1', {}, 'OpenRouter'],
] as const)('%s at %s with %o sends to %s', (provider, url, model, recipient) => {
  expect(recipientOf({ provider, url }, { name: 'coder', ...model })).toBe(recipient);
});
