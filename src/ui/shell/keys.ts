import { signal } from '@preact/signals';
import { chooseFiles } from '../opening/open-files';

export const paletteOpen = signal(false);

/** How this machine's keyboard labels the key that goes with K and O. */
export const MODIFIER = /Mac|iP/.test(navigator.platform) ? '⌘' : 'Ctrl';

/** The keys that work everywhere. Those that need a dump are in `palette/commands.tsx`. */
export function watchKeys(): void {
  window.addEventListener('keydown', (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey || event.defaultPrevented) return;
    const key = event.key.toLowerCase();
    if (key === 'k') paletteOpen.value = !paletteOpen.value;
    else if (key === 'o') chooseFiles();
    else return;
    event.preventDefault();
  });
}
