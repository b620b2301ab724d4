import { randomUUID } from 'node:crypto';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { BYTE_ORDER_MARK, checkedCsvName, type CsvDestination } from './destination';

/** Writes beside the file and then renames, so it appears whole or not at all, and a link in its place is not followed. */
export function csvInFolder(folder: string, file: string): CsvDestination {
  const path = resolve(folder, checkedCsvName(file));
  const partial = resolve(folder, `.${randomUUID()}.partial`);
  let writing: Promise<unknown> = Promise.resolve();
  async function write(text: string, isFirst: boolean) {
    if (isFirst) await mkdir(folder, { recursive: true, mode: 0o700 });
    await writeFile(partial, isFirst ? BYTE_ORDER_MARK + text : text, {
      flag: isFirst ? 'w' : 'a',
      mode: 0o600,
    });
  }
  return {
    write: (text, isFirst) => (writing = write(text, isFirst)),
    finish: () => rename(partial, path).then(() => path),
    discard: () => Promise.allSettled([writing]).then(() => rm(partial, { force: true })),
  };
}
