import { isPlatform } from '../../heap/platform-classes';
import { formatBytes, formatCount } from '../../heap/wording';
import type { GrowthProfile, Owner } from './growth-profile';

export interface ClassGrowth {
  className: string;
  objectsDelta: number;
  bytesDelta: number;
  /** In the last dump. */
  objects: number;
  shallowBytes: number;
}

/** One owner, in every dump. */
export interface OwnerNode {
  field: string;
  /** Undefined where a dump has no such owner. */
  byDump: (Owner | undefined)[];
  children: OwnerNode[];
}

export interface OwnerGrowth {
  /** The fields that dominate it, from the top down to its own. */
  path: string;
  field: string;
  bytesDelta: number;
  objectsDelta: number;
  bytesByDump: number[];
  /** Of its largest object in the last dump. */
  address?: string;
}

export interface Comparison {
  summary: string;
  warnings: string[];
  bytesDelta: number;
  objectsDelta: number;
  /** Most growth first, and most shrinkage last. Classes that did not change are left out. */
  rows: ClassGrowth[];
  /** In the same order. No byte is in two of them. */
  owners: OwnerGrowth[];
  tree: OwnerNode;
}

/** A change under this share of the larger heap is noise, and is ten times what a profile leaves out. */
const LEAST_CHANGE = 1 / 2000;
/** Fewer new objects are a structure being built, and not one filling up. */
const FEWEST_NEW_OBJECTS = 8;

type Amount = 'bytes' | 'objects' | 'ownBytes' | 'ownObjects';
const amountIn = (owner: Owner | undefined, amount: Amount) => owner?.[amount] ?? 0;

export const deltaOf = ({ byDump }: OwnerNode, amount: Amount = 'bytes'): number =>
  amountIn(byDump.at(-1), amount) - amountIn(byDump[0], amount);

/** From the first profile, the baseline, to the last. Those between show only in the trend. */
export function compareProfiles(profiles: GrowthProfile[]): Comparison {
  const [first, last] = [profiles[0], profiles.at(-1)!];
  const tree = merge(first.owners.field, aligned(profiles.map(({ owners }) => structuredClone(owners))));
  const least = LEAST_CHANGE * Math.max(first.owners.bytes, last.owners.bytes);
  const owners = tree.children
    .flatMap((node) => changesUnder(node, [], least))
    .sort((a, b) => b.bytesDelta - a.bytesDelta);
  const bytesDelta = deltaOf(tree);
  return {
    summary: summaryOf(first.owners.bytes, last.owners.bytes, owners, least),
    warnings: warningsOf(first, last),
    bytesDelta,
    objectsDelta: deltaOf(tree, 'objects'),
    rows: classGrowth(first, last),
    owners,
    tree,
  };
}

/** A guess, by the classes outside the runtime that have instances: most of the shorter list is in the longer. */
export function isOneProgram(...dumps: [GrowthProfile['classes'], GrowthProfile['classes']]): boolean {
  const [fewer, more] = dumps
    .map(
      (classes) => new Set([...classes.keys()].filter((name) => !isPlatform(name) && !name.startsWith('<'))),
    )
    .sort((a, b) => a.size - b.size);
  return 2 * [...fewer].filter((name) => more.has(name)).length >= fewer.size;
}

function classGrowth(before: GrowthProfile, after: GrowthProfile): ClassGrowth[] {
  const none = { objects: 0, bytes: 0 };
  return [...new Set([...before.classes.keys(), ...after.classes.keys()])]
    .map((className) => {
      const [was, is] = [before, after].map(({ classes }) => classes.get(className) ?? none);
      const deltas = { objectsDelta: is.objects - was.objects, bytesDelta: is.bytes - was.bytes };
      return { className, ...deltas, objects: is.objects, shallowBytes: is.bytes };
    })
    .filter(({ objectsDelta, bytesDelta }) => objectsDelta !== 0 || bytesDelta !== 0)
    .sort((a, b) => b.bytesDelta - a.bytesDelta);
}

/**
 * While a running method also refers to a collection, nothing dominates it, and it would seem to have left its owner.
 * So a field at the top of one tree is moved to where another tree has most of it.
 */
