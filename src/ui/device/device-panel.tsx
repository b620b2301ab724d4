import { RefreshCw, ShieldQuestionMark } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { DeviceEntry } from '../../device/bus';
import type { CaptureProgress } from '../../device/capture';
import type { Devices } from '../../device/devices';
import { UNAUTHORISED } from '../../device/problems';
import type { AppProcess } from '../../device/processes';
import { formatBytes } from '../../heap/wording';
import { dumps } from '../../tools/dumps/browser-dumps';
import { showDump } from '../navigation/navigation';
import { Button, IconButton } from '../widgets/buttons';
import { messageOf } from '../widgets/format';
import { Empty, Failed, Loading, Notice, ProgressBar } from '../widgets/states';
import { useWork } from '../widgets/use-answer';
import { ProcessList } from './process-list';

interface Reach {
  devices: Devices;
  entry: DeviceEntry;
}

/** One device: connects, lists its processes, and dumps the one that is chosen. */
export function DevicePanel(props: Reach & { back: ComponentChildren; onOpened(): void }) {
  const { devices, entry, back, onOpened } = props;
  const [asking, setAsking] = useState(false);
  const [process, setProcess] = useState<AppProcess>();
  const [failure, setFailure] = useState<unknown>();
  const [leaving] = useState(() => new AbortController());
  useEffect(() => () => leaving.abort(), []);
  const surveyed = useWork(
    ({ signal }) => {
      devices.hold(entry.serial, leaving.signal);
      const task = { signal: signal!, onAsking: () => setAsking(true) };
      return devices.survey(entry.serial, task).finally(() => setAsking(false));
    },
    [entry],
  );
  const refresh = () => {
    setFailure(undefined);
    surveyed.retry();
  };
  const { value: survey, error } = surveyed;

  function content() {
    if (process) {
      const onEnd = (failure?: unknown) => {
        setProcess(undefined);
        setFailure(failure);
      };
      return <Capturing {...{ devices, entry, process, onOpened, onEnd }} />;
    }
    if (error !== undefined) return <Failed error={error} onRetry={refresh} />;
    if (asking) return <Asking />;
    if (!survey) return <Loading label="Connecting…" />;
    return (
      <>
        {failure !== undefined && <Notice kind="danger">{messageOf(failure)}</Notice>}
        <ProcessList survey={survey} onChoose={setProcess} />
      </>
    );
  }

  return (
    <>
      <div class="row">
        {!process && back}
        <strong class="truncate" title={survey?.build.fingerprint}>
          {survey?.build.model || entry.model || entry.serial}
        </strong>
        <span class="muted spacer">{survey && `API ${survey.build.apiLevel}`}</span>
        {survey && !process && (
          <IconButton icon={RefreshCw} label="List the processes again" onClick={refresh} />
        )}
      </div>
      {content()}
    </>
  );
}

const Asking = () => (
  <div role="status">
    <Empty icon={ShieldQuestionMark} title="Look at the device">
      {UNAUTHORISED}
    </Empty>
  </div>
);

interface CapturingProps extends Reach {
  process: AppProcess;
  onOpened(): void;
  /** Without a failure, it was cancelled. */
  onEnd(failure?: unknown): void;
}

/** The dump is taken for as long as this is drawn, so closing the dialog cancels it too. */
function Capturing({ devices, entry, process, onOpened, onEnd }: CapturingProps) {
  const [progress, setProgress] = useState<CaptureProgress | 'asking'>({ phase: 'dumping', bytes: 0 });
  useEffect(() => {
    const stop = new AbortController();
    const task = { signal: stop.signal, onProgress: setProgress, onAsking: () => setProgress('asking') };
    devices
      .dumpHeap(entry.serial, process.pid, task)
      .then(({ picked }) => dumps.openFiles([picked]))
      .then(
        ([dump]) => {
          showDump(dump);
          if (!stop.signal.aborted) onOpened();
        },
        (error: unknown) => stop.signal.aborted || onEnd(error),
      );
    return () => stop.abort();
  }, []);
  return (
    <div class="state">
      {progress === 'asking' ? <Asking /> : <Progress name={process.name} {...progress} />}
      <Button autofocus onClick={() => onEnd()}>
        Cancel
      </Button>
    </div>
  );
}

function Progress({ name, phase, bytes, totalBytes = 0 }: CaptureProgress & { name: string }) {
  if (phase === 'dumping') {
    return (
      <>
        <strong role="status">Dumping {name}…</strong>
        <p>The app is frozen meanwhile.{bytes > 0 && ` ${formatBytes(bytes)} written.`}</p>
      </>
    );
  }
  return (
    <>
      <strong role="status">Copying the dump…</strong>
      <ProgressBar label="Copying the dump" fraction={Math.min(bytes / totalBytes, 1)} />
      <p>
        {formatBytes(bytes)} of {formatBytes(totalBytes)}
      </p>
    </>
  );
}
