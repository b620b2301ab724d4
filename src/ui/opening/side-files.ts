import type { OpenDump } from '../../tools/dumps/open-dump';
import { reportFailure, toast } from '../widgets/toast';
import { pickPlainFiles } from './pick-files';

export function importFile(file: File): void {
  import('../investigation/transfer')
    .then(({ mergeInvestigation }) => mergeInvestigation(file))
    .catch(reportFailure);
}

export function applyMapping(file: File, targets: OpenDump[]): void {
  if (targets.length === 0) {
    toast(
      `${file.name} is a mapping of obfuscated names. Open its heap dump first, or drop the two together.`,
      'danger',
    );
  }
  for (const dump of targets) applyTo(dump, file).catch(reportFailure);
}

async function applyTo(dump: OpenDump, file: File): Promise<void> {
  // A copy, because the next build overwrites the file.
  const mapping = { name: file.name, content: new Blob([await file.arrayBuffer()]) };
  const misfit = await dump.useMapping(mapping, 'all');
  if (misfit) toast(`Names in ${dump.fileName} stay as they were. ${misfit}`, 'danger');
  else toast(`Names in ${dump.fileName} are now read through ${file.name}.`);
}

export const chooseInvestigation = () =>
  void pickPlainFiles().then((chosen) => chosen.forEach(({ file }) => importFile(file)));

export const chooseMapping = (dump: OpenDump) =>
  void pickPlainFiles().then(([chosen]) => chosen && applyMapping(chosen.file, [dump]));
