import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CHAT_KINDS } from '../../src/chat/conversations';
import { sessionsIn } from '../../src/investigation/agent-log';
import {
  exportInvestigation,
  importInvestigation,
  LARGEST_FILE_BYTES,
} from '../../src/investigation/investigation-file';
import { Notes } from '../../src/investigation/notes';
import { Stars } from '../../src/investigation/stars';
import { memoryLog } from '../support/memory-record-store';

/** Frozen: every later version must read this file as it is. Its suffix keeps the formatter away. */
const FROZEN = readFileSync(new URL('version-1.holdfast.txt', import.meta.url), 'utf8');
const DUMP = { fileName: 'läck.hprof', identity: '3fa9c1d2e3f40516' };
const load = (log, text) => importInvestigation(log, new Blob([text]), CHAT_KINDS);

async function read(log) {
  const [notes, stars] = [new Notes(log, DUMP.identity), new Stars(log, DUMP.identity)];
  const { sessions, loaded } = sessionsIn(log, DUMP.identity);
  await Promise.all([notes.loaded, stars.loaded, loaded]);
  const calls = sessions.value.flatMap((session) =>
    session.calls.map(({ verb, thing }) => `${verb} ${thing}`),
  );
  return { notes: notes.all.value.map(({ text }) => text), stars: stars.addresses.value, calls };
}

test.each([
  ['as written', FROZEN],
  ['with a byte-order mark and CRLF', `\ufeff${FROZEN.replaceAll('\n', '\r\n')}`],
  ['reformatted', JSON.stringify(JSON.parse(FROZEN), null, 2)],
])('a version 1 file opens %s, and exports again with what this version does not know', async (_, text) => {
  const log = memoryLog();
  expect(await load(log, text)).toEqual({ dump: DUMP, added: 9, alreadyHere: 0, unknown: 2 });
  expect(await read(log)).toEqual({
    notes: ['Held by **Holder.activity** – läckt.\nSecond line.', 'Mostly empty.'],
    stars: ['0x12d368b8'],
    calls: ['Looked at MainActivity 0x12d368b8'],
  });
  expect(JSON.parse(await exportInvestigation(log, DUMP))).toEqual(JSON.parse(FROZEN));
});

test('importing merges with what is here, and twice is the same as once', async () => {
  const log = memoryLog();
  await new Notes(log, DUMP.identity).write({ kind: 'object', address: '0x12d368b8' }, 'Mine.', []).saved;
  await load(log, FROZEN);
  expect(await load(log, FROZEN.replace('Mostly empty', 'Forged'))).toMatchObject({
    added: 0,
    alreadyHere: 9,
  });
  const notes = (await read(log)).notes.join();
  for (const text of ['Mine.', 'Second line.', 'Mostly empty']) expect(notes).toContain(text);
});

test.each([
  ['', /empty/],
  ['JAVA PROFILE 1.0.2', /not JSON/],
  ['{"name":"other"}', /not an investigation/],
  [FROZEN.slice(0, 900), /cut short/],
  [FROZEN.replace('"version":1', '"version":2'), /newer Holdfast/],
  [FROZEN.replace('"at":1798900005000', '"at":"noon"'), /record 6 has no valid "at"/],
  [FROZEN.replace('d1","dump":"3', 'd1","dump":"4'), /record 8 is about another dump/],
  [FROZEN.replace('[1,2,3]', '['.repeat(100) + ']'.repeat(100)), /record 8 nests deeper/],
])('faulty file %# is refused with its cause, and changes nothing', async (text, cause) => {
  const log = memoryLog();
  await expect(load(log, text)).rejects.toThrow(cause);
  expect(await log.everything(DUMP.identity)).toEqual([]);
});

test('a file past the limit is refused unread', async () => {
  await expect(importInvestigation(memoryLog(), { size: LARGEST_FILE_BYTES + 1 })).rejects.toThrow('128 MiB');
});

test('a record with any field of the wrong type is refused by name, and can be imported once corrected', async () => {
  const text = readFileSync(new URL('every-kind.holdfast.txt', import.meta.url), 'utf8');
  const log = memoryLog();
  const { records } = JSON.parse(text);
  for (const [place, record] of records.entries()) {
    for (const field of Object.keys(record).filter((name) => name !== 'dump')) {
      const file = JSON.parse(text);
      file.records[place][field] = [null];
      await expect(load(log, JSON.stringify(file))).rejects.toThrow(
        new RegExp(`record ${place + 1} .*has no valid "${field}"`),
      );
    }
  }
  expect(await load(log, text)).toMatchObject({ added: records.length, unknown: 0 });
});
