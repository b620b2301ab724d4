import { ChevronsLeft, ChevronsRight, Keyboard } from 'lucide-preact';
import type { Place } from '../../investigation/place';
import { showShortcuts } from '../palette/commands';
import { LISTED_SCREENS, SCREEN_GROUPS } from '../screens';
import { IconButton } from '../widgets/buttons';
import { PlaceLink } from '../widgets/links';
import { sidebarFolded } from './layout';

export function Sidebar({ place: current }: { place: Place }) {
  const folded = sidebarFolded.value;
  return (
    <nav class={folded ? 'sidebar folded' : 'sidebar'} aria-label="Screens">
      {SCREEN_GROUPS.map((group) => {
        const screens = LISTED_SCREENS.filter((screen) => screen.group === group);
        return (
          screens.length > 0 && (
            <div role="group" aria-label={group}>
              <div class="sidebar-group">{group}</div>
              {screens.map(({ place, title, icon: Icon }) => (
                <PlaceLink
                  place={place}
                  title={title}
                  aria-current={place.kind === current.kind ? 'page' : undefined}
                >
                  <Icon />
                  <span class="truncate">{title}</span>
                </PlaceLink>
              ))}
            </div>
          )
        );
      })}
      <div class="sidebar-foot">
        <IconButton icon={Keyboard} label="Keyboard shortcuts" onClick={showShortcuts} />
        <IconButton
          icon={folded ? ChevronsRight : ChevronsLeft}
          label={folded ? 'Widen the sidebar' : 'Narrow the sidebar'}
          onClick={() => (sidebarFolded.value = !folded)}
        />
      </div>
    </nav>
  );
}
