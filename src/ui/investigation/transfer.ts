import { records } from '../../investigation/browser-records';
import {
  exportInvestigation,
  importInvestigation,
  investigationFileName,
} from '../../investigation/investigation-file';
import { dumps } from '../../tools/dumps/browser-dumps';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { download } from '../widgets/download';
import { plural } from '../widgets/format';
import { toast } from '../widgets/toast';
import { recordedFor } from './recorded';

export async function downloadInvestigation(dump: OpenDump): Promise<void> {
  const about = recordedFor(dump);
  const text = await exportInvestigation(records, about);
  download(investigationFileName(about), new Blob([text], { type: 'application/json' }));
}

export async function mergeInvestigation(file: File): Promise<void> {
  const { dump, added, alreadyHere } = await importInvestigation(records, file);
  const isOpen = dumps.open.value.some(({ identity }) => identity.value === dump.identity);
  const sentences = [
    `Imported ${plural(added, 'record')} about ${dump.fileName}.`,
    alreadyHere > 0 && `${plural(alreadyHere, 'was', 'were')} already here.`,
    !isOpen && 'That dump is not open; they will show when it is.',
  ];
  toast(sentences.filter(Boolean).join(' '));
}
