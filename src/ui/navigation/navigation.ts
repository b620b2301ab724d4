import { batch, computed, signal } from '@preact/signals';
import { formatLink, type Link } from '../../investigation/link';
import { formatPlace, type Place } from '../../investigation/place';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { Tab } from './tab';

/** What fills the window. */
export type View =
  | { kind: 'start' }
  | { kind: 'tab'; tab: Tab }
  /** A screen that needs no dump, while none is shown. */
  | { kind: 'dumpless'; place: Place }
  /** A link whose dump is not open yet. */
  | { kind: 'link'; link: Link; searching?: boolean; problem?: string };

export const view = signal<View>({ kind: 'start' });
/** Of every open dump. */
export const tabs = signal<readonly Tab[]>([]);
export const activeTab = computed(() => (view.value.kind === 'tab' ? view.value.tab : undefined));
export const activeDump = computed(() => activeTab.value?.dump);

/** The object that the side panes show: the selected one, or else the one that the place is about. */
export const inspected = computed(() => {
  const visit = activeTab.value?.visit.value;
  return visit && (visit.inspected ?? ('address' in visit.place ? visit.place.address : undefined));
});

const lastShown = new WeakMap<OpenDump, Tab>();

export interface GoOptions {
  /** Default: the dump in sight. */
  dump?: OpenDump;
  newTab?: boolean;
  /** Leaves no step in the history: for a filter or a sort order. */
  replace?: boolean;
}

export function go(place: Place, { dump = activeDump.peek(), newTab, replace }: GoOptions = {}): void {
  if (!dump) return show({ kind: 'dumpless', place }, { replace });
  const tab = newTab ? undefined : tabOf(dump);
  batch(() => {
    if (!tab) return show({ kind: 'tab', tab: addTab(dump, place) }, { replace });
    if (tab === activeTab.peek() && tab.isAt(place)) return;
    show({ kind: 'tab', tab }, { replace });
    if (replace) tab.amend({ place });
    else if (!tab.isAt(place)) tab.push(place);
  });
}

/** Every change of view comes through here. `address-bar.ts` fills the history entry in. */
export function show(next: View, { replace = false } = {}): void {
  if (!replace) history.pushState(null, '');
  if (next.kind === 'tab') lastShown.set(next.tab.dump, next.tab);
  view.value = { ...next };
}

/** Shows a dump as it was left. */
export function showDump(dump: OpenDump, options?: { replace?: boolean }): void {
  if (dump === activeDump.peek()) return;
  batch(() => show({ kind: 'tab', tab: tabOf(dump) ?? addTab(dump, { kind: 'overview' }) }, options));
}

export function showTab(tab: Tab): void {
  if (tab !== activeTab.peek()) show({ kind: 'tab', tab });
}

/** Points the side panes at an object without leaving the screen. */
export function inspect(address: string | undefined): void {
  activeTab.peek()?.amend({ inspected: address });
}

/** Back or forward within the tab in sight. */
export function step(by: -1 | 1): void {
  const tab = activeTab.peek();
  if (!tab?.canStep(by)) return;
  batch(() => {
    show({ kind: 'tab', tab });
    tab.step(by);
  });
}

export const tabsOf = (dump: OpenDump): Tab[] => tabs.value.filter((tab) => tab.dump === dump);

export function addTab(dump: OpenDump, place: Place): Tab {
  const tab = new Tab(dump, place);
  tabs.value = [...tabs.peek(), tab];
  return tab;
}

/** A dump keeps its last tab. */
export function closeTab(tab: Tab): void {
  const siblings = tabsOf(tab.dump);
  const at = siblings.indexOf(tab);
  const neighbour = siblings[at + 1] ?? siblings[at - 1];
  if (!neighbour) return;
  batch(() => {
    tabs.value = tabs.peek().filter((other) => other !== tab);
    if (tab === activeTab.peek()) show({ kind: 'tab', tab: neighbour }, { replace: true });
  });
}

export function hrefOf(place: Place, dump = activeDump.value): string {
  return dump
    ? formatLink({ fileName: dump.fileName, identity: dump.identity.value, place })
    : `#${formatPlace(place)}`;
}

/** The whole address, to copy. */
export const urlOf = (place: Place, dump?: OpenDump): string =>
  new URL(hrefOf(place, dump), location.href).href;

function tabOf(dump: OpenDump): Tab | undefined {
  const own = tabs.peek().filter((tab) => tab.dump === dump);
  return own.find((tab) => tab === lastShown.get(dump)) ?? own[0];
}
