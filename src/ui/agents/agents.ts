import { records } from '../../investigation/browser-records';
import type { Place } from '../../investigation/place';
import { dumps } from '../../tools/dumps/browser-dumps';
import { Connections } from '../../tools/registry/connections';
import type { Registry } from '../../tools/registry/registry';
import type { CallDump } from '../../tools/registry/tool';
import { OriginApprovals } from '../../webmcp/origin-approvals';
import { listenToWindows } from '../../webmcp/window-messages';
import { loadDevices } from '../device/page-devices';
import { go, showDump } from '../navigation/navigation';
import { preference } from '../preference';
import { csvDownload } from '../sql/csv-download';
import { reportFailure } from '../widgets/toast';

export const connections = new Connections(
  preference<string[]>('agents-without-values', [], { allTabs: true }),
);
export const origins = new OriginApprovals(preference<string[]>('allowed-origins', [], { allTabs: true }));

let registry: Promise<Registry> | undefined;

/** The window's one registry, which loads when the first agent needs it. */
export function loadRegistry(): Promise<Registry> {
  const host = {
    dumps,
    records,
    show,
    devices: loadDevices,
    exportTo: csvDownload,
    appUrl: location.origin + location.pathname,
  };
  return (registry ??= import('../../tools/catalogue').then(({ createRegistry }) => createRegistry(host)));
}

export function startAgents(): void {
  listenToWindows({ connections, origins, loadRegistry, openFile });
  const { modelContext } = document;
  if (!modelContext) return;
  const registered = Promise.all([import('../../webmcp/model-context'), loadRegistry()]).then(
    ([{ registerTools }, loaded]) => registerTools(modelContext, loaded, connections),
  );
  // A frame is refused unless its parent allows tools, which is no fault.
  registered.catch((error: unknown) => window.top === window && reportFailure(error));
}

async function openFile(file: File) {
  const opened = await dumps.openFiles([{ file }]);
  if (opened[0]) showDump(opened[0]);
  return opened;
}

function show(dump: CallDump, place: Place): undefined {
  go(place, { dump: dumps.open.peek().find((open) => open === dump) });
}
