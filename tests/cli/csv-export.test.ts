import { mkdirSync, readdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startCsvExport } from '../../src/cli/disk/csv-export';
import { temporaryFolder } from '../support/files';

test("an export appears whole, in the export folder or else the dump's", async () => {
  const [beside, exportFolder] = [temporaryFolder(), temporaryFolder()].map((each) => realpathSync(each));
  for (const [agent, folder] of [
    [{}, beside],
    [{ exportFolder }, exportFolder],
  ] as const) {
    const out = await startCsvExport(agent, 'rows.csv', join(beside, 'a.hprof'));
    await out.write('a false start\n', true);
    await out.write('a\n', true);
    await out.write('b\n', false);
    expect(readdirSync(folder)).not.toContain('rows.csv');
    expect(await out.finish()).toBe(join(folder, 'rows.csv'));
    await out.discard();
    expect(readdirSync(folder)).toEqual(['rows.csv']);
    expect(readFileSync(join(folder, 'rows.csv'), 'utf8')).toBe('\uFEFFa\nb\n');
  }
});

test('no name leads outside the folder, through a link, or onto a file', async () => {
  const [exportFolder, outside] = [temporaryFolder(), temporaryFolder()];
  mkdirSync(join(exportFolder, 'sub'));
  writeFileSync(join(exportFolder, 'taken.csv'), 'mine');
  symlinkSync(outside, join(exportFolder, 'door'));
  symlinkSync(join(outside, 'new.csv'), join(exportFolder, 'dangling.csv'));
  const before = readdirSync(exportFolder, { recursive: true });
  const refusals = {
    'rows.txt': 'Only a .csv',
    'rows.csv.sh': 'Only a .csv',
    'a\0.csv': 'Only a .csv',
    '../rows.csv': 'inside the export folder',
    'sub/../rows.csv': 'inside the export folder',
    '..\\rows.csv': 'inside the export folder',
    [join(outside, 'rows.csv')]: 'inside the export folder',
    'door/rows.csv': 'symbolic link',
    'dangling.csv': 'symbolic link',
    'taken.csv': 'exists already',
    'none/rows.csv': 'There is no folder',
    [`${'x'.repeat(300)}.csv`]: 'ENAMETOOLONG',
  };
  for (const [file, why] of Object.entries(refusals)) {
    await expect(startCsvExport({ exportFolder }, file, undefined), file).rejects.toThrow(why);
  }
  await expect(startCsvExport({}, 'rows.csv', undefined)).rejects.toThrow('HOLDFAST_EXPORT_DIR');
  expect(readdirSync(exportFolder, { recursive: true })).toEqual(before);
  expect(readdirSync(outside)).toEqual([]);
});

test('a file that takes the name during the export is kept', async () => {
  const exportFolder = temporaryFolder();
  const out = await startCsvExport({ exportFolder }, 'rows.csv', undefined);
  writeFileSync(join(exportFolder, 'rows.csv'), 'mine');
  await expect(out.finish()).rejects.toThrow('exists already');
  await out.discard();
  expect(readdirSync(exportFolder)).toEqual(['rows.csv']);
  expect(readFileSync(join(exportFolder, 'rows.csv'), 'utf8')).toBe('mine');
});
