import { Bot, BotOff } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { plural } from '../../heap/wording';
import { go } from '../navigation/navigation';
import { Button } from '../widgets/buttons';
import { Dialog } from '../widgets/dialog';
import { AgentAccess } from './agent-access';
import { connections } from './agents';

export default function AgentIndicator() {
  const [open, setOpen] = useState(false);
  const connected = connections.open.value;
  const unmasked = connected.some(({ visibility }) => visibility.value === 'all');
  const count = connected.length === 1 ? 'Agent' : plural(connected.length, 'agent');
  function showLogs() {
    setOpen(false);
    go({ kind: 'agent-logs' });
  }
  return (
    <>
      <Button
        kind="quiet"
        icon={connected.length ? Bot : BotOff}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        {connected.length ? `${count} connected` : 'Agent disconnected'}
        {connected.length > 0 && <span class={`agent-dot ${unmasked ? 'unmasked' : ''}`} />}
      </Button>
      {open && (
        <Dialog
          title="Agents"
          onClose={() => setOpen(false)}
          actions={<Button onClick={showLogs}>Agent logs</Button>}
        >
          <AgentAccess />
        </Dialog>
      )}
    </>
  );
}
