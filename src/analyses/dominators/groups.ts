import type { Task } from '../../index/task';
import { crowdsBelow, familyAt, type Family } from './family';
import type { DominatorView, Spot } from './view';
import type { Crowd } from './walk';

export interface Grouping extends Omit<Crowd, 'nested' | 'children'> {
  /** How many of the class's largest were taken out of it. `largest` may be one of them. */
  apart?: number;
  /** It is just the object at `largest`. */
  single?: boolean;
}

/** An object's children, or what a crowd's members hold, by class and largest first. */
export async function groupsAt(
  view: DominatorView,
  spot: Spot,
  largeApart: boolean,
  task: Task,
): Promise<Grouping[]> {
  if (spot.path.length > 0) return (await crowdsBelow(view, spot, 1, 0, task)).at(0)?.children ?? [];
  const family = await familyAt(view, spot, task);
  if (!largeApart) return family.crowds;
  return family.crowds.flatMap((crowd) => takeApart(view, family, crowd)).sort((a, b) => b.bytes - a.bytes);
}

/** Takes members out for as long as the next is half of what is left: a group should not hide the one that matters. */
function takeApart(view: DominatorView, family: Family, crowd: Crowd): Grouping[] {
  if (crowd.members === 1) return [{ ...crowd, single: true }];
  const singles: Grouping[] = [];
  const left = { ...crowd, apart: 0 };
  for (const { rank, object, group, bytes } of family.largest) {
    if (group !== crowd.group) continue;
    if (2 * bytes < left.bytes) break;
    const shallowBytes = view.shallowBytesByShape[view.index.shapeOf(object)];
    singles.push({ group, members: 1, bytes, shallowBytes, largest: rank, single: true });
    left.apart++;
    left.members--;
    left.bytes -= bytes;
    left.shallowBytes -= shallowBytes;
  }
  return left.members > 0 ? [...singles, left] : singles;
}
