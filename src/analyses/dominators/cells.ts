import type { Rank } from '../../index/model';
import { checkpoint, type Task } from '../../index/task';
import {
  exploredEarlier,
  familyAt,
  LARGEST_KEPT,
  garbageCrowds,
  sumOfBytes,
  sumOfMembers,
  type Family,
  type Member,
} from './family';
import { fieldsByTarget, labelIdsOf, type FieldId, type LabelIds } from './labels';
import { ROOT_RANK, type DominatorView, type Spot } from './view';
import type { Crowd } from './walk';

/** `others` are the members of a class that were too small to draw beside its large ones; `rest` is all else too small. */
export type CellKind = 'heap' | 'garbage' | 'object' | 'crowd' | 'others' | 'rest';

/** A block of a map, before it is given names. */
export interface Cell {
  kind: CellKind;
  label: LabelIds;
  bytes: number;
  /** The objects that it stands for. */
  objects: number;
  /** For an object: how many it keeps alive. */
  retainedObjects?: number;
  /** Set on a crowd whose contents take a walk of its whole subtree. */
  unexplored?: Spot;
  children?: Cell[];
}

/** Fewer siblings of a class are drawn one by one. */
const LEAST_CROWD = 5;
/** More siblings of a class say less than one crowd that shows what they hold. */
const MOST_DRAWN_APART = 24;
const SHARE_DRAWN_APART = 1 / 3;
const DEEPEST = 24;

interface Opening {
  cell: Cell;
  spot: Spot;
  depth: number;
}

/** Prunes the tree at a spot to about `mostCells`, by opening the largest blocks first. */
export async function cellsAt(view: DominatorView, spot: Spot, mostCells: number, task: Task): Promise<Cell> {
  const diffuse = await diffuseCrowdAt(view, spot, task);
  if (diffuse) return { ...crowdCell(view, diffuse), unexplored: spot };
  const root = await rootCell(view, spot, task);
  const garbageBytes = root.kind === 'heap' ? sumOfBytes(garbageCrowds(view)) : 0;
  const pruner = new Pruner(view, (root.bytes + garbageBytes) / (2 * mostCells), task);
  const waiting: Opening[] = [{ cell: root, spot, depth: 0 }];
  for (let room = mostCells; room > 0 && waiting.length > 0;) {
    await checkpoint(task);
    const opening = waiting.sort((a, b) => a.cell.bytes - b.cell.bytes).pop()!;
    waiting.push(...(await pruner.open(opening)));
    room -= opening.cell.children?.length ?? 0;
  }
  if (garbageBytes > 0) {
    const garbage = garbageCell(view, pruner.leastBytes);
    (root.children ??= []).push(garbage);
    root.bytes += garbage.bytes;
    root.objects += garbage.objects;
  }
  return root;
}

export function garbageCell(view: DominatorView, leastBytes: number): Cell {
  const crowds = garbageCrowds(view);
  const label = { strength: 'unreachable' } as const;
  const drawn = crowds
    .filter(({ bytes }) => bytes >= leastBytes)
    .map(({ group, bytes, members }): Cell => ({
      kind: 'crowd',
      label: { ...label, classId: group },
      bytes,
      objects: members,
    }));
  const [bytes, objects] = [sumOfBytes(crowds), sumOfMembers(crowds)];
  return { kind: 'garbage', label, bytes, objects, children: withRest(drawn, bytes, objects, label) };
}

export function crowdCell(
  view: DominatorView,
  { group, bytes, members, nested, largest, children }: Crowd,
): Cell {
  return {
    kind: 'crowd',
    label: { classId: group, strength: view.index.strengthOf(view.objectAt(largest)) },
    bytes,
    objects: members + nested,
    children: children.map((child) => crowdCell(view, child)),
  };
}

/** The crowd at a spot, if it is known already that no members could be drawn apart. That saves a pass over them. */
async function diffuseCrowdAt(view: DominatorView, spot: Spot, task: Task): Promise<Crowd | undefined> {
  const { owner, path } = spot;
  const crowd =
    path.length === 1
      ? (await familyAt(view, { owner, path: [] }, task)).crowds.find(({ group }) => group === path[0])
      : exploredEarlier(view, spot)?.crowd;
  return crowd && LARGEST_KEPT * view.bytesAt(crowd.largest) < SHARE_DRAWN_APART * crowd.bytes
    ? crowd
    : undefined;
}

