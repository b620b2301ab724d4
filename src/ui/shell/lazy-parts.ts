import type { ComponentType } from 'preact';
import type { Place, PlaceKind } from '../../investigation/place';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { SCREENS } from '../screens';
import { lazy } from '../widgets/lazy';

export const Workspace = lazy(() => import('../workspace/workspace'));
export const Palette = lazy(() => import('../palette/palette'));

type AnyScreen = ComponentType<{ dump?: OpenDump; place: Place }>;
const screens = new Map(
  Object.entries(SCREENS).map(([kind, { load }]) => [
    kind,
    lazy(load as () => Promise<{ default: AnyScreen }>),
  ]),
);

export const screenOf = (kind: PlaceKind) => screens.get(kind)!;

/** What a drop leads to is fetched before there is one, so that it takes nothing from indexing. */
export function preloadWhenIdle(): void {
  const parts = [Workspace, screenOf('overview'), screenOf('object'), Palette];
  const preload = () => setTimeout(() => parts.forEach((part) => void part.preload()));
  if (document.readyState === 'complete') preload();
  else addEventListener('load', preload);
}
