import { plural } from '../../heap/wording';
import { records } from '../../investigation/browser-records';
import {
  exportInvestigation,
  importInvestigation,
  investigationFileName,
  type ImportResult,
} from '../../investigation/investigation-file';
import { dumps } from '../../tools/dumps/browser-dumps';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { download } from '../widgets/download';
import { toast } from '../widgets/toast';
import { recordedFor } from './recorded';

export async function downloadInvestigation(dump: OpenDump): Promise<void> {
  const about = recordedFor(dump);
  const text = await exportInvestigation(records, about);
  download(investigationFileName(about), new Blob([text], { type: 'application/json' }));
}

export async function importFile(file: File): Promise<ImportResult> {
  const { CHAT_KINDS } = await import('../../chat/conversations');
  return importInvestigation(records, file, CHAT_KINDS);
}

export async function mergeInvestigation(file: File): Promise<void> {
  const { dump, added, alreadyHere, unknown } = await importFile(file);
  const isOpen = dumps.open.value.some(({ identity }) => identity.value === dump.identity);
  const sentences = [
    `Imported ${plural(added, 'record')} about ${dump.fileName}.`,
    alreadyHere > 0 && `${plural(alreadyHere, 'was', 'were')} already here.`,
    unknown > 0 && `${plural(unknown, 'is', 'are')} of a kind that this version keeps and cannot show.`,
    !isOpen && 'That dump is not open; they will show when it is.',
  ];
  toast(sentences.filter(Boolean).join(' '));
}
