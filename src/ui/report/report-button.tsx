import { FileDown } from 'lucide-preact';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { Button } from '../widgets/buttons';
import { showDialog } from '../widgets/dialog';

export async function showReportDialog(dump: OpenDump): Promise<void> {
  const { ReportDialog } = await import('./report-dialog');
  await showDialog((close) => <ReportDialog dump={dump} onClose={() => close()} />);
}

export function ReportButton({ dump }: { dump: OpenDump }) {
  return (
    <Button icon={FileDown} onClick={() => showReportDialog(dump)}>
      Report…
    </Button>
  );
}
