import { useState } from 'preact/hooks';
import { collectsFirst } from '../../device/dump-writing';
import { HOW_TO_BE_DUMPABLE, NO_COLLECTION } from '../../device/problems';
import type { AppProcess, DeviceSurvey } from '../../device/processes';
import { formatCount } from '../../heap/wording';
import { SearchInput } from '../widgets/inputs';
import { Badge, Empty, Notice } from '../widgets/states';

interface Choosing {
  onChoose(process: AppProcess): void;
}

export function ProcessList({ survey: { build, processes }, onChoose }: Choosing & { survey: DeviceSurvey }) {
  const [filter, setFilter] = useState('');
  const wanted = filter.trim().toLowerCase();
  const matching = processes.filter(({ name, pid }) => `${name} ${pid}`.toLowerCase().includes(wanted));
  const dumpable = matching.filter((one) => one.dumpable);
  const others = matching.filter((one) => !one.dumpable);
  return (
    <>
      {!collectsFirst(build) && <Notice kind="warning">{NO_COLLECTION}</Notice>}
      <p class="muted">Choose the process to dump. It freezes for some seconds.</p>
      <SearchInput label="Filter the processes" value={filter} onChange={setFilter} />
      {dumpable.length > 0 ? (
        <Rows label="Processes to dump" processes={dumpable} onChoose={onChoose} />
      ) : (
        <Empty title={wanted ? 'No debuggable process matches' : 'No debuggable app is running'}>
          Start the app on the device, then list the processes again.
        </Empty>
      )}
      {others.length > 0 && (
        <details open={dumpable.length === 0}>
          <summary>Not debuggable: {formatCount(others.length)}</summary>
          <p class="muted">{HOW_TO_BE_DUMPABLE}</p>
          <Rows label="Processes that are not debuggable" processes={others} onChoose={onChoose} />
        </details>
      )}
    </>
  );
}

function Rows({ label, processes, onChoose }: Choosing & { label: string; processes: AppProcess[] }) {
  return (
    <ul class="plain-list dump-list" aria-label={label}>
      {processes.map((process) => (
        <li key={process.pid}>
          <button type="button" title={`Dump ${process.name}`} onClick={() => onChoose(process)}>
            <strong class="truncate">{process.name}</strong>
            {process.system && <Badge>system</Badge>}
            <span class="spacer" />
            <span class="muted mono">{process.pid}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}
