import { batch, effect } from '@preact/signals';
import { formatLink, parseLink } from '../../investigation/link';
import { parsePlace } from '../../investigation/place';
import { SCREENS, titleOf } from '../screens';
import { toast } from '../widgets/toast';
import { followLink } from './follow-link';
import { hrefOf, show, tabs, view, type View } from './navigation';

interface HistoryState {
  tab: string;
  visit: string;
}

/** Keeps the address, the title and the browser's history in step with the view, both ways. */
export function watchAddressBar(): void {
  addEventListener('popstate', readAddress);
  readAddress();
  effect(() => writeAddress(view.value));
}

function readAddress(): void {
  const state = history.state as HistoryState | null;
  const tab = tabs.peek().find(({ id }) => id === state?.tab);
  const link = parseLink(location.hash);
  const place = parsePlace(location.hash.slice(1));
  const replace = true;
  batch(() => {
    if (state && tab) {
      if (!tab.returnTo(state.visit) && link) tab.push(link.place);
      show({ kind: 'tab', tab }, { replace });
    } else if (link) void followLink(link);
    else if (place && SCREENS[place.kind].dumpless) show({ kind: 'dumpless', place }, { replace });
    else if (location.hash.startsWith('#/') && location.hash !== '#/') {
      toast(`The link ${location.hash} names no place in Holdfast. It may have been cut short.`, 'danger');
      show(view.peek(), { replace });
    } else show({ kind: 'start' }, { replace });
  });
}

function writeAddress(shown: View): void {
  const { hash, title, state = null } = describe(shown);
  document.title = [...title, 'Holdfast'].join(' · ');
  // Browsers limit how often history may be written, and selecting a row changes nothing here.
  if (hash !== location.hash || JSON.stringify(state) !== JSON.stringify(history.state)) {
    history.replaceState(state, '', location.pathname + location.search + hash);
  }
}

function describe(shown: View): { hash: string; title: string[]; state?: HistoryState } {
  switch (shown.kind) {
    case 'start':
      return { hash: '', title: [] };
    case 'dumpless':
      return { hash: hrefOf(shown.place), title: [titleOf(shown.place)] };
    case 'link':
      return { hash: formatLink(shown.link), title: [shown.link.fileName] };
    case 'tab': {
      const { id, dump, visit } = shown.tab;
      const { place, title = titleOf(place) } = visit.value;
      return {
        hash: hrefOf(place, dump),
        title: [title, dump.fileName],
        state: { tab: id, visit: visit.value.id },
      };
    }
  }
}
