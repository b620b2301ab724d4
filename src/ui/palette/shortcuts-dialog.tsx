import { preference } from '../preference';
import { MODIFIER } from '../shell/keys';
import { Dialog } from '../widgets/dialog';
import './palette.css';

/** Someone who dictates presses letters without meaning to. */
export const letterKeys = preference('letter-keys', true);

interface ShortcutsDialogProps {
  commands: { label: string; key?: string }[];
  onClose(): void;
}

export function ShortcutsDialog({ commands, onClose }: ShortcutsDialogProps) {
  const all = [
    { label: 'Go to a screen, a class, an address or a command', key: `${MODIFIER} K` },
    { label: 'Open a heap dump', key: `${MODIFIER} O` },
    ...commands.map(({ label, key }) => ({ label, key: key?.toUpperCase() })),
    { label: 'Open a link in a new tab', key: `${MODIFIER} click` },
  ];
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <ul class="plain-list shortcuts">
        {all.map(
          ({ label, key }) =>
            key && (
              <li>
                {label} <kbd>{key}</kbd>
              </li>
            ),
        )}
      </ul>
      <label class="row muted">
        <input
          type="checkbox"
          checked={letterKeys.value}
          onChange={() => (letterKeys.value = !letterKeys.value)}
        />
        Use the single-key shortcuts
      </label>
    </Dialog>
  );
}
