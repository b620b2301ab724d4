import {
  AppWindow,
  ArrowLeft,
  ArrowRight,
  ChevronLeft,
  ChevronRight,
  Download,
  FileDown,
  FileText,
  FlaskConical,
  FolderOpen,
  Keyboard,
  Link,
  NotebookPen,
  PanelLeft,
  PanelRight,
  Plus,
  Search,
  Smartphone,
  Star,
  SunMoon,
  Upload,
  X,
  type LucideIcon,
} from 'lucide-preact';
import { saveDump } from '../device/captured-files';
import { TAKE_DUMP, takeDump } from '../device/take-dump';
import { toggleStar } from '../investigation/recorded';
import { downloadInvestigation } from '../investigation/transfer';
import { activeTab, closeTab, go, inspected, showTab, step, tabsOf, urlOf } from '../navigation/navigation';
import type { Tab } from '../navigation/tab';
import { editNote } from '../notes/editing';
import { chooseFiles, openSample } from '../opening/open-files';
import { chooseInvestigation, chooseMapping } from '../opening/side-files';
import { showReportDialog } from '../report/report-button';
import { toggleTheme } from '../theme/theme';
import { showDialog } from '../widgets/dialog';
import { copyText, reportFailure } from '../widgets/toast';
import { chainLayout, objectLayout, type PaneLayout } from '../workspace/layout';
import { letterKeys, ShortcutsDialog } from './shortcuts-dialog';

export interface Command<Context = void> {
  label: string;
  icon: LucideIcon;
  /** Runs it when pressed alone, outside a text box. */
  key?: string;
  run(context: Context): void;
}

export const GENERAL_COMMANDS: Command[] = [
  { label: 'Open a heap dump…', icon: FolderOpen, run: chooseFiles },
  { label: TAKE_DUMP, icon: Smartphone, run: takeDump },
  { label: 'Try a sample', icon: FlaskConical, run: openSample },
  { label: 'Import an investigation file…', icon: Upload, run: chooseInvestigation },
  { label: 'Switch between the light and dark themes', icon: SunMoon, run: toggleTheme },
];

/** These need a readable dump. */
export const TAB_COMMANDS: Command<Tab>[] = [
  { label: 'Write a note on this place', icon: NotebookPen, key: 'n', run: editNote },
  {
    label: 'Star or unstar the object',
    icon: Star,
    key: 's',
    run: ({ dump }) => inspected.value && toggleStar(dump, inspected.value),
  },
  {
    label: 'Copy a link to this place',
    icon: Link,
    key: 'l',
    run: ({ place }) => copyText(urlOf(place.value), 'the link'),
  },
  {
    label: 'Filter this screen',
    icon: Search,
    key: '/',
    run: () => focus('.middle input[type=search]'),
  },
  { label: 'Back in this tab', icon: ArrowLeft, key: '[', run: () => step(-1) },
  { label: 'Forward in this tab', icon: ArrowRight, key: ']', run: () => step(1) },
  { label: 'New tab here', icon: Plus, key: 't', run: ({ place }) => go(place.value, { newTab: true }) },
  { label: 'Close this tab', icon: X, key: 'w', run: closeTab },
  { label: 'Previous tab', icon: ChevronLeft, key: ',', run: (tab) => showNeighbour(tab, -1) },
  { label: 'Next tab', icon: ChevronRight, key: '.', run: (tab) => showNeighbour(tab, 1) },
  { label: 'Move to the chain pane', icon: PanelLeft, key: '1', run: () => focus('.pane.left .pane-body') },
  { label: 'Move to the screen', icon: AppWindow, key: '2', run: () => focus('.middle [tabindex="0"]') },
  {
    label: 'Move to the object pane',
    icon: PanelRight,
    key: '3',
    run: () => focus('.pane.right .pane-body'),
  },
  { label: 'Fold or unfold the chain pane', icon: PanelLeft, key: 'c', run: () => toggle(chainLayout) },
  { label: 'Fold or unfold the object pane', icon: PanelRight, key: 'o', run: () => toggle(objectLayout) },
  {
    label: 'Export the investigation file',
    icon: Download,
    run: ({ dump }) => downloadInvestigation(dump).catch(reportFailure),
  },
  {
    label: 'Save a dump taken from a device as a file',
    icon: Download,
    run: ({ dump }) => saveDump(dump).catch(reportFailure),
  },
  { label: 'Write a report for a ticket…', icon: FileDown, run: ({ dump }) => showReportDialog(dump) },
  { label: 'Apply a mapping.txt…', icon: FileText, run: ({ dump }) => chooseMapping(dump) },
  { label: 'Close this dump', icon: X, run: ({ dump }) => dump.close() },
  { label: 'Keyboard shortcuts', icon: Keyboard, key: '?', run: showShortcuts },
];

export function showShortcuts(): void {
  void showDialog((close) => <ShortcutsDialog commands={TAB_COMMANDS} onClose={() => close()} />);
}

export function runCommandKey(event: KeyboardEvent): void {
  const tab = activeTab.peek();

  const isTyping = (event.target as Element).closest(
    'input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable], dialog',
  );
  // Many keyboards type brackets with AltGr, which arrives as Ctrl and Alt together.
  const isChord = event.metaKey || event.ctrlKey !== event.altKey;
  if (!tab || !letterKeys.value || isTyping || isChord || event.defaultPrevented) return;
  const command = TAB_COMMANDS.find(({ key }) => key === event.key.toLowerCase());
  if (!command) return;
  event.preventDefault();
  command.run(tab);
}

function showNeighbour(tab: Tab, by: number): void {
  const tabs = tabsOf(tab.dump);
  showTab(tabs.at((tabs.indexOf(tab) + by) % tabs.length)!);
}

const focus = (selector: string) => document.querySelector<HTMLElement>(selector)?.focus();
const toggle = ({ folded }: PaneLayout) => (folded.value = !folded.value);
