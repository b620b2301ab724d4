import { FileWarning, FolderOpen } from 'lucide-preact';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { chooseFiles } from '../opening/open-files';
import { requestFile } from '../opening/request-file';
import { Button } from '../widgets/buttons';

export function FailedOpen({ dump }: { dump: OpenDump }) {
  const needsFile = dump.fileAccess.value === 'wanted';
  // A dump that opened before may open again: its worker may have died, or the new options may be at fault.
  const openedBefore = dump.summary.value;
  return (
    <div class="failed-open stack">
      <FileWarning />
      <div role="alert" class="stack">
        <h1>{needsFile ? `${dump.fileName} needs its file` : `${dump.fileName} did not open`}</h1>
        <p>{dump.problem.value}</p>
      </div>
      <div class="row hero-actions">
        {needsFile ? (
          <Button kind="primary" onClick={() => requestFile(dump)}>
            Allow access to the file
          </Button>
        ) : (
          <Button kind="primary" icon={FolderOpen} onClick={chooseFiles}>
            Open another file…
          </Button>
        )}
        {openedBefore && !needsFile && (
          // Another failure shows here, as this one does.
          <Button onClick={() => dump.reopen(openedBefore).catch(() => {})}>Open it again</Button>
        )}
        <Button onClick={() => dump.close()}>Close</Button>
      </div>
    </div>
  );
}
