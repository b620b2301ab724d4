import { effect } from '@preact/signals';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { activeTab, tabs } from './navigation';
import { Tab, type SavedTab } from './tab';

const KEY = 'holdfast.tabs.v1';

type Saved = SavedTab & { fingerprint: string; shown: boolean };

/** From before the page was loaded, until their dump is open again. */
let waiting: Saved[] = [];

/** Keeps every tab and its history across a reload, in storage that ends with the browser's tab. */
export function watchTabs(): void {
  // Storage can be blocked or full. A reload then keeps only the place in the address.
  try {
    waiting = JSON.parse(sessionStorage.getItem(KEY) ?? '[]') as Saved[];
  } catch {
    return;
  }
  effect(() => {
    const open = tabs.value.map((tab) => ({
      ...tab.saved,
      fingerprint: tab.dump.origin.fingerprint,
      shown: tab === activeTab.value,
    }));
    waiting = waiting.filter((saved) => !open.some(({ fingerprint }) => fingerprint === saved.fingerprint));
    try {
      sessionStorage.setItem(KEY, JSON.stringify([...waiting, ...open]));
    } catch (error) {
      console.warn(error);
    }
  });
}

/** Brings back the tabs that a dump had before the reload, and returns the one that was in sight, or else the first. */
export function restoreTabs(dump: OpenDump): Tab | undefined {
  const saved = waiting.filter(({ fingerprint }) => fingerprint === dump.origin.fingerprint);
  const restored = saved.map((one) => new Tab(dump, one));
  tabs.value = [...tabs.peek(), ...restored];
  return restored.find((_, at) => saved[at].shown) ?? restored[0];
}
