import { useLayoutEffect, useRef } from 'preact/hooks';
import { PERSON, type NoteBase, type Notes } from '../../investigation/notes';
import type { Place } from '../../investigation/place';
import { randomId } from '../../investigation/record-log';
import { leaveToLog } from '../investigation/recorded';
import { dropDraft, keepDraft } from './drafts';
import { editing } from './editing';

/** Each save is a record that is kept for good, so typing is saved about once a sentence, and is a draft until then. */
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
    let id = randomId();
    function save() {
      clearTimeout(timer);
      timer = undefined;
      const saving = id;
      id = randomId();
      if (area.value === savedText) return dropDraft(saving);
      const written = notes.write(place, (savedText = area.value), base, PERSON, saving);
      base = written.base;
      leaveToLog(written.saved.then(() => dropDraft(saving)));
    }
    function typed() {
      if (keepDraft(notes.draft(place, area.value, base, id))) timer ??= setTimeout(save, SAVE_DELAY_MS);
      else save();
    }
    const listening = new AbortController();
    const { signal } = listening;
    area.addEventListener('input', typed, { signal });
    area.addEventListener('blur', save, { signal });
    document.addEventListener('visibilitychange', save, { signal });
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
