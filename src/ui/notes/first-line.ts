import type { Note } from '../../investigation/notes';

/** A note's first words, without the commonest markdown signs. */
export function firstLineOf(note: Note | undefined): string {
  const [line] = (note?.text ?? '').trim().slice(0, 200).split('\n');
  return line.replace(/^[#>\s]+|\*\*|`/g, '');
}
