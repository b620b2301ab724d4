import { batch, signal } from '@preact/signals';
import { identityOf } from '../../bytes/fingerprint';
import type { Link } from '../../investigation/link';
import type { RecentDump } from '../../storage/recent-dumps';
import { dumps } from '../../tools/dumps/browser-dumps';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { messageOf } from '../widgets/format';
import { reportFailure } from '../widgets/toast';
import { activeTab, addTab, show, showDump, tabsOf, view } from './navigation';
import { restoreTabs } from './saved-tabs';

/** A link whose dump has not turned up. It is followed as soon as one that fits is opened. */
export const unmetLink = signal<Link | undefined>(undefined);

export type Candidate = { open: OpenDump } | { recent: RecentDump };

/** An identity outlives a rename, so it alone decides when the link has one. */
const fits = (link: Link, fileName: string, identities: string[]) =>
  link.identity
    ? identities.some((identity) => identity.startsWith(link.identity!))
    : fileName === link.fileName;

const fitsOpen = (link: Link, dump: OpenDump) =>
  dump.state.value !== 'failed' && fits(link, dump.fileName, [dump.identity.value]);

/** The dumps that a link could mean. A dump that failed to open does not count as open. */
export function candidatesFor(link: Link): Candidate[] {
  const open = dumps.open.value.filter((dump) => fitsOpen(link, dump));
  const recent = dumps.recent.value.filter(
    ({ fileName, identities, fingerprint }) =>
      fits(link, fileName, identities) && !open.some(({ origin }) => origin.fingerprint === fingerprint),
  );
  const all = [...open.map((dump) => ({ open: dump })), ...recent.map((dump) => ({ recent: dump }))];
  if (!link.identity) return all;
  // These are all one dump, under several names.
  const named = all.find((one) => ('open' in one ? one.open : one.recent).fileName === link.fileName);
  return named ? [named] : all.slice(0, 1);
}

/** Takes over the browser's present history entry, which the link made. */
export async function followLink(link: Link): Promise<void> {
  unmetLink.value = undefined;
  const [first, second] = candidatesFor(link);
  if (first && !second && 'open' in first) return arrive(first.open, link);
  show({ kind: 'link', link, searching: true }, { replace: true });
  await dumps.loaded;
  if (!isWaitingAt(link)) return;
  const candidates = candidatesFor(link);
  if (candidates.length === 1) await followInto(candidates[0], link);
  else wait(link);
}

export async function followInto(candidate: Candidate, link: Link): Promise<void> {
  if ('open' in candidate) return arrive(candidate.open, link);
  try {
    const dump = await dumps.openRecent(candidate.recent, {}, navigator.userActivation.isActive);
    if (isWaitingAt(link)) arrive(dump, link);
    await turnToSnapshot(dump, link);
  } catch (error) {
    if (isWaitingAt(link)) wait(link, messageOf(error));
    else reportFailure(error);
  }
}

/** Call with a dump that the person has just opened. */
export async function offerToLink(dump: OpenDump): Promise<void> {
  const link = unmetLink.peek();
  if (!link) return;
  await turnToSnapshot(dump, link).catch(reportFailure);
  if (link === unmetLink.peek() && fitsOpen(link, dump)) arrive(dump, link);
}

/** Each snapshot in a file has an identity of its own, and the link's may not be the one that opened. */
async function turnToSnapshot(dump: OpenDump, link: Link): Promise<void> {
  // A dump that fails shows why by itself.
  await dump.readable().catch(() => {});
  if (!link.identity || dump.state.peek() === 'failed' || fitsOpen(link, dump)) return;
  const last = dump.summary.peek()?.snapshots ?? 0;
  for (let snapshot = 1; snapshot <= last; snapshot++) {
    const identity = await identityOf(dump.origin.fingerprint, snapshot < last ? snapshot : undefined);
    if (identity.startsWith(link.identity)) return dump.reopen({ snapshot });
  }
}

function wait(link: Link, problem?: string): void {
  unmetLink.value = link;
  show({ kind: 'link', link, problem }, { replace: true });
}

function isWaitingAt(link: Link): boolean {
  const shown = view.peek();
  return shown.kind === 'link' && shown.link === link;
}

function arrive(dump: OpenDump, { place }: Link): void {
  batch(() => {
    unmetLink.value = undefined;
    if (tabsOf(dump).length > 0) showDump(dump, { replace: true });
    else show({ kind: 'tab', tab: restoreTabs(dump) ?? addTab(dump, place) }, { replace: true });
    const tab = activeTab.peek()!;
    if (!tab.isAt(place)) tab.push(place);
    // Even if nothing moved, the address is written again in full.
    show({ kind: 'tab', tab }, { replace: true });
  });
}
