import { PanelBottom, Pencil } from 'lucide-preact';
import { subjectOf } from '../../investigation/place';
import { useAtRisk } from '../investigation/keeping-notice';
import { recordedFor } from '../investigation/recorded';
import type { Tab } from '../navigation/tab';
import { Button } from '../widgets/buttons';
import { lazy } from '../widgets/lazy';
import { PlaceLink } from '../widgets/links';
import { noteLayout } from '../workspace/layout';
import { Pane } from '../workspace/pane';
import { editing, editNote, noteKeyOf } from './editing';
import { firstLineOf } from './first-line';
import { NoteEditor } from './note-editor';
import './notes.css';

const NoteText = lazy(() => import('./note-text'));

/** The note on the place in sight. */
export function NotePane({ tab }: { tab: Tab }) {
  const { notes } = recordedFor(tab.dump);
  const place = subjectOf(tab.place.value);
  const note = notes.at(place);
  const key = noteKeyOf(tab);
  const folded = noteLayout.folded.value;
  const isEditing = editing.value === key && !folded;
  const atRisk = useAtRisk();
  const head = (
    <>
      <span class="truncate spacer muted">
        {folded && firstLineOf(note)}
        {!folded && note && atRisk && (
          <PlaceLink class="note-risk" place={{ kind: 'notes' }}>
            The browser may evict notes
          </PlaceLink>
        )}
      </span>
      <Button
        kind="quiet"
        id="note-button"
        icon={isEditing ? undefined : Pencil}
        onClick={isEditing ? () => (editing.value = undefined) : editNote}
      >
        {isEditing ? 'Done' : note ? 'Edit note' : 'Add a note'}
      </Button>
    </>
  );
  function finish() {
    editing.value = undefined;
    document.getElementById('note-button')?.focus();
  }
  return (
    <Pane layout={noteLayout} side="bottom" label="Note" icon={PanelBottom} head={head}>
      {isEditing ? (
        <NoteEditor key={key} notes={notes} place={place} onDone={finish} />
      ) : (
        note && (
          <div class="note-reading">
            <NoteText note={note} />
          </div>
        )
      )}
    </Pane>
  );
}
