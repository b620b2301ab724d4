import { useEffect, useMemo, useState } from 'preact/hooks';
import { records } from '../../investigation/browser-records';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { writeReport, type ReportOptions } from '../../tools/report/report';
import { Button, Segmented } from '../widgets/buttons';
import { Dialog } from '../widgets/dialog';
import { download } from '../widgets/download';
import { ProgressBar } from '../widgets/states';
import { copyText, reportFailure } from '../widgets/toast';

const FORMATS = [
  { value: 'html', label: 'HTML', extension: 'html' },
  { value: 'markdown', label: 'Markdown', extension: 'md' },
] as const;

export function ReportDialog({ dump, onClose }: { dump: OpenDump; onClose(): void }) {
  const [format, setFormat] = useState<ReportOptions['format']>('html');
  const [withValues, setWithValues] = useState(false);
  const [progress, setProgress] = useState<number>();
  const closing = useMemo(() => new AbortController(), []);
  useEffect(() => () => closing.abort(), []);

  async function write(deliver: (report: string) => void) {
    const source = {
      fileName: dump.fileName,
      identity: dump.identity.value,
      ask: dump.ask.bind(dump),
      records,
    };
    const { signal } = closing;
    try {
      deliver(
        await writeReport(source, {
          format,
          values: withValues ? 'masked' : 'none',
          signal,
          onProgress: setProgress,
        }),
      );
      onClose();
    } catch (error) {
      if (!signal.aborted) reportFailure(error);
      setProgress(undefined);
    }
  }
  const { extension } = FORMATS.find(({ value }) => value === format)!;
  const save = (report: string) =>
    download(`${dump.fileName}.report.${extension}`, new Blob([report], { type: `text/${format}` }));
  const disabled = progress !== undefined;
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      {format === 'markdown' && (
        <Button disabled={disabled} onClick={() => write((report) => copyText(report, 'the report'))}>
          Copy
        </Button>
      )}
      <Button kind="primary" disabled={disabled} onClick={() => write(save)}>
        Download
      </Button>
    </>
  );
  return (
    <Dialog title="Report" onClose={onClose} actions={actions}>
      <p>One file to attach to a ticket, with the overview, suspects, leaks, verdicts and notes.</p>
      <div class="row">
        <Segmented label="Format" options={FORMATS} value={format} onChange={setFormat} />
      </div>
      <label class="row">
        <input type="checkbox" checked={withValues} onChange={() => setWithValues(!withValues)} />
        Include values from the heap: map keys and thread names
      </label>
      <p class="muted">
        Without this, values that notes and verdicts quote are hidden too. Likely credentials are always
        masked.
      </p>
      {disabled && <ProgressBar label="Writing the report" fraction={progress} />}
    </Dialog>
  );
}
