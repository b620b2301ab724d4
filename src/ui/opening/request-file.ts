import type { OpenDump } from '../../tools/dumps/open-dump';
import { reportFailure } from '../widgets/toast';
import { pickFiles } from './pick-files';

/** Call from a click. Asks leave to read the remembered file; failing that, asks where the file is. */
export async function requestFile(dump: OpenDump): Promise<void> {
  try {
    // The remembered path may hold a newer dump by now.
    if (await dump.requestFile().catch(reportFailure)) return;
    const picked = await pickFiles();
    if (picked.length > 0) await dump.attach(picked);
  } catch (error) {
    reportFailure(error);
  }
}
