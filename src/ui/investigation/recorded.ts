import { records } from '../../investigation/browser-records';
import { Notes } from '../../investigation/notes';
import { Stars } from '../../investigation/stars';
import { Verdicts } from '../../investigation/verdicts';
import type { OpenDump } from '../../tools/dumps/open-dump';

const byIdentity = new Map<
  string,
  { identity: string; fileName: string; notes: Notes; stars: Stars; verdicts: Verdicts }
>();

/** What has been recorded about a readable dump. */
export function recordedFor(dump: OpenDump) {
  const identity = dump.identity.value;
  if (!identity) throw new Error(`${dump.fileName} has not been read yet.`);
  const recorded = byIdentity.get(identity) ?? {
    identity,
    fileName: dump.fileName,
    notes: new Notes(records, identity),
    stars: new Stars(records, identity),
    verdicts: new Verdicts(records, identity),
  };
  byIdentity.set(identity, recorded);
  return recorded;
}

/** The log keeps what it could not store, and the window shows its `problem` until it can. */
export const leaveToLog = (saved: Promise<void>): void => void saved.catch(() => {});

export function toggleStar(dump: OpenDump, address: string): void {
  const { stars } = recordedFor(dump);
  leaveToLog(stars.set(address, !stars.has(address)));
}
