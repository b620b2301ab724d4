import { useState } from 'preact/hooks';
import type { Visibility } from '../../../heap/obj';
import { CHOICES } from '../../agents/agent-access';
import { Button } from '../../widgets/buttons';
import { Dialog, showDialog } from '../../widgets/dialog';
import './connections.css';

interface Asking {
  model: string;
  recipient: string;
  dumpNames: string[];
}

/** Resolves with undefined if the person will have nothing sent. */
export const askConsent = (asking: Asking) =>
  showDialog<Visibility>((close) => <ConsentDialog {...asking} close={close} />);

function ConsentDialog({
  model,
  recipient,
  dumpNames,
  close,
}: Asking & { close(chosen?: Visibility): void }) {
  const [chosen, setChosen] = useState<Visibility>('none');
  const actions = (
    <>
      <Button onClick={() => close()}>Cancel</Button>
      <Button kind="primary" onClick={() => close(chosen)}>
        Allow
      </Button>
    </>
  );
  return (
    <Dialog title="What may this model see?" onClose={() => close()} actions={actions}>
      <p>
        <strong>{model}</strong> does not run on this machine. Your questions, and the class names, field
        names and sizes that it looks up in {dumpNames.join(' or ')}, go to <strong>{recipient}</strong>.
      </p>
      <fieldset class="consent-choices">
        <legend class="muted">Heap values, such as the text of strings</legend>
        {CHOICES.map(({ value, label, meaning }) => (
          <label key={value}>
            <input
              type="radio"
              name="heap-values"
              checked={value === chosen}
              onChange={() => setChosen(value)}
            />
            <strong>{label}</strong>
            <span class="muted">
              {meaning}
              {value === 'masked' && ' That is a guess, and can miss one.'}
            </span>
          </label>
        ))}
      </fieldset>
    </Dialog>
  );
}
