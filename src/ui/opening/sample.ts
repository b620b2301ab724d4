import type { OpenDump } from '../../tools/dumps/open-dump';
import type { ChosenFile } from './pick-files';

const SAMPLE = 'sample.hprof.gz';

export async function fetchSample(): Promise<ChosenFile[]> {
  const response = await fetch(SAMPLE);
  if (!response.ok) throw new Error(`The sample could not be fetched (${response.status}).`);
  // A fixed date, or each fetch would look like an edited file and be indexed again.
  return [{ file: new File([await response.blob()], SAMPLE, { lastModified: 0 }) }];
}

/** The sample has no file on disk to go back to, but is always at hand. */
export function reattachSample(dump: OpenDump): void {
  if (dump.fileName !== SAMPLE || dump.origin.modified !== 0) return;
  dump
    .readable()
    .catch(() => {})
    .then(async () => dump.fileAccess.peek() === 'attached' || dump.attach(await fetchSample()))
    // A later release may ship another sample. This one then answers from its index.
    .catch(console.warn);
}
