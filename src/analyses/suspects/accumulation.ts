import type { Heap } from '../../heap/heap';
import type { ClassRecord, ObjectId } from '../../index/model';
import { checkpoint, type Task } from '../../index/task';
import { crowdsBelow, familyAt, type Member } from '../dominators/family';
import type { DominatorView, Spot } from '../dominators/view';
import type { Crowd } from '../dominators/walk';
import { holdingField } from '../holders/holding-field';
import { isPlumbing } from '../holders/plumbing';
import { sumOf } from '../listing/sum';

/** The descent follows a child that has this much of its parent's bytes, as Eclipse MAT's does. */
const MOST = 0.7;
/** Collections nest a few times. A step that comes this often is a link of a list. */
const REPEATS_OF_A_LIST = 6;
const LONGEST_DESCENT = 200;

/** A group's members meet where this many of their chains do. */
const MOST_CHAINS = 0.8;
/** Of all the chains together. Members that lie further down a list have no say. */
const MOST_CHAIN_STEPS = 20_000;
/** Of the one chain that is then followed up its list. The overview waits for it. */
const LONGEST_LIST = 2_000_000;

/** Enough to see through a map's table, its nodes and a lambda or a reference. */
const CONTENT_LEVELS = 4;
const LEAST_CONTENT_SHARE = 0.05;

export interface Descent {
  /** From the top down to the accumulation point, where the bytes spread out. */
  path: Member[];
  /** They spread along a linked list that starts there. */
  isList: boolean;
}

export async function descend(view: DominatorView, top: Member, task: Task): Promise<Descent> {
  const path = [top];
  const stepsByKind = new Map<string, number[]>();
  for (let last = top; path.length < LONGEST_DESCENT;) {
    const next = (await familyAt(view, { owner: last.rank, path: [] }, task)).largest.at(0);
    if (!next || next.bytes < MOST * last.bytes) break;
    const kind = `${last.group} ${next.group}`;
    const steps = [...(stepsByKind.get(kind) ?? []), path.length];
    if (steps.length === REPEATS_OF_A_LIST) return { path: path.slice(0, steps[0]), isList: true };
    stepsByKind.set(kind, steps);
    path.push((last = next));
    await checkpoint(task);
  }
  return { path, isList: false };
}

/** The lowest object that most of the members' chains pass through. */
export async function meetingPoint(heap: Heap, members: Member[], task: Task): Promise<ObjectId | undefined> {
  const chains: ObjectId[][] = [];
  const passing = new Map<ObjectId, number>();
  for (const { object } of members) {
    const chain: ObjectId[] = [];
    let above = heap.index.holderOf(object);
    for (
      ;
      above !== undefined && chain.length < MOST_CHAIN_STEPS / members.length;
      above = heap.index.holderOf(above)
    )
      chain.push(above);
    for (const step of chain) passing.set(step, (passing.get(step) ?? 0) + 1);
    chains.push(chain);
    await checkpoint(task);
  }
  const isCommon = (step: ObjectId) => passing.get(step)! >= MOST_CHAINS * members.length;
  return chains.map((chain) => chain.find(isCommon)).find((step) => step !== undefined);
}

/** The first link of the list that an object is a link of. Undefined if no object of its own class holds it. */
export async function headOfList(heap: Heap, link: ObjectId, task: Task): Promise<ObjectId | undefined> {
  const { id } = heap.classes.of(link);
  for (let head = link, steps = 0; steps < LONGEST_LIST; steps++) {
    const above = heap.index.holderOf(head);
    if (above === undefined || heap.classes.of(above).id !== id) return steps > 0 ? head : undefined;
    head = above;
    if (steps % 4096 === 0) await checkpoint(task);
  }
  return undefined;
}

/** Or part of one, or a program's own subclass of one. */
export const isCollection = ({ collections }: Heap, record: ClassRecord): boolean =>
  isPlumbing(record) || collections.storageOfClass(record.id) !== undefined;

/** Objects of one class among what a suspect holds. */
export interface Content {
  className: string;
  objects: number;
  retainedBytes: number;
  /** When there is just one. */
  address?: string;
  /** The accumulation point's field that holds that one. */
  field?: string;
}

/** What an object holds, by class and largest first, seen through its collections. */
export async function contentsOf(
  heap: Heap,
  view: DominatorView,
  { path, isList }: Descent,
  task: Task,
): Promise<Content[]> {
  const point = path.at(-1)!;
  const spot: Spot = { owner: point.rank, path: [] };
  const leastBytes = LEAST_CONTENT_SHARE * point.bytes;
  // Looking inside takes a pass over the objects, which is worth it only where the class says nothing.
  const saysNothing = ({ group }: Crowd) => {
    const record = heap.classes.all[group];
    return (
      isPlumbing(record) &&
      (record.elementType ?? 'object') === 'object' &&
      !/^java\.lang\.String/.test(record.name)
    );
  };
  const looksInside = isList || isCollection(heap, heap.classes.of(point.object));
  const byGroup = new Map<number, Content>();
  const singles: Content[] = [];
  function add(crowd: Crowd): void {
    const inside = sumOf(crowd.children, ({ bytes }) => bytes);
    if (saysNothing(crowd) && inside >= crowd.bytes / 5) return crowd.children.forEach(add);
    const className = heap.classes.all[crowd.group].name;
    const content = byGroup.get(crowd.group) ?? { className, objects: 0, retainedBytes: 0 };
    content.objects += crowd.members + crowd.nested;
    content.retainedBytes += crowd.bytes;
    byGroup.set(crowd.group, content);
  }
  for (const crowd of (await familyAt(view, spot, task)).crowds) {
    if (crowd.bytes < leastBytes) {
      add(crowd);
      continue;
    }
    const only = crowd.members === 1 && !isList ? view.objectAt(crowd.largest) : undefined;
    // One collection among a few things is a part of its own.
    if (only !== undefined && (!looksInside || !saysNothing(crowd) || heap.collections.storageOf(only))) {
      const { owner, target, field } = holdingField(heap, only) ?? {};
      const named = owner === point.object && target === only && { field };
      const className = heap.classes.of(only).name;
      singles.push({
        className,
        objects: 1,
        retainedBytes: crowd.bytes,
        address: heap.addressOf(only),
        ...named,
      });
      continue;
    }
    const opens = looksInside && (saysNothing(crowd) || crowd.group === point.group);
    const [opened] = opens
      ? await crowdsBelow(view, { ...spot, path: [crowd.group] }, CONTENT_LEVELS, 0.001, task)
      : [];
    add(opened ?? crowd);
  }
  const links = isList ? byGroup.get(point.group) : undefined;
  // The list's head is one of its links.
  if (links) Object.assign(links, { objects: links.objects + 1, retainedBytes: point.bytes });
  return [...byGroup.values(), ...singles]
    .filter(({ retainedBytes }) => retainedBytes >= leastBytes)
    .sort((a, b) => b.retainedBytes - a.retainedBytes);
}
