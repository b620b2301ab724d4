import { Search } from 'lucide-preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { activeTab, inspected } from '../navigation/navigation';
import { useModal } from '../widgets/dialog';
import { useWork } from '../widgets/use-answer';
import { choicesFor, type Choice } from './choices';
import './palette.css';

const MOST_CLASSES = 12;

export default function Palette({ onClose }: { onClose(): void }) {
  const modal = useModal(onClose);
  const [typed, setTyped] = useState('');
  const [chosen, setChosen] = useState(0);
  const [entered, setEntered] = useState(false);
  const text = typed.trim();
  const shown = activeTab.value;
  const tab = shown && ['saving', 'ready'].includes(shown.dump.state.value) ? shown : undefined;
  const address = inspected.value;

  const objects = useWork(
    tab && address
      ? (task) => tab.dump.ask('objects', { addresses: [address] }, { ...task, visibility: 'all' })
      : undefined,
    [tab, address],
  );
  const classes = useWork(
    tab && text
      ? (task) =>
          Promise.all([
            tab.dump.ask('histogram', { filter: text, sortBy: 'shallow', limit: MOST_CLASSES }, task),
            tab.dump.ask('classesWithoutInstances', { filter: text }, task),
          ])
      : undefined,
    [tab, text],
  );
  const [counted, bare] = classes.value ?? [];
  const choices = choicesFor(text, {
    tab,
    obj: objects.value?.[0],
    classes: counted?.rows,
    classObjects: bare?.classes,
  });
  const at = Math.min(chosen, choices.length - 1);

  function run(choice: Choice | undefined) {
    if (!choice) return setEntered(false);
    // Closing gives the focus back, and the command may move it on from there.
    modal.ref.current?.close();
    onClose();
    choice.run();
  }

  useLayoutEffect(
    () => document.getElementById(`choice-${at}`)?.scrollIntoView({ block: 'nearest' }),
    [at, text],
  );
  // Enter may come before the classes for the last letter have. Only a screen or command need not wait for them.
  useLayoutEffect(() => {
    if (entered && (!classes.loading || !choices[at]?.fromDump)) run(choices[at]);
  });

  function onKeyDown(event: KeyboardEvent) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (by) setChosen((at + by + choices.length) % choices.length || 0);
    else if (event.key === 'Enter' && !event.isComposing) setEntered(true);
    else return;
    event.preventDefault();
  }

  return (
    <dialog
      class="dialog palette"
      aria-label="Command palette"
      onClick={({ target, currentTarget }) => target === currentTarget && onClose()}
      {...modal}
    >
      <div class="row palette-search">
        <Search />
        <input
          role="combobox"
          aria-label="Go to"
          aria-expanded={choices.length > 0}
          aria-controls="choices"
          aria-activedescendant={at >= 0 ? `choice-${at}` : undefined}
          placeholder={
            tab
              ? 'A screen, a class, an address, a string or a command'
              : 'A recent dump, a link or a command'
          }
          spellcheck={false}
          autocomplete="off"
          value={typed}
          onInput={(event) => {
            setTyped(event.currentTarget.value);
            setChosen(0);
          }}
          onKeyDown={onKeyDown}
        />
      </div>
      <ul id="choices" class="plain-list" role="listbox" aria-label="Choices" hidden={choices.length === 0}>
        {choices.map((choice, index) => (
          <li
            id={`choice-${index}`}
            role="option"
            aria-selected={index === at}
            onPointerMove={() => setChosen(index)}
            onClick={() => run(choice)}
          >
            <choice.icon />
            <span class="truncate">{choice.label}</span>
            <span class="truncate spacer muted">{choice.detail}</span>
            {choice.key && <kbd>{choice.key.toUpperCase()}</kbd>}
          </li>
        ))}
      </ul>
      {choices.length === 0 && (
        <p class="state">Nothing matches. Open a dump to search its classes and strings.</p>
      )}
    </dialog>
  );
}
