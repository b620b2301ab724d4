import { Download, NotebookText, Upload } from 'lucide-preact';
import { plural } from '../../heap/wording';
import type { Note } from '../../investigation/notes';
import { formatPlace } from '../../investigation/place';
import { KeepingNotice } from '../investigation/keeping-notice';
import { recordedFor } from '../investigation/recorded';
import { downloadInvestigation } from '../investigation/transfer';
import { chooseInvestigation } from '../opening/side-files';
import { Pager, usePaging } from '../panes/pager';
import { titleOf, type ScreenProps } from '../screens';
import { Button } from '../widgets/buttons';
import { formatAgo } from '../widgets/format';
import { ObjectLink, PlaceLink } from '../widgets/links';
import { Screen, Section } from '../widgets/screen';
import { Empty } from '../widgets/states';
import { reportFailure } from '../widgets/toast';
import { useAnswer } from '../widgets/use-answer';
import NoteText from './note-text';

export default function NotesScreen({ dump }: ScreenProps<'notes'>) {
  const notes = recordedFor(dump).notes.all.value;
  const page = usePaging(50);
  const { offset, limit } = page.paging;
  const toolbar = (
    <>
      <Button icon={Upload} onClick={chooseInvestigation}>
        Import…
      </Button>
      <Button icon={Download} onClick={() => downloadInvestigation(dump).catch(reportFailure)}>
        Export
      </Button>
    </>
  );
  return (
    <Screen title="Notes" subtitle={notes.length > 0 && plural(notes.length, 'note')} toolbar={toolbar}>
      <KeepingNotice />
      {notes.length === 0 && (
        <Empty icon={NotebookText} title="No notes yet">
          Press <kbd>N</kbd> anywhere to write a note on that place. A colleague’s investigation file can be
          dropped here; it is merged with yours.
        </Empty>
      )}
      {notes.slice(offset, offset + limit).map((note) => (
        <NoteCard key={formatPlace(note.place)} note={note} />
      ))}
      <Pager total={notes.length} {...page} />
    </Screen>
  );
}

function NoteCard({ note }: { note: Note }) {
  const { place } = note;
  const obj = useAnswer('objects', place.kind === 'object' ? { addresses: [place.address] } : undefined)
    .value?.[0];
  return (
    <div class="note-card">
      <Section
        title={obj ? <ObjectLink obj={obj} /> : <PlaceLink place={place}>{titleOf(place)}</PlaceLink>}
        aside={<span class="muted numeric">{formatAgo(note.at)}</span>}
      >
        <NoteText note={note} />
      </Section>
    </div>
  );
}
