import type { ComponentType } from 'preact';
import { AgentsItem, OriginQuestion } from '../agents/agent-items';
import { TakeDumpButton } from '../device/take-dump';

/** At the right of the top bar, on every view. */
export const TOP_BAR_ITEMS: ComponentType[] = [AgentsItem];

/** Always mounted: dialogs and prompts that show themselves when they have something to say. */
export const OVERLAYS: ComponentType[] = [OriginQuestion];

/** Buttons beside "Open a heap dump…" on the start page: other ways to get a dump. */
export const DUMP_SOURCES: ComponentType[] = [TakeDumpButton];
