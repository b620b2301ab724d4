import { Moon, Search, Sun } from 'lucide-preact';
import { AgentsItem } from '../agents/agent-items';
import { activeTab, show, view } from '../navigation/navigation';
import { dark, toggleTheme } from '../theme/theme';
import { IconButton } from '../widgets/buttons';
import { DumpMenu } from './dump-menu';
import { MODIFIER, paletteOpen } from './keys';
import { TabStrip } from './tab-strip';

export function TopBar() {
  const tab = activeTab.value;
  function goHome(event: MouseEvent) {
    event.preventDefault();
    if (view.value.kind !== 'start') show({ kind: 'start' });
  }
  return (
    <header class="top-bar">
      <a class="brand" href="#" title="Start page" aria-label="Holdfast start page" onClick={goHome}>
        <img src="icon.svg" alt="" width={22} height={22} />
        {!tab && 'Holdfast'}
      </a>
      <DumpMenu />
      {tab ? <TabStrip active={tab} /> : <span class="spacer" />}
      <AgentsItem />
      <button type="button" class="button palette-button" onClick={() => (paletteOpen.value = true)}>
        <Search />
        <span>Go to…</span>
        <kbd>{MODIFIER} K</kbd>
      </button>
      <IconButton
        icon={dark.value ? Sun : Moon}
        label={dark.value ? 'Use the light theme' : 'Use the dark theme'}
        onClick={toggleTheme}
      />
    </header>
  );
}
