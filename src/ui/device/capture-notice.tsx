import { Download, X } from 'lucide-preact';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { Button, IconButton } from '../widgets/buttons';
import { Notice } from '../widgets/states';
import { reportFailure } from '../widgets/toast';
import { saveDump } from './captured-files';
import { freshCaptures } from './page-devices';

/** Above a dump that has just been taken. */
export function CaptureNotice({ dump }: { dump: OpenDump }) {
  const capture = freshCaptures.value.find(({ fileName }) => fileName === dump.fileName);
  if (!capture) return null;
  const dismiss = () => (freshCaptures.value = freshCaptures.value.filter((other) => other !== capture));
  const actions = (
    <>
      <Button icon={Download} onClick={() => saveDump(dump).catch(reportFailure)}>
        Save as a file
      </Button>
      <IconButton icon={X} label="Dismiss" onClick={dismiss} />
    </>
  );
  return (
    <Notice kind={capture.warnings.length > 0 ? 'warning' : 'info'} actions={actions}>
      {['This dump is kept in this browser, and no longer on the device.', ...capture.warnings].join(' ')}
    </Notice>
  );
}
