import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { TOOLS } from '../../src/tools/catalogue';
import { toolManual } from '../../src/tools/manual';
import { listingOf } from '../../src/tools/registry/registry';

const listings = TOOLS.map(listingOf);

test('docs/tools.md is current (npm run docs)', () => {
  expect(readFileSync(new URL('../../docs/tools.md', import.meta.url), 'utf8')).toBe(toolManual());
});

test('the definitions fit in 36,000 characters, and would if there were forty', () => {
  const characters = JSON.stringify(listings).length;
  expect((characters / listings.length) * Math.max(40, listings.length)).toBeLessThan(36_000);
});

test('every tool has a name of its own, wants a reason and takes nothing else', () => {
  expect(new Set(listings.map(({ name }) => name)).size).toBe(listings.length);
  for (const { inputSchema } of listings) {
    expect(inputSchema).toMatchObject({
      additionalProperties: false,
      required: expect.arrayContaining(['reason']),
    });
  }
});
