import type { Note } from '../../investigation/notes';
import { Markdown } from '../markdown/markdown';
import { formatAgo } from '../widgets/format';
import './notes.css';

/** A note part by part, so that it shows who wrote what. */
export default function NoteText({ note: { parts } }: { note: Note }) {
  const distinct = parts.filter((part, at) => parts.findIndex(({ text }) => text === part.text) === at);
  return (
    <div class="stack">
      {distinct.map(({ id, text, agent, at }) => (
        <div key={id} class={agent ? 'agent-part' : undefined}>
          {agent && (
            <p class="note-author muted">
              {agent}, {formatAgo(at)}
            </p>
          )}
          <Markdown text={text} />
        </div>
      ))}
    </div>
  );
}
