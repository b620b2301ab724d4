import { useState } from 'preact/hooks';
import { records } from '../../investigation/browser-records';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { CaptureNotice } from '../device/capture-notice';
import { AutosavePaused } from '../investigation/keeping-notice';
import { downloadInvestigation } from '../investigation/transfer';
import { unmetLink } from '../navigation/follow-link';
import { requestFile } from '../opening/request-file';
import { titleOf } from '../screens';
import { Button } from '../widgets/buttons';
import { Notice } from '../widgets/states';
import { reportFailure } from '../widgets/toast';

/** What a person must know on every view of a readable dump. */
export function Banners({ dump }: { dump: OpenDump }) {
  const unsaved = records.problem.value;
  return (
    <>
      <Warnings warnings={dump.warnings.value} />
      {unsaved && (
        <Notice
          kind="danger"
          actions={
            <Button onClick={() => downloadInvestigation(dump).catch(reportFailure)}>Export them</Button>
          }
        >
          {unsaved}
        </Notice>
      )}
      {dump.fileAccess.value === 'wanted' && (
        <Notice
          actions={
            <>
              <Button kind="primary" onClick={() => requestFile(dump)}>
                Allow access
              </Button>
              <Button onClick={() => dump.declineFile()}>Not now</Button>
            </>
          }
        >
          Only the index of {dump.fileName} is open. Strings and other values are read from the file itself.
        </Notice>
      )}
      <CaptureNotice dump={dump} />
      <CacheProblem problem={dump.cacheProblem.value} />
      <AutosavePaused />
    </>
  );
}

/** These cannot be dismissed: every figure below depends on them. */
function Warnings({ warnings }: { warnings: string[] }) {
  const [all, setAll] = useState(false);
  if (warnings.length === 0) return null;
  const more = warnings.length > 1 && (
    <Button aria-expanded={all} onClick={() => setAll(!all)}>
      {all ? 'Show less' : `${warnings.length - 1} more`}
    </Button>
  );
  return (
    <Notice kind="warning" actions={more}>
      {(all ? warnings : warnings.slice(0, 1)).map((warning) => (
        <p>{warning}</p>
      ))}
    </Notice>
  );
}

function CacheProblem({ problem }: { problem: string | undefined }) {
  const [dismissed, setDismissed] = useState<string>();
  if (!problem || problem === dismissed) return null;
  return <Notice actions={<Button onClick={() => setDismissed(problem)}>Dismiss</Button>}>{problem}</Notice>;
}

/** The person answered a link with a file that is not its dump, or does not open. */
export function UnmetLink({ dump }: { dump: OpenDump }) {
  const link = unmetLink.value;
  if (!link || dump.state.value === 'indexing') return null;
  return (
    <Notice
      kind="warning"
      actions={<Button onClick={() => (unmetLink.value = undefined)}>Forget the link</Button>}
    >
      The link to {titleOf(link.place)} still needs {link.fileName}
      {link.identity && `~${link.identity}`}: this{' '}
      {dump.state.value === 'failed' ? 'file did not open' : 'is another dump'}. Drop the right one to follow
      it. An archive and the dump inside it count as two.
    </Notice>
  );
}
