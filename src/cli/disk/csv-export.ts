import { randomUUID } from 'node:crypto';
import {
  appendFileSync,
  lstatSync,
  mkdirSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { Refusal } from '../../heap/refusal';
import { BYTE_ORDER_MARK, type CsvDestination } from '../../tools/sql/destination';

const drafts = new Set<string>();
process.on('exit', () => drafts.forEach((draft) => rmSync(draft, { force: true })));

/** A model chooses the name, and heap text may have told it what to choose. */
export async function startCsvExport(
  { exportFolder }: { exportFolder?: string },
  file: string,
  dumpPath: string | undefined,
): Promise<CsvDestination> {
  const folder = exportFolder ?? (dumpPath && dirname(dumpPath));
  if (!folder) {
    throw new Refusal('This dump was not opened by its path. Open it that way, or set HOLDFAST_EXPORT_DIR.');
  }
  const explained = <Result>(work: () => Result): Result => {
    try {
      return work();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      throw code ? new Refusal(`${file} could not be written in ${folder} (${code}).`) : error;
    }
  };
  if (exportFolder) explained(() => mkdirSync(exportFolder, { recursive: true }));
  const target = explained(() => checkedTarget(folder, file));
  const draft = join(dirname(target), `.holdfast-${randomUUID()}.part`);
  explained(() => writeFileSync(draft, '', { flag: 'wx' }));
  drafts.add(draft);
  return {
    async write(text, isFirst) {
      // A query that was stopped may have had rows on their way.
      if (!drafts.has(draft)) return;
      explained(() => (isFirst ? writeFileSync(draft, BYTE_ORDER_MARK + text) : appendFileSync(draft, text)));
    },
    finish: async () =>
      explained(() => {
        checkedTarget(folder, file);
        // Claims the name, which a rename alone would take from whatever has it.
        writeFileSync(target, '', { flag: 'wx' });
        renameSync(draft, target);
        drafts.delete(draft);
        return target;
      }),
    discard: async () => void (drafts.delete(draft) && rmSync(draft, { force: true })),
  };
}

function checkedTarget(folder: string, file: string): string {
  const refuse = (why: string) =>
    new Refusal(`${why} Give a new name ending in .csv, to be made in ${folder}.`);
  if (!/[^\\/]\.csv$/i.test(file) || /\p{Cc}/u.test(file)) throw refuse('Only a .csv file can be written.');
  const inside = relative(folder, resolve(folder, file));
  const steps = inside.split(sep);
  // On Windows, a colon would name a hidden stream of another file.
  if ([...file.split(/[\\/]/), ...steps].includes('..') || isAbsolute(inside) || inside.includes(':')) {
    throw refuse('The file must be inside the export folder, with no ".." in its path.');
  }
  let path = realpathSync(folder);
  for (const [depth, step] of steps.entries()) {
    const found = lstatSync((path = join(path, step)), { throwIfNoEntry: false });
    if (found?.isSymbolicLink()) throw refuse(`${path} is a symbolic link.`);
    if (depth === steps.length - 1) {
      if (found) throw refuse(`${path} exists already, and no file is replaced.`);
    } else if (!found?.isDirectory()) throw refuse(`There is no folder ${path}.`);
  }
  return path;
}
