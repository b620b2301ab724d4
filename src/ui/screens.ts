import {
  Anchor,
  Bot,
  Database,
  CopyMinus,
  GitCompareArrows,
  Layers,
  PackageOpen,
  ScanSearch,
  Stethoscope,
  Box,
  Droplets,
  Gauge,
  Images,
  Scissors,
  HardDrive,
  NotebookText,
  Sparkles,
  Star,
  ChartBarDecreasing,
  LayoutDashboard,
  List,
  type LucideIcon,
} from 'lucide-preact';
import type { ComponentType } from 'preact';
import { simpleName } from '../heap/obj';
import { partsOf, type Place, type PlaceKind, type PlaceOf } from '../investigation/place';
import type { OpenDump } from '../tools/dumps/open-dump';

export interface ScreenProps<Kind extends PlaceKind> {
  dump: OpenDump;
  place: PlaceOf<Kind>;
}

/** The sidebar's headings, in order. */
export const SCREEN_GROUPS = ['Memory', 'Problems', 'Investigation', 'Holdfast'] as const;

export interface ScreenEntry<Kind extends PlaceKind> {
  title: string;
  icon: LucideIcon;
  /** Where the sidebar lists it. A screen that needs a subject has none. */
  group?: (typeof SCREEN_GROUPS)[number];
  /** It also works while no dump is open, and takes no `dump` then. */
  dumpless?: boolean;
  /** Its rows are selected one after another, so the side panes stay in place while nothing is. */
  keepsPanes?: boolean;
  load(): Promise<{ default: ComponentType<ScreenProps<Kind>> }>;
}

/** Every place's screen. The sidebar, the palette and the accessibility test all read this table, in this order. */
export const SCREENS: { [Kind in PlaceKind]: ScreenEntry<Kind> } = {
  overview: {
    title: 'Overview',
    icon: Gauge,
    group: 'Memory',
    load: () => import('./overview/overview-screen'),
  },
  map: {
    title: 'Dominators',
    icon: LayoutDashboard,
    group: 'Memory',
    load: () => import('./maps/map-screen'),
  },
  histogram: {
    title: 'Histogram',
    icon: ChartBarDecreasing,
    group: 'Memory',
    load: () => import('./histogram/histogram-screen'),
  },
  objects: {
    title: 'Objects',
    icon: List,
    group: 'Memory',
    keepsPanes: true,
    load: () => import('./objects/objects-screen'),
  },
  sql: {
    title: 'SQL',
    icon: Database,
    group: 'Memory',
    load: () => import('./sql/sql-screen'),
  },
  retention: {
    title: 'Retention',
    icon: Anchor,
    group: 'Memory',
    load: () => import('./retention/retention-screen'),
  },
  threads: {
    title: 'Threads',
    icon: Layers,
    group: 'Memory',
    load: () => import('./threads/threads-screen'),
  },
  suspects: {
    title: 'Suspects',
    icon: ScanSearch,
    group: 'Problems',
    load: () => import('./suspects/suspects-screen'),
  },
  object: { title: 'Object', icon: Box, load: () => import('./panes/object-screen') },
  leaks: { title: 'Leaks', icon: Droplets, group: 'Problems', load: () => import('./leaks/leaks-screen') },
  fix: { title: 'Fix planner', icon: Scissors, group: 'Problems', load: () => import('./leaks/fix-screen') },
  bitmaps: { title: 'Bitmaps', icon: Images, load: () => import('./leaks/bitmaps-screen') },
  chat: {
    title: 'Chat',
    icon: Sparkles,
    group: 'Investigation',
    load: () => import('./chat/chat-screen'),
  },
  compare: {
    title: 'Compare',
    icon: GitCompareArrows,
    group: 'Problems',
    load: () => import('./compare/compare-screen'),
  },
  strings: {
    title: 'Duplicate strings',
    icon: CopyMinus,
    group: 'Problems',
    load: () => import('./waste/strings-screen'),
  },
  waste: {
    title: 'Wasted space',
    icon: PackageOpen,
    group: 'Problems',
    load: () => import('./waste/waste-screen'),
  },
  inspections: {
    title: 'Inspections',
    icon: Stethoscope,
    group: 'Problems',
    load: () => import('./inspections/inspections-screen'),
  },
  starred: {
    title: 'Starred',
    icon: Star,
    group: 'Investigation',
    keepsPanes: true,
    load: () => import('./starred/starred-screen'),
  },
  notes: {
    title: 'Notes',
    icon: NotebookText,
    group: 'Investigation',
    load: () => import('./notes/notes-screen'),
  },
  'agent-logs': {
    title: 'Agent logs',
    icon: Bot,
    group: 'Investigation',
    dumpless: true,
    load: () => import('./agents/agent-logs-screen'),
  },
  storage: {
    title: 'Storage',
    icon: HardDrive,
    group: 'Holdfast',
    dumpless: true,
    load: () => import('./storage/storage-screen'),
  },
};

/** The screens that can be opened without a subject. */
export const LISTED_SCREENS = Object.entries(SCREENS)
  .filter(([, { group }]) => group)
  .map(([kind, screen]) => ({ ...screen, place: { kind } as Place }));

/** A few words for a tab or a link. */
export function titleOf(place: Place): string {
  const { subject } = partsOf(place);
  const { title } = SCREENS[place.kind];
  return subject ? `${title}${'address' in place ? '' : ':'} ${simpleName(subject)}` : title;
}
