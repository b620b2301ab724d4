import { plural } from '../../heap/wording';
import { records } from '../../investigation/browser-records';
import {
  exportInvestigation,
  importInvestigation,
  investigationFileName,
  type DumpName,
  type ImportResult,
} from '../../investigation/investigation-file';
import { dumps } from '../../tools/dumps/browser-dumps';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { download } from '../widgets/download';
import { toast } from '../widgets/toast';
import { recordedFor } from './recorded';

const loadChats = () => import('../../chat/conversations');

export async function downloadInvestigation(dump: OpenDump): Promise<void> {
  const about = recordedFor(dump);
  const text = await exportText(about);
  download(investigationFileName(about), new Blob([text], { type: 'application/json' }));
}

export async function exportText(dump: DumpName): Promise<string> {
  await (await loadChats()).eraseRemovedChats(records, dump.identity);
  return exportInvestigation(records, dump);
}

export async function importFile(file: File): Promise<ImportResult> {
  const { CHAT_KINDS, eraseRemovedChats } = await loadChats();
  const result = await importInvestigation(records, file, CHAT_KINDS);
  await eraseRemovedChats(records, result.dump.identity);
  return result;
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
