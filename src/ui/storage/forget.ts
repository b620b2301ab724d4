import { formatBytes, plural } from '../../heap/wording';
import { records } from '../../investigation/browser-records';
import { bytesIn } from '../../storage/dump-cache';
import type { RecentDump } from '../../storage/recent-dumps';
import { dumps } from '../../tools/dumps/browser-dumps';
import { stopAutosave } from '../investigation/autosave';
import { go } from '../navigation/navigation';
import { confirmDialog } from '../widgets/dialog';
import { toast } from '../widgets/toast';

/** Notes, stars and log entries, with every edit of them. */
export async function recordsAbout({ identities }: Pick<RecentDump, 'identities'>): Promise<number> {
  return (await Promise.all(identities.map((dump) => records.ids({ dump })))).flat().length;
}

const openCopiesOf = ({ fingerprint }: RecentDump) =>
  dumps.open.peek().filter((dump) => dump.origin.fingerprint === fingerprint);

/** An open dump reads from its cache, and may still be writing to it. */
function closeCopiesOf(dump: RecentDump): void {
  for (const open of openCopiesOf(dump)) open.close();
  // This screen may have been in one of its tabs.
  go({ kind: 'storage' }, { replace: true });
}

const closing = (dump: RecentDump) => (openCopiesOf(dump).length > 0 ? 'The dump will be closed. ' : '');

export async function forgetIndex(dump: RecentDump): Promise<void> {
  const bytes = formatBytes(bytesIn(dumps.library.cachedOf(dump.fingerprint)));
  const message = `${closing(dump)}This frees ${bytes}. Notes, stars and logs stay, and opening the dump again will need its file.`;
  if (
    !(await confirmDialog({
      title: `Forget the index of ${dump.fileName}?`,
      message,
      confirm: 'Forget index',
    }))
  )
    return;
  closeCopiesOf(dump);
  await dumps.library.forgetIndex(dump.fingerprint);
  toast(`Freed ${bytes}.`);
}

export async function forgetEverything(dump: RecentDump): Promise<void> {
  const count = await recordsAbout(dump);
  const loss =
    count > 0
      ? `It also erases ${plural(count, 'record')} of notes, stars and agent logs, which cannot be rebuilt: export the investigation first to keep them.`
      : 'Nothing has been recorded about it.';
  const message = `${closing(dump)}This removes its index, its mapping and its place in the recent list. ${loss} The dump’s file is not touched.`;
  const title = `Forget everything about ${dump.fileName}?`;
  if (!(await confirmDialog({ title, message, confirm: 'Forget everything', danger: true }))) return;
  closeCopiesOf(dump);
  // The records first: if that fails, the dump is still listed, to try again.
  for (const identity of dump.identities) await forgetRecords(identity);
  await dumps.library.forget(dump.fingerprint);
  toast(`Forgot ${dump.fileName}.`);
}

/** The identities with records and no row of their own: imported, copied by pairing, or `''` for calls about no dump. */
export async function otherRecords(): Promise<{ identities: string[]; count: number }> {
  await dumps.loaded;
  const listed = new Set(dumps.recent.peek().flatMap(({ identities }) => identities));
  const identities = (await records.dumps()).filter((identity) => !listed.has(identity));
  return { identities, count: await recordsAbout({ identities }) };
}

export async function forgetOtherRecords(): Promise<void> {
  const { identities, count } = await otherRecords();
  const message = `This erases ${plural(count, 'record')} of notes, stars and agent logs, which cannot be rebuilt.`;
  const title = 'Forget the other records?';
  if (!(await confirmDialog({ title, message, confirm: 'Forget them', danger: true }))) return;
  for (const identity of identities) await forgetRecords(identity);
  toast(`Forgot ${plural(count, 'record')}.`);
}

async function forgetRecords(identity: string): Promise<void> {
  await stopAutosave(identity);
  await records.forget(identity);
}
