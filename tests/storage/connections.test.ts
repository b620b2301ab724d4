import { expect, test } from 'vitest';
import { originOf } from '../../src/storage/browser/connections';

test.each([
  ['http://localhost:11434/v1/chat?x=1', 'http://localhost:11434'],
  ['HTTPS://user:secret@Models.Example.com:443/', 'https://models.example.com'],
  ['ws://127.0.0.1:7000/pair', 'ws://127.0.0.1:7000'],
])('%s allows %s alone', (address, origin) => {
  expect(originOf(address)).toBe(origin);
});

test.each([
  '*',
  'https://*',
  'https://*.example.com',
  'https://a;script-src',
  'localhost:11434',
  'data:,x',
  '',
])('“%s” cannot widen the policy', (address) => expect(() => originOf(address)).toThrow(/is not an http/));
