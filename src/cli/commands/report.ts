import { statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { parseArgs } from 'node:util';
import { formatBytes, plural } from '../../heap/wording';
import type { RecordLog } from '../../investigation/record-log';
import { Verdicts } from '../../investigation/verdicts';
import { nodeDumps } from '../../tools/dumps/node-dumps';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { writeReport } from '../../tools/report/report';
import { absolutePath, existingFile, pickPath } from '../disk/dump-paths';
import { readText } from '../disk/local-files';
import { LocalHost } from '../local-host';
import { showProgress } from '../progress-bar';
import { complain, EXIT, type ExitCode, harmless, print, valuesFrom } from '../terminal';

const OPTIONS = {
  out: { type: 'string', short: 'o' },
  format: { type: 'string' },
  values: { type: 'string' },
  mapping: { type: 'string' },
  'fail-on-leak': { type: 'boolean' },
} as const;

/** `holdfast report DUMP` */
export default async function report(args: string[]): Promise<ExitCode> {
  const { values: options, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (positionals.length !== 1) throw new Error('Name one dump: holdfast report DUMP');
  const path = existingFile(absolutePath(positionals[0]));
  const out = options.out && checkedOutput(absolutePath(options.out), path);
  const format = options.format ?? (out && /\.html?$/i.test(out) ? 'html' : 'markdown');
  if (format !== 'html' && format !== 'markdown') throw new Error('The format is markdown or html.');
  // Not HOLDFAST_VALUES: that is about agents, and a report is passed on.
  const values = valuesFrom(options.values ?? 'none');
  const mappingPath = options.mapping && absolutePath(options.mapping);
  const mapping = mappingPath
    ? { name: basename(mappingPath), content: await readText(mappingPath) }
    : undefined;

  const dumps = nodeDumps();
  const local = new LocalHost(dumps, {});
  const { records } = local.host;
  const hideProgress = showProgress(dumps, 'Writing the report…');
  try {
    const [dump] = await dumps.openFiles(pickPath(path));
    await dump.readable();
    const misfit = mapping && (await dump.useMapping(mapping, 'all'));
    if (misfit) throw new Error(misfit);
    const source = {
      fileName: dump.fileName,
      identity: dump.identity.peek(),
      ask: dump.ask.bind(dump),
      records,
    };
    const text = await writeReport(source, { format, values });
    hideProgress();
    await (out ? writeFile(out, text) : print(harmless(text.trimEnd())));
    return options['fail-on-leak'] ? await checkForLeaks(dump, records) : EXIT.done;
  } finally {
    hideProgress();
    await local.close();
  }
}

/** Before the work, so that a slip costs no minutes and no dump. */
function checkedOutput(out: string, dump: string): string {
  const [target, folder, input] = [out, dirname(out), dump].map((path) =>
    statSync(path, { throwIfNoEntry: false }),
  );
  if (!folder?.isDirectory()) throw new Error(`There is no folder ${dirname(out)}.`);
  if (target?.isDirectory()) throw new Error(`${out} is a folder. Name a file.`);
  if ((target?.ino === input?.ino && target?.dev === input?.dev) || /\.hprof(\.gz)?$/i.test(out)) {
    throw new Error(`${out} names a dump. Write the report to another file.`);
  }
  return out;
}

async function checkForLeaks(dump: OpenDump, records: RecordLog): Promise<ExitCode> {
  const recorded = new Verdicts(records, dump.identity.peek());
  await recorded.loaded;
  const { leaks, notRun } = await dump.ask(
    'leaks',
    { verdicts: recorded.all.peek() },
    { visibility: 'none' },
  );
  const held = leaks.filter(({ isOnTheWayOut }) => !isOnTheWayOut);
  if (held.length > 0) {
    const lines = held.map(({ name, retainedBytes }) => `  ${name} (${formatBytes(retainedBytes)})`);
    await complain([`${dump.fileName} has ${plural(held.length, 'leak')}:`, ...lines].join('\n'));
    return EXIT.leaks;
  }
  // A check must not pass because it could not look.
  const blind = dump.summary.peek()?.damaged ? dump.warnings.peek().join(' ') : notRun;
  if (blind) throw new Error(`No leak was found, but one cannot be ruled out. ${blind}`);
  return EXIT.done;
}
