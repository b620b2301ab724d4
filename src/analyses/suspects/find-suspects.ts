import type { Heap } from '../../heap/heap';
import type { Obj } from '../../heap/obj';
import { framesFromHolder, stackOf } from '../../heap/threads';
import { BOOT_LOADER, type ObjectId } from '../../index/model';
import type { Task } from '../../index/task';
import { familyAt, sumOfBytes, type Member } from '../dominators/family';
import { DominatorView, ROOT_RANK } from '../dominators/view';
import type { Crowd } from '../dominators/walk';
import { holdingField } from '../holders/holding-field';
import { isPlatform } from '../../heap/platform-classes';
import { isPlumbing } from '../holders/plumbing';
import { contentsOf, descend, headOfList, meetingPoint, type Content, type Descent } from './accumulation';
import { isWrapper, payloadOf } from './payload';

/** Of the memory in use, as in Eclipse MAT's report. */
export const SUSPECT_SHARE = 0.1;
const BIGGEST_MEMBERS = 5;

/** The field or the local variable through which a suspect's memory is held. */
export interface Keeping {
  /** The instance, class or thread that has it. */
  owner: Obj;
  /** What it refers to. */
  target: Obj;
  /** `Class.field`. Absent for a local variable. */
  field?: string;
  declaredBy?: string;
  isStatic?: boolean;
  /** A local variable's. */
  frame?: string;
  /** The program's nearest frame, when `frame` is the platform's. */
  caller?: string;
}

/** What the index alone says of a suspect. */
export interface Finding {
  /** Of the object at the top, or of a group's members. */
  className: string;
  retainedBytes: number;
  /** Absent for a group. */
  object?: Obj;
  /** A group's. */
  members?: number;
  biggestMembers?: Obj[];
  /** Where the bytes spread out, or where a group's chains meet. If they do not, its biggest member. */
  accumulationPoint: Obj;
  /** The part of `retainedBytes` that the sentence is about. */
  heldBytes: number;
  heldBy?: Keeping;
  /** What the accumulation point holds, largest first. */
  contents: Content[];
  /** What is inside a group's members, or the first of `contents`, when those are only the platform's wrappers. */
  payload?: Content;
  /** Where most of a group of threads' largest members are in the program. */
  commonFrame?: string;
  isList?: true;
  /** Of the lowest class on the way that is not the platform's. */
  classLoader: Obj;
}

/** Largest first. */
export async function findSuspects(heap: Heap, task: Task): Promise<Finding[]> {
  const view = await DominatorView.of(heap.index);
  const least = SUSPECT_SHARE * view.bytesAt(ROOT_RANK);
  const { largest, crowds } = await familyAt(view, { owner: ROOT_RANK, path: [] }, task);
  const singles = largest.filter(({ bytes }) => bytes > least);
  const findings: Finding[] = [];
  for (const single of singles) findings.push(...(await findUnder(heap, view, single, least, task)));
  for (const crowd of crowds) {
    const apart = singles.filter(({ group }) => group === crowd.group);
    const bytes = apart.reduce((left, single) => left - single.bytes, crowd.bytes);
    if (bytes > least)
      findings.push(
        await findInGroup(
          heap,
          view,
          { ...crowd, bytes, members: crowd.members - apart.length },
          apart.length,
          task,
        ),
      );
  }
  return findings.sort((a, b) => b.heldBytes - a.heldBytes);
}

const isLoader = ({ classes }: Heap, object: ObjectId): boolean =>
  object === BOOT_LOADER || classes.isA(object, 'java.lang.ClassLoader');

const isThread = ({ classes }: Heap, object: ObjectId) => classes.isA(object, 'java.lang.Thread');

/** One object at the top can hold several things that are each large enough to be a suspect. */
async function findUnder(
  heap: Heap,
  view: DominatorView,
  top: Member,
  least: number,
  task: Task,
): Promise<Finding[]> {
  const { path, isList } = await descend(view, top, task);
  const largeIn = async ({ rank }: Member) =>
    (await familyAt(view, { owner: rank, path: [] }, task)).largest.filter(({ bytes }) => bytes > least);
  const apart = async (parts: Member[]) => {
    const findings: Finding[] = [];
    for (const part of parts) findings.push(...(await findUnder(heap, view, part, least, task)));
    return findings;
  };
  for (const step of path.slice(0, -1)) {
    const parts = await largeIn(step);
    if (parts.length > 1) return apart(parts);
  }

  // That a class holds its statics, a thread its locals, or the program's own loader its classes, is no news.
  const point = path.at(-1)!;
  const parts = isList ? [] : await largeIn(point);
  const { object: holder } = path.findLast(({ object }) => !isPlumbing(heap.classes.of(object))) ?? top;
  const isNoNews = isLoader(heap, holder)
    ? isPlatform(heap.classes.of(holder).name) || sumOfBytes(parts) > point.bytes / 2
    : heap.index.kindOf(point.object) === 'class' || isThread(heap, point.object);
  return parts.length > 0 && isNoNews
    ? apart(parts)
    : [await describeSingle(heap, view, { path, isList }, task)];
}

