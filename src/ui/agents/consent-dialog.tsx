import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Button } from '../widgets/buttons';
import { Dialog } from '../widgets/dialog';
import './agents.css';

/** The asker chooses when this appears, so a click that was already on its way must not land on Allow. */
const ARMED_AFTER_MS = 600;

interface ConsentProps {
  title: string;
  /** An origin. */
  asker: string;
  answer(allow: boolean): void;
  children: ComponentChildren;
}

export function ConsentDialog({ title, asker, answer, children }: ConsentProps) {
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setArmed, ARMED_AFTER_MS, true);
    return () => clearTimeout(timer);
  }, []);
  return (
    <Dialog
      title={title}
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
      <p class="agent-origin mono">{asker}</p>
      {children}
    </Dialog>
  );
}