async function rootCell(view: DominatorView, spot: Spot, task: Task): Promise<Cell> {
  const { owner, path } = spot;
  if (path.length > 0) {
    const [crowd] = (await familyAt(view, spot, task)).crowds;
    return crowd
      ? crowdCell(view, crowd)
      : { kind: 'crowd', label: { classId: path.at(-1) }, bytes: 0, objects: 0 };
  }
  if (owner !== ROOT_RANK) return objectCell(view, owner);
  return { kind: 'heap', label: {}, bytes: view.bytesAt(owner), objects: view.sizeAt(owner) - 1 };
}

function objectCell(view: DominatorView, rank: Rank, field?: FieldId): Cell {
  const label = labelIdsOf(view.index, view.objectAt(rank), field);
  return {
    kind: 'object',
    label,
    bytes: view.bytesAt(rank),
    objects: 1,
    retainedObjects: view.sizeAt(rank) - 1,
  };
}

function withRest(cells: Cell[], bytes: number, objects: number, label: LabelIds = {}): Cell[] {
  const rest = {
    kind: 'rest',
    label,
    bytes: bytes - sumOfBytes(cells),
    objects: cells.reduce((left, cell) => left - cell.objects, objects),
  } as const;
  cells.sort((a, b) => b.bytes - a.bytes);
  return rest.objects > 0 ? [...cells, rest] : cells;
}

class Pruner {
  constructor(
    private readonly view: DominatorView,
    readonly leastBytes: number,
    private readonly task: Task,
  ) {}

  /** Gives a cell its children, and returns those that are worth opening too. */
  async open({ cell, spot, depth }: Opening): Promise<Opening[]> {
    const { view, leastBytes } = this;
    const family = await familyAt(view, spot, this.task);
    const isCrowd = spot.path.length > 0;
    const fields = fieldsByTarget(view.index, view.holderAt(spot));
    const cells: Cell[] = [];
    const openings: Opening[] = [];
    for (const crowd of family.crowds.filter(({ bytes }) => bytes >= leastBytes)) {
      const apart = await this.drawnApart(spot, family, crowd);
      if (apart.length === 0 && isCrowd) {
        cell.unexplored = spot;
        return [];
      }
      for (const { rank, object, bytes } of apart) {
        const child = objectCell(view, rank, fields.get(object));
        cells.push(child);
        const worthOpening = child.retainedObjects && depth < DEEPEST && bytes >= 3 * leastBytes;
        if (worthOpening) openings.push({ cell: child, spot: { owner: rank, path: [] }, depth: depth + 1 });
      }
      const left = {
        ...crowdCell(view, crowd),
        bytes: crowd.bytes - sumOfBytes(apart),
        objects: crowd.members - apart.length,
      };
      if (apart.length > 0) left.kind = 'others';
      else if (crowd.bytes > crowd.shallowBytes) left.unexplored = { owner: spot.owner, path: [crowd.group] };
      if (crowd.members === 1) left.label.field = fields.get(view.objectAt(crowd.largest));
      if (left.objects > 0 && left.bytes >= leastBytes) cells.push(left);
    }
    if (family.count > 0)
      cell.children = withRest(cells, family.bytes, family.count, { strength: cell.label.strength });
    return openings;
  }

  /** The members of a crowd that get a block each: none, unless a few of them account for much of it. */
  private async drawnApart(spot: Spot, family: Family, crowd: Crowd): Promise<Member[]> {
    const large = family.largest.filter(
      ({ group, bytes }) => group === crowd.group && bytes >= this.leastBytes,
    );
    if (large.length === 0 || (await this.startsList(spot, large[0]))) return [];
    // Class objects are alike only in name: each holds statics of its own.
    if (crowd.members < LEAST_CROWD || this.view.index.kindOf(large[0].object) === 'class') return large;
    const few = spot.path.length > 0 ? large : large.slice(0, MOST_DRAWN_APART);
    return sumOfBytes(few) >= SHARE_DRAWN_APART * crowd.bytes ? few : [];
  }

  /** Whether a child carries on a chain of its own class, which drawn link by link would never reach its end. */
  private async startsList({ owner, path }: Spot, child: Member): Promise<boolean> {
    const { view } = this;
    if (owner === ROOT_RANK || (path.length === 0 && view.groupOf(view.objectAt(owner)) !== child.group))
      return false;
    const [next] = (await familyAt(view, { owner: child.rank, path: [] }, this.task)).largest;
    return next?.group === child.group && next.bytes > child.bytes / 3;
  }
}
