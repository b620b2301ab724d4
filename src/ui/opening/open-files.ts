import type { RecentDump } from '../../storage/recent-dumps';
import { dumps } from '../../tools/dumps/browser-dumps';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { offerToLink } from '../navigation/follow-link';
import { activeDump, showDump } from '../navigation/navigation';
import { reportFailure } from '../widgets/toast';
import { kindOf, type FileKind } from './file-kind';
import { pickFiles, withFile, type ChosenFile } from './pick-files';
import { fetchSample } from './sample';
import { applyMapping, importFile } from './side-files';

/** Does the right thing with each file: opens a dump, applies a mapping, merges an investigation. */
export async function openFiles(chosen: ChosenFile[]): Promise<void> {
  const kinds = await Promise.all(chosen.map(({ file }) => kindOf(file)));
  const ofKind = (kind: FileKind) => chosen.filter((_, at) => kinds[at] === kind);
  const opened = await dumps.openFiles(ofKind('dump'));
  opened.forEach(present);
  for (const { file } of ofKind('investigation')) importFile(file);
  const shown = activeDump.peek();
  const toRename = opened.length > 0 || !shown ? opened : [shown];
  for (const { file } of ofKind('mapping')) applyMapping(file, toRename);
}

function present(dump: OpenDump): void {
  showDump(dump);
  void offerToLink(dump);
}

export const chooseFiles = () => void pickFiles().then(openFiles).catch(reportFailure);

export const openHandles = (handles: FileSystemFileHandle[]) =>
  void Promise.all(handles.map(withFile)).then(openFiles).catch(reportFailure);

export const openRecent = (recent: RecentDump) => void dumps.openRecent(recent).then(present, reportFailure);

export const openSample = () => void fetchSample().then(openFiles).catch(reportFailure);
