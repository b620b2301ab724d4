import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportInvestigation, importInvestigation } from '../../src/investigation/investigation-file';
import { PROJECT } from '../support/files';
import { memoryLog } from '../support/memory-record-store';
import { readEveryKind } from './every-kind';

/** Frozen: every later version must read this file as it is. Add lines for a new kind, and change none. */
const FROZEN = readFileSync(new URL('every-kind.holdfast.txt', import.meta.url), 'utf8');

test('an investigation from the first release opens with every kind of record', async () => {
  const log = memoryLog();
  const { dump } = await importInvestigation(log, new Blob([FROZEN]));
  expect(await readEveryKind(log, dump.identity)).toEqual({
    notes: ['Größe: 顧客 **grows**.', expect.stringContaining('Logging out never clears it.')],
    stars: ['0x7000001c0'],
    verdicts: [
      '0x700000350 EXPECTED: It lives as long as the shop.',
      '0x7000001c0 STUCK: The user logged out.',
    ],
    saved: ['Users: SELECT "user" FROM shop.Session'],
    history: ['SELECT COUNT(*) FROM shop.Session'],
    chats: [['How many sessions?', 'histogram', 'There is one session.']],
    calls: expect.arrayContaining(['set_verdict answered', 'conclude refused', 'conclude Registry.session']),
  });
  expect(await exportInvestigation(log, dump)).toBe(FROZEN);
});

test('the frozen investigation has every kind that the source declares', () => {
  const declared = readdirSync(join(PROJECT, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.tsx?$/.test(name))
    .flatMap((name) => [
      ...readFileSync(join(PROJECT, 'src', name), 'utf8').matchAll(/RecordKind<.*= \{\s+kind: '(.+)'/g),
    ])
    .map(([, kind]) => kind);
  expect(new Set(JSON.parse(FROZEN).records.map(({ kind }) => kind))).toEqual(new Set(declared));
});
