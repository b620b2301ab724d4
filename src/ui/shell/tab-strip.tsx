import { ArrowLeft, ArrowRight, Link, Plus, X } from 'lucide-preact';
import { useEffect, useRef } from 'preact/hooks';
import { closeTab, go, showTab, step, tabsOf, urlOf } from '../navigation/navigation';
import type { Tab } from '../navigation/tab';
import { SCREENS, titleOf } from '../screens';
import { IconButton } from '../widgets/buttons';
import { copyText } from '../widgets/toast';

/** The tabs of the dump in sight. */
export function TabStrip({ active }: { active: Tab }) {
  const tabs = tabsOf(active.dump);
  return (
    <nav class="tab-strip" aria-label="Tabs">
      <IconButton
        icon={ArrowLeft}
        label="Back in this tab"
        disabled={!active.canStep(-1)}
        onClick={() => step(-1)}
      />
      <IconButton
        icon={ArrowRight}
        label="Forward in this tab"
        disabled={!active.canStep(1)}
        onClick={() => step(1)}
      />
      <ul class="plain-list">
        {tabs.map((tab) => (
          <TabLabel key={tab.id} tab={tab} isActive={tab === active} closable={tabs.length > 1} />
        ))}
      </ul>
      <IconButton icon={Plus} label="New tab" onClick={() => go({ kind: 'overview' }, { newTab: true })} />
      <span class="spacer" />
      <IconButton
        icon={Link}
        label="Copy a link to this place"
        onClick={() => copyText(urlOf(active.place.value), 'the link')}
      />
    </nav>
  );
}

function TabLabel({ tab, isActive, closable }: { tab: Tab; isActive: boolean; closable: boolean }) {
  const { place, title = titleOf(place) } = tab.visit.value;
  const { icon: Icon } = SCREENS[place.kind];
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isActive && closable) item.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [isActive]);
  return (
    <li
      ref={item}
      class={isActive ? 'tab active' : 'tab'}
      onAuxClick={({ button }) => button === 1 && closeTab(tab)}
    >
      <button
        type="button"
        class="tab-label"
        title={title}
        aria-current={isActive}
        onClick={() => showTab(tab)}
      >
        <Icon />
        <span class="truncate">{title}</span>
      </button>
      {closable && <IconButton icon={X} label={`Close the tab ${title}`} onClick={() => closeTab(tab)} />}
    </li>
  );
}