async function describeSingle(
  heap: Heap,
  view: DominatorView,
  { path, isList }: Descent,
  task: Task,
): Promise<Finding> {
  // Which thread or loader happens to dominate a class says nothing about its static fields.
  const top = path.findLast(({ object }) => heap.index.kindOf(object) === 'class') ?? path[0];
  const point = path.at(-1)!;
  const heldBy = keepingOf(heap, point.object);
  const { bytes: heldBytes } =
    path.find(({ object }) => heap.addressOf(object) === heldBy?.target.address) ?? point;
  const contents = await contentsOf(heap, view, { path, isList }, task);
  const loaders = path.flatMap(({ object }) => {
    const { name, loader } = heap.classes.subjectOf(object);
    return isLoader(heap, object) ? object : isPlatform(name) ? [] : loader;
  });
  const declarer = heldBy?.declaredBy === undefined ? undefined : heap.classes.named(heldBy.declaredBy)[0];
  const object = heap.bareObj(top.object);
  const most = contents.find(({ retainedBytes }) => retainedBytes > point.bytes / 2);
  const isWrapped = most && most.objects > 1 && isWrapper(most.className);
  return {
    className: object.className,
    retainedBytes: top.bytes,
    object,
    accumulationPoint: heap.bareObj(point.object),
    heldBytes,
    heldBy,
    contents,
    payload: isWrapped
      ? await payloadOf(heap, view, { owner: point.rank, path: [] }, most.retainedBytes, task)
      : undefined,
    ...(isList && { isList }),
    classLoader: heap.bareObj(loaders.at(-1) ?? declarer?.loader ?? BOOT_LOADER),
  };
}

async function findInGroup(
  heap: Heap,
  view: DominatorView,
  crowd: Crowd,
  apart: number,
  task: Task,
): Promise<Finding> {
  const spot = { owner: ROOT_RANK, path: [crowd.group] };
  const members = (await familyAt(view, spot, task)).largest.slice(apart);
  const { name, loader } = heap.classes.of(members[0].object);
  const point = await meetingPoint(heap, members, task);
  // The chains may meet at an object whose own field holds the members.
  const isInside = point !== undefined && isPlumbing(heap.classes.of(point));
  // A list that is held at two places, as while a thread adds to it, has no dominator above its links.
  const head = point === undefined ? await headOfList(heap, members.at(-1)!.object, task) : undefined;
  const kept = isInside ? point : head;
  return {
    className: name,
    retainedBytes: crowd.bytes,
    members: crowd.members,
    biggestMembers: members.slice(0, BIGGEST_MEMBERS).map(({ object }) => heap.bareObj(object)),
    accumulationPoint: heap.bareObj(point ?? members[0].object),
    heldBytes: crowd.bytes,
    heldBy: kept === undefined ? undefined : keepingOf(heap, kept),
    contents: [],
    // The walk cannot leave out the members that are suspects by themselves.
    payload:
      isWrapper(name) && apart === 0 ? await payloadOf(heap, view, spot, crowd.bytes, task) : undefined,
    commonFrame: commonFrameOf(heap, members),
    ...(head !== undefined && { isList: true }),
    classLoader: heap.bareObj(loader),
  };
}

function commonFrameOf(heap: Heap, members: Member[]): string | undefined {
  const objects = new Set(members.map(({ object }) => object));
  const frames = heap.index.threads
    .filter(({ object }) => objects.has(object))
    .map((thread) => stackOf(heap, thread).frames.find(({ text }) => !isPlatform(text))?.text);
  return frames.find((frame) => frames.filter((other) => other === frame).length > members.length / 2);
}

function keepingOf(heap: Heap, object: ObjectId): Keeping | undefined {
  const found = holdingField(heap, object);
  if (!found) return undefined;
  const { owner, target, field } = found;
  const frames = field ? [] : framesFromHolder(heap, owner, target);
  const frame = frames.at(0);
  const caller = frame && isPlatform(frame) ? frames.find((text) => !isPlatform(text)) : undefined;
  return { ...found, owner: heap.bareObj(owner), target: heap.bareObj(target), frame, caller };
}
