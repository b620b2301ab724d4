import { expect, test, vi } from 'vitest';
import { dropOldCalls, logCall, newSessionId, sessionsIn } from '../../src/investigation/agent-log';
import { Notes } from '../../src/investigation/notes';
import { Stars } from '../../src/investigation/stars';
import { memoryLog, MemoryRecordStore } from '../support/memory-record-store';
import { seededRandom } from '../support/random';

const DUMP = 'abc123';
const HERE = { kind: 'overview' };
const copy = async (from, to) => to.merge(await from.everything(DUMP));

test('an edit replaces what it started from, and a note belongs to one dump', async () => {
  const store = new MemoryRecordStore();
  const notes = new Notes(memoryLog(store), DUMP);
  await notes.write(HERE, 'second', notes.write(HERE, 'first', []).base).saved;
  const [reopened, other] = [DUMP, 'other'].map((dump) => new Notes(memoryLog(store), dump));
  await Promise.all([reopened.loaded, other.loaded]);
  expect(reopened.at(HERE).text).toBe('second');
  expect(other.all.value).toEqual([]);
  reopened.write(HERE, '', reopened.at(HERE).parts);
  expect(reopened.all.value).toEqual([]);
});

test('copies that edit and merge in any order agree, and keep every word that nobody deleted', async () => {
  const { pick, chance } = seededRandom(7);
  const logs = [memoryLog(), memoryLog(), memoryLog()];
  const anyLog = () => pick(logs);
  const words = [];
  for (let step = 0; step < 40; step++) {
    if (chance(0.4)) await copy(anyLog(), anyLog());
    const notes = new Notes(anyLog(), DUMP);
    await notes.loaded;
    const { text = '', parts = [] } = notes.at(HERE) ?? {};
    words.push(`w${step}`);
    await notes.write(HERE, [...new Set(text.split(/\s+/)), `w${step}`].join(' '), parts).saved;
  }
  for (const from of logs) for (const to of logs) await copy(from, to);
  const texts = logs.map((log) => new Notes(log, DUMP).at(HERE).text);
  expect(new Set(texts).size).toBe(1);
  expect(new Set(texts[0].trim().split(/\s+/))).toEqual(new Set(words));
});

test('a star outlives a removal that had not seen it', async () => {
  const [a, b] = [memoryLog(), memoryLog()];
  const [starsA, starsB] = [a, b].map((log) => new Stars(log, DUMP));
  await starsA.set('0x10', true);
  await starsB.set('0x10', true);
  await starsA.set('0x10', false);
  expect(starsA.has('0x10')).toBe(false);
  await copy(b, a);
  expect(starsA.addresses.value).toEqual(['0x10']);
});

test('what storage refuses is reported, exported, and saved with the next write', async () => {
  const store = new MemoryRecordStore();
  const log = memoryLog(store);
  const notes = new Notes(log, DUMP);
  store.fault = new Error('the disk is full');
  await expect(notes.write(HERE, 'precious', []).saved).rejects.toThrow('full');
  expect(log.problem.value).toMatch(/could not be saved.*full/);
  expect(await log.everything(DUMP)).toMatchObject([{ text: 'precious' }]);
  store.fault = undefined;
  await new Stars(log, DUMP).set('0x10', true);
  expect(store.records.size).toBe(2);
  expect(log.problem.value).toBeUndefined();
});

test('a problem ends when what could not be saved is forgotten', async () => {
  const store = new MemoryRecordStore();
  const log = memoryLog(store);
  store.fault = new Error('the disk is full');
  await expect(new Notes(log, DUMP).write(HERE, 'doomed', []).saved).rejects.toThrow('full');
  store.fault = undefined;
  await log.forget(DUMP);
  await log.flush();
  expect(log.problem.value).toBeUndefined();
});

test('what could not be read is read again', async () => {
  const store = new MemoryRecordStore();
  await new Notes(memoryLog(store), DUMP).write(HERE, 'precious', []).saved;
  const failing = vi.spyOn(store, 'read').mockRejectedValue(new Error('the disk is away'));
  const log = memoryLog(store);
  await expect(new Notes(log, DUMP).loaded).rejects.toThrow('away');
  await log.flush();
  expect(log.problem.value).toMatch(/could not be read/);
  failing.mockRestore();
  await log.flush();
  const notes = new Notes(log, DUMP);
  await notes.loaded;
  expect([log.problem.value, notes.at(HERE).text]).toEqual([undefined, 'precious']);
});

test('the newest hundred sessions are kept, and every note', async () => {
  const log = memoryLog();
  const notes = new Notes(log, DUMP);
  await notes.write(HERE, 'stays', []).saved;
  const ids = Array.from({ length: 103 }, newSessionId);
  const call = {
    client: 'c',
    via: 'v',
    tool: 't',
    arguments: '{}',
    reason: 'r',
    verb: 'Did',
    outcome: 'answered',
  };
  for (const session of [...ids, ...ids])
    await logCall(log, DUMP, { ...call, session, milliseconds: 1, exposure: 'none' });
  const { sessions, loaded } = sessionsIn(log);
  await loaded;
  await dropOldCalls(log);
  expect(sessions.value.map(({ session }) => session)).toEqual(ids.slice(3).reverse());
  expect(await log.everything(DUMP)).toHaveLength(201);
});
