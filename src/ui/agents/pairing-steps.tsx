import { allowConnection, withdrawConnection } from '../../storage/browser/connections';
import { dumps } from '../../tools/dumps/browser-dumps';
import type { PickedFile } from '../../tools/dumps/picked-files';
import { commandOrigin, type Pass } from '../../webmcp/pairing/link';
import { stayPaired } from '../../webmcp/pairing/paired-socket';
import { showDump } from '../navigation/navigation';
import { showDialog } from '../widgets/dialog';
import { reportFailure } from '../widgets/toast';
import { connections, loadRegistry } from './agents';
import { ConsentDialog } from './consent-dialog';
import { commandIsRunning, pairedCommand } from './pairing';

let current: AbortController | undefined;
pairedCommand.subscribe(({ port }) => port === 0 && current?.abort());

const addressesOf = (port: number) => [commandOrigin(port), commandOrigin(port, 'ws')];

/** The copy that the command serves itself needs no consent: running the command was that. */
export async function followPairingLink(pass: Pass): Promise<void> {
  if (location.origin === commandOrigin(pass.port)) return pair(pass);
  const allowed = await showDialog<boolean>((answer) => (
    <ConsentDialog title="Pair with the holdfast command?" asker={commandOrigin(pass.port)} answer={answer}>
      <p>
        Allow this only if you, or an agent that you run, have just started <code>holdfast</code> on this
        machine. Its agents could read your open and recent dumps, with likely credentials masked. Notes,
        verdicts and logs are copied both ways.
      </p>
      <p class="muted">The window reloads. The pairing lasts until you withdraw it, under Agent logs.</p>
    </ConsentDialog>
  ));
  if (!allowed) return;
  await unpair();
  await Promise.all(addressesOf(pass.port).map(allowConnection));
  pairedCommand.value = pass;
  // The service worker widens the page's policy, and only as it serves the page.
  await navigator.serviceWorker.ready;
  location.reload();
}

export const resumePairing = (): Promise<void> => pair(pairedCommand.peek());

export async function unpair(): Promise<void> {
  const { port } = pairedCommand.peek();
  pairedCommand.value = { port: 0 };
  if (port) await Promise.all(addressesOf(port).map(withdrawConnection));
}

async function pair(pass: Pass): Promise<void> {
  current?.abort();
  const { signal } = (current = new AbortController());
  const onPaired = (granted: Pass | undefined) => {
    commandIsRunning.value = granted !== undefined;
    if (granted) pairedCommand.value = granted;
  };
  const services = {
    registry: await loadRegistry(),
    connections,
    present,
    onPaired,
    onFailure: reportFailure,
  };
  try {
    await stayPaired(pass, services, signal);
  } catch (error) {
    if (signal.aborted) return;
    const stored = pairedCommand.peek();
    // A used link, opened again in a browser that it has paired, is no fault.
    if (pass.code && stored.key) return pair(stored);
    if (stored.code) await unpair();
    throw error;
  }
}

async function present(picked: PickedFile[]): Promise<void> {
  for (const dump of await dumps.openFiles(picked)) showDump(dump);
}
