import { signal } from '@preact/signals';
import { formatPlace, subjectOf } from '../../investigation/place';
import { activeTab } from '../navigation/navigation';
import type { Tab } from '../navigation/tab';
import { noteLayout } from '../workspace/layout';

/** The note whose editor is open, by its `noteKeyOf`. */
export const editing = signal<string | undefined>(undefined);

export const noteKeyOf = ({ dump, place }: Tab): string =>
  `${dump.identity.value}/${formatPlace(subjectOf(place.value))}`;

/** Opens the editor on the note of the place in sight. */
export function editNote(): void {
  const tab = activeTab.peek();
  noteLayout.folded.value = false;
  editing.value = tab && noteKeyOf(tab);
}
