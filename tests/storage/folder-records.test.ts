import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RecordLog } from '../../src/investigation/record-log';
import { FolderRecords } from '../../src/storage/node/folder-records';
import { temporaryFolder } from '../support/files';

const record = (id: string, more = {}) => ({ id, dump: 'd1', kind: 'mark', version: 1, at: 1, ...more });

test('any id, kind or dump is stored inside the folder and comes back as it was', async () => {
  const parent = temporaryFolder();
  const store = new FolderRecords(join(parent, 'records'));
  const texts = ['plain', 'Plain', '../../up', '..', '.stamp', '_x', 'x'.repeat(5000), 'é\0/'];
  await store.write({
    added: texts.flatMap((text) => [record(text), record(`${text}2`, { dump: text, kind: text })]),
  });
  expect(readdirSync(parent)).toEqual(['records']);
  expect((await store.ids({ dump: 'd1' })).sort()).toEqual(texts.toSorted());
  for (const text of texts) expect(await store.read({ kind: text })).toMatchObject([{ dump: text }]);

  await store.write({ added: [record('plain', { at: 2 })], removed: texts.slice(1) });
  expect(await store.read({ dump: 'd1' })).toEqual([record('plain')]);
});

test("a log follows another process's additions and removals, and passes over a damaged file", async () => {
  const folder = temporaryFolder();
  const [ours, theirs] = [new FolderRecords(folder), new FolderRecords(folder)];
  await theirs.write({ added: [record('a')] });
  writeFileSync(join(folder, 'd1', 'mark', 'cut.json'), '{"id":');
  const { records, loaded } = new RecordLog(ours).view({ kind: 'mark', version: 1, fields: {} }, 'd1');
  await loaded;
  expect(records.value).toEqual([record('a')]);
  await theirs.write({ added: [record('b')], removed: ['a'] });
  ours.catchUp();
  expect(records.value).toEqual([record('b')]);
});
