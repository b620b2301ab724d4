import type { Visibility } from '../../heap/obj';
import { plural } from '../../heap/wording';
import type { Connection } from '../../tools/registry/connection';
import { EVERYONE } from '../../tools/registry/connections';
import { Button, Segmented } from '../widgets/buttons';
import { reportFailure } from '../widgets/toast';
import { connections, origins } from './agents';
import { commandIsRunning, pairedCommand } from './pairing';
import './agents.css';

export const CHOICES: { value: Visibility; label: string; meaning: string }[] = [
  { value: 'none', label: 'None', meaning: 'Sees classes, fields and sizes, and no values.' },
  { value: 'masked', label: 'Masked', meaning: 'Sees values, but not the ones that look like credentials.' },
  { value: 'all', label: 'All', meaning: 'Sees every value, passwords included.' },
];

/** Who is connected, what each sees, and which sites may connect. */
export function AgentAccess() {
  const { open, barred, restricted } = connections;
  return (
    <div class="agent-access stack">
      <ul class="plain-list">
        {open.value.map((connection) => (
          <Connected key={connection.session} connection={connection} />
        ))}
        {barred.value.map((via) => (
          <li key={via}>
            <span class="agent-who">
              Disconnected <span class="muted">via {via}</span>
            </span>
            <Button onClick={() => connections.letBack(via)}>Let it connect again</Button>
          </li>
        ))}
        {origins.allowed.value.map((origin) => (
          <li key={origin}>
            <span class="agent-who">
              <span class="mono">{origin}</span> <span class="muted">is allowed to connect</span>
            </span>
            <Button aria-label={`Withdraw ${origin}`} onClick={() => origins.withdraw(origin)}>
              Withdraw
            </Button>
          </li>
        ))}
        {pairedCommand.value.port > 0 && <PairedCommand />}
      </ul>
      <label class="row">
        <input
          type="checkbox"
          checked={restricted.value.includes(EVERYONE)}
          onChange={(event) => connections.restrict(EVERYONE, event.currentTarget.checked)}
        />
        New connections see no heap values until I choose
      </label>
    </div>
  );
}

function PairedCommand() {
  const unpair = () => void import('./pairing-steps').then((steps) => steps.unpair()).catch(reportFailure);
  return (
    <li>
      <span class="agent-who">
        Paired with the <span class="mono">holdfast</span> command{' '}
        <span class="muted">
          on port {pairedCommand.value.port}, {commandIsRunning.value ? 'running' : 'not running now'}
        </span>
      </span>
      <Button aria-label="Withdraw the pairing" onClick={unpair}>
        Withdraw
      </Button>
    </li>
  );
}

function Connected({ connection }: { connection: Connection }) {
  const { client, peer, visibility, runningCalls } = connection;
  return (
    <li>
      <span class="agent-who">
        <strong>{client.value}</strong>{' '}
        <span class="muted">
          via {peer.via}
          {runningCalls.value > 0 && `, ${plural(runningCalls.value, 'call')} running`}
        </span>
        <span class={`agent-sees ${visibility.value}`}>
          {CHOICES.find(({ value }) => value === visibility.value)?.meaning}
        </span>
      </span>
      <Segmented
        label={`Heap values that ${client.value} sees`}
        options={CHOICES}
        value={visibility.value}
        onChange={(chosen) => connections.setVisibility(connection, chosen)}
      />
      <Button onClick={() => connections.disconnect(peer.via)}>Disconnect</Button>
    </li>
  );
}
