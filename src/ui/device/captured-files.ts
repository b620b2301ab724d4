import { signal } from '@preact/signals';
import { formatBytes } from '../../heap/wording';
import { type BrowserCapture, browserCaptures } from '../../storage/browser/captures';
import { dumps } from '../../tools/dumps/browser-dumps';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { go } from '../navigation/navigation';
import { confirmDialog } from '../widgets/dialog';
import { download } from '../widgets/download';
import { toast } from '../widgets/toast';

/** Goes up when one is deleted. */
export const deletions = signal(0);

const isOf = ({ file }: BrowserCapture, { origin }: OpenDump) =>
  origin.fileName === file.name && origin.fileBytes === file.size;

export const saveCapture = ({ file }: BrowserCapture): void => download(file.name, file);

export async function saveDump(dump: OpenDump): Promise<void> {
  const found = await browserCaptures.find(dump.fileName);
  if (found && isOf(found, dump)) saveCapture(found);
  else toast(`${dump.fileName} is not among the dumps taken from devices, so there is no copy here to save.`);
}

export async function deleteCapture(capture: BrowserCapture): Promise<void> {
  const { name, size } = capture.file;
  const confirmed = await confirmDialog({
    title: `Delete ${name}?`,
    message: `Unless you have saved it as a file, this is the only copy, and it cannot be brought back. Deleting it frees ${formatBytes(size)}, and closes it if it is open. Its index and notes stay until you forget them.`,
    confirm: 'Delete the dump',
    danger: true,
  });
  if (!confirmed) return;
  for (const dump of dumps.open.peek()) if (isOf(capture, dump)) dump.close();
  // The storage screen may have been in one of its tabs.
  go({ kind: 'storage' }, { replace: true });
  await browserCaptures.remove(name);
  deletions.value++;
  toast(`Deleted ${name}.`);
}
