import { useLayoutEffect, useRef } from 'preact/hooks';
import type { NoteBase, Notes } from '../../investigation/notes';
import type { Place } from '../../investigation/place';
import { leaveToLog } from '../investigation/recorded';
import { editing } from './editing';

/** Each save is a record that is kept for good, so typing is saved about once a sentence. */
const SAVE_DELAY_MS = 1500;

interface NoteEditorProps {
  notes: Notes;
  place: Place;
  onDone(): void;
}

/** Saves as it goes. What an agent or another tab adds meanwhile stays beside this text, never under it. */
export function NoteEditor({ notes, place, onDone }: NoteEditorProps) {
  const box = useRef<HTMLTextAreaElement>(null);

  useLayoutEffect(() => {
    const area = box.current!;
    const key = editing.peek();
    const note = notes.at(place);
    let base: NoteBase = note?.parts ?? [];
    let savedText = (area.value = note?.text ?? '');
    let timer: ReturnType<typeof setTimeout> | undefined;
    function save() {
      clearTimeout(timer);
      timer = undefined;
      if (area.value === savedText) return;
      const written = notes.write(place, (savedText = area.value), base);
      base = written.base;
      leaveToLog(written.saved);
    }
    const listening = new AbortController();
    const { signal } = listening;
    area.addEventListener('input', () => (timer ??= setTimeout(save, SAVE_DELAY_MS)), { signal });
    area.addEventListener('blur', save, { signal });
    document.addEventListener('visibilitychange', save, { signal });
    // A write that starts as the page closes may not finish, so the browser asks first.
    addEventListener(
      'beforeunload',
      (event) => {
        if (area.value !== savedText) event.preventDefault();
        save();
      },
      { signal },
    );
    area.focus();
    return () => {
      listening.abort();
      save();
      if (editing.peek() === key) editing.value = undefined;
    };
  }, []);

  return (
    <textarea
      ref={box}
      class="note-editor"
      aria-label="Note, in markdown"
      placeholder="Markdown. Class names, addresses such as 0x12d368b8 and Holdfast links lead into the dump."
      // Some browsers check spelling on a server, and a note quotes the heap.
      spellcheck={false}
      onKeyDown={(event) => {
        if (event.isComposing) return;
        if (event.key === 'Escape' || (event.key === 'Enter' && (event.ctrlKey || event.metaKey))) {
          event.preventDefault();
          onDone();
        }
      }}
    />
  );
}
