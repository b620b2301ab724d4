import { useEffect, useState } from 'preact/hooks';
import { Button } from '../widgets/buttons';
import { Dialog } from '../widgets/dialog';
import './agents.css';

/** The site chooses when this appears, so a click that was already on its way must not land on Allow. */
const ARMED_AFTER_MS = 600;

export default function OriginDialog({ origin, answer }: { origin: string; answer(allow: boolean): void }) {
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setArmed, ARMED_AFTER_MS, true);
    return () => clearTimeout(timer);
  }, []);
  return (
    <Dialog
      title="Let this site read your heap dumps?"
      onClose={() => answer(false)}
      actions={
        <>
          <Button onClick={() => answer(false)}>Deny</Button>
          <Button kind="primary" disabled={!armed} onClick={() => answer(true)}>
            Allow
          </Button>
        </>
      }
    >
      <p class="agent-origin mono">{origin}</p>
      <p>
        It opened this window, and asks to use Holdfast’s tools. It could read your open and recent dumps,
        with likely credentials masked, read and write notes, and send what it reads anywhere.
      </p>
      <p class="muted">The permission lasts until you withdraw it, under Agent logs.</p>
    </Dialog>
  );
}