function aligned(roots: Owner[]): Owner[] {
  const homes = new Map<string, { path: string[]; bytes: number }>();
  function survey({ field, bytes, children }: Owner, above: string[]): void {
    if (bytes > (homes.get(field)?.bytes ?? 0) && above.length > 0) homes.set(field, { path: above, bytes });
    for (const child of children) survey(child, [...above, field]);
  }
  const topBytes = (root: Owner, field: string) =>
    root.children.find((top) => top.field === field)?.bytes ?? 0;
  for (const root of roots) for (const top of root.children) survey(top, []);
  const strays = roots.map((root) =>
    root.children.filter(
      ({ field }) => homes.has(field) && roots.some((other) => topBytes(other, field) === 0),
    ),
  );
  roots.forEach((root, dump) => {
    for (const stray of strays[dump]) {
      const { path } = homes.get(stray.field)!;
      // Its home must be there without it, or two strays could be moved into each other.
      if (strays[dump].some(({ field }) => field === path[0])) continue;
      root.children.splice(root.children.indexOf(stray), 1);
      const nested = path.reduceRight<Owner>(
        (child, field) => ({
          ...child,
          field,
          ownBytes: 0,
          ownObjects: 0,
          address: undefined,
          children: [child],
        }),
        stray,
      );
      graft(root, nested);
    }
  });
  return roots;
}

function graft(parent: Owner, branch: Owner): void {
  const same = parent.children.find(({ field }) => field === branch.field);
  if (!same) return void parent.children.push(branch);
  if (branch.bytes > same.bytes) same.address = branch.address ?? same.address;
  for (const amount of ['bytes', 'objects', 'ownBytes', 'ownObjects'] as const)
    same[amount] += branch[amount];
  for (const child of branch.children) graft(same, child);
}

function merge(field: string, byDump: (Owner | undefined)[]): OwnerNode {
  const childrenByDump = byDump.map((owner) => new Map(owner?.children.map((child) => [child.field, child])));
  const fields = new Set(childrenByDump.flatMap((children) => [...children.keys()]));
  const children = [...fields].map((name) =>
    merge(
      name,
      childrenByDump.map((byField) => byField.get(name)),
    ),
  );
  return { field, byDump, children };
}

/**
 * When a map gains orders, `Order.lines` grows too, but it is the map that is at fault. So the search goes down only
 * past fields whose own objects did not multiply along with the bytes below them.
 */
function changesUnder(node: OwnerNode, above: string[], least: number): OwnerGrowth[] {
  const path = [...above, node.field];
  const [bytesDelta, ownDelta] = [deltaOf(node), deltaOf(node, 'ownObjects')];
  const rate = (amount: Amount) =>
    deltaOf(node, amount) /
    Math.max(1, amountIn(node.byDump[0], amount), amountIn(node.byDump.at(-1), amount));
  const multiplied =
    Math.abs(bytesDelta) >= least &&
    Math.abs(ownDelta) >= FEWEST_NEW_OBJECTS &&
    rate('ownObjects') / rate('bytes') >= 0.5;
  const below = multiplied ? [] : node.children.flatMap((child) => changesUnder(child, path, least));
  const rest = (whole: number, part: (change: OwnerGrowth) => number) =>
    below.reduce((left, change) => left - part(change), whole);
  const own = {
    path: path.join(' → '),
    field: node.field,
    bytesDelta: rest(bytesDelta, (change) => change.bytesDelta),
    objectsDelta: rest(deltaOf(node, 'objects'), (change) => change.objectsDelta),
    bytesByDump: node.byDump.map((owner, dump) =>
      rest(amountIn(owner, 'bytes'), (change) => change.bytesByDump[dump]),
    ),
    address: node.byDump.at(-1)?.address,
  };
  return Math.abs(own.bytesDelta) >= least ? [own, ...below] : below;
}

function summaryOf(before: number, after: number, owners: OwnerGrowth[], least: number): string {
  const change = (delta: number) => `${delta > 0 ? 'grew' : 'shrank'} ${formatBytes(Math.abs(delta))}`;
  const whole =
    Math.abs(after - before) < least
      ? `The memory in use stayed at ${formatBytes(after)}.`
      : `The memory in use ${change(after - before)}, from ${formatBytes(before)} to ${formatBytes(after)}.`;
  const main = after - before > -least ? owners[0] : owners.at(-1);
  if (!main) return `${whole} No owner changed much.`;
  const { field, bytesDelta, objectsDelta } = main;
  const objects = `${objectsDelta < 0 ? '−' : '+'}${formatCount(Math.abs(objectsDelta))} objects`;
  return `${field} ${change(bytesDelta)} (${objects}). ${whole}`;
}

function warningsOf(before: GrowthProfile, after: GrowthProfile): string[] {
  const time = ({ takenAt }: GrowthProfile) => new Date(takenAt).toJSON();
  return [
    before.takenAt > after.takenAt &&
      `The baseline is the later dump (${time(before)}, against ${time(after)}), so growth reads as shrinkage. Swap the two.`,
    !isOneProgram(before.classes, after.classes) &&
      'The dumps have few application classes in common. If they are of different programs, the differences are not growth.',
    before.accounting !== after.accounting &&
      'The dumps were opened with different accountings, so sizes differ even where nothing changed.',
    ...before.warnings.map((warning) => `In the baseline: ${warning}`),
    ...after.warnings,
  ].filter((warning) => warning !== false);
}
