import { expect, test } from 'vitest';
import { commandFunctions } from '../../src/cli/window/command-functions';
import { FolderRecords } from '../../src/storage/node/folder-records';
import { RecordExchange } from '../../src/webmcp/pairing/record-exchange';
import { temporaryFolder } from '../support/files';
import { startTools } from '../support/tools';
import { shop } from './shop';

test('each side gets records of any kind that it lacks, and what the window forgets does not come back', async () => {
  const { host, records, open } = startTools();
  const dump = (await open('a.hprof', shop().bytes)).identity.value;
  const record = (id: string, about = dump) => ({
    id,
    dump: about,
    kind: 'of a later release',
    version: 9,
    at: 1,
  });
  const folder = new FolderRecords(temporaryFolder());
  await folder.write({ added: [record('theirs'), record('elsewhere', 'closed')] });
  await records.merge([record('ours')]);

  const failures = [];
  const command: any = commandFunctions(new Map(), undefined, folder);
  const exchange = new RecordExchange(host, command, (error) => failures.push(error));
  await exchange.start();
  const bothSides = () =>
    Promise.all([records, folder].map(async (side) => (await side.ids({ dump })).sort()));
  expect(await bothSides()).toEqual(Array(2).fill(['ours', 'theirs']));
  expect(await records.everything('closed')).toEqual([record('elsewhere', 'closed')]);

  await records.forget(dump);
  await exchange.exchange();
  expect(await bothSides()).toEqual([[], []]);
  expect(failures).toEqual([]);
  exchange.stop();
});
