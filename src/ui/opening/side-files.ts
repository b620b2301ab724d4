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
  for (const dump of targets) {
    dump
      .setMapping(file)
      .then(() => toast(`Names in ${dump.fileName} are now read through ${file.name}.`), reportFailure);
  }
}

export const chooseInvestigation = () =>
  void pickPlainFiles().then((chosen) => chosen.forEach(({ file }) => importFile(file)));

export const chooseMapping = (dump: OpenDump) =>
  void pickPlainFiles().then(([chosen]) => chosen && applyMapping(chosen.file, [dump]));
