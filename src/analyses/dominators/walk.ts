import { SIZE_UNIT } from '../../index/columns';
import type { Column } from '../../index/machine/column';
import type { Scratch } from '../../index/machine/machine';
import type { Rank } from '../../index/model';
import type { Task } from '../../index/task';
import type { DominatorView, Group, Spot } from './view';

/** Objects that have the same classes above them, up to a spot. */
export interface Crowd {
  group: Group;
  members: number;
  /** More of the class, which members hold directly or through each other: the rest of a linked list. */
  nested: number;
  bytes: number;
  shallowBytes: number;
  largest: Rank;
  /** Largest first. */
  children: Crowd[];
}

/** `Crowd` in `assembly/queries/dominator-crowds.ts`. */
const RECORD_WORDS = 12;
/** Bounds a walk's memory where nearly every object has other classes above it. */
const MOST_DEEP_CROWDS = 50_000;
/** What a slice reads ahead must still be in the processor's cache when the walk gets there. */
const SLICE = 4096;
const DIGIT_BITS = 11;

export const largestCrowdFirst = (a: Crowd, b: Crowd): number => b.bytes - a.bytes || a.group - b.group;

interface WalkOptions {
  /** How far to go below the owner. */
  deepest: number;
  /** Receives the ranks of the spot's members, or of an owner's children: the largest, unless it has room for all. */
  members?: Column<Uint32Array>;
  keepsAll?: boolean;
}

/** The crowds at a spot: the one that its path names, or all of the owner's. */
export async function walkCrowds(
  view: DominatorView,
  scratch: Scratch,
  { owner, path }: Spot,
  { deepest, members, keepsAll = false }: WalkOptions,
  task: Task,
): Promise<Crowd[]> {
  const { machine, classes } = view.index;
  const over = view.sizeAt(owner) - 1;
  if (over === 0) return [];
  const roomForDeep = deepest > path.length + 1 ? MOST_DEEP_CROWDS : 0;
  const room = 1 + Math.min(over, roomForDeep + path.length + classes.length);
  const slotBits = Math.ceil(Math.log2(2 * room));
  const table = scratch.allocate(Uint32Array, room * RECORD_WORDS, 'anything');
  const count = await machine.inOrder('walkCrowds', {
    over,
    slice: SLICE,
    globals: view.columns,
    args: [
      owner,
      await scratch.copyIn(Uint32Array, view.groupByShape),
      view.hasHigh,
      await scratch.copyIn(Uint32Array, path),
      path.length,
      deepest,
      table,
      scratch.allocate(Uint32Array, 2 ** slotBits),
      slotBits,
      roomForDeep,
      members ? Math.max(1, path.length) : 0,
      members ?? 0,
      members?.length ?? 0,
      keepsAll,
    ],
    task,
  });
  const words = await machine.hold([table], () => table.values.slice(0, (count + 1) * RECORD_WORDS));
  let crowds = readCrowds(words);
  for (let level = 1; level < path.length; level++) crowds = crowds[0]?.children ?? [];
  return crowds;
}

function readCrowds(words: Uint32Array): Crowd[] {
  const doubles = new Float64Array(words.buffer);
  const crowds: Crowd[] = [];
  for (let at = 0; at < words.length; at += RECORD_WORDS) {
    const crowd = {
      group: words[at + 1],
      members: words[at + 2],
      nested: words[at + 3],
      bytes: doubles[at / 2 + 2],
      shallowBytes: doubles[at / 2 + 3],
      largest: words[at + 10],
      children: [],
    };
    if (at > 0) crowds[words[at]].children.push(crowd);
    crowds.push(crowd);
  }
  for (const { children } of crowds) children.sort(largestCrowdFirst);
  return crowds[0].children;
}

/** All `count` members of a spot, largest first. */
export function sortMembers(
  view: DominatorView,
  spot: Spot,
  count: number,
  largestBytes: number,
  task: Task,
) {
  const { machine } = view.index;
  return machine.withScratch(async (scratch) => {
    let ranks = scratch.allocate(Uint32Array, count, 'anything');
    let sorted = scratch.allocate(Uint32Array, count, 'anything');
    await walkCrowds(
      view,
      scratch,
      spot,
      { deepest: spot.path.length, members: ranks, keepsAll: true },
      task,
    );
    const job = { over: count, globals: view.columns, task };
    for (let shift = 0; 2 ** shift <= largestBytes / SIZE_UNIT; shift += DIGIT_BITS) {
      const counts = scratch.allocate(Uint32Array, 2 ** DIGIT_BITS);
      const mask = 2 ** DIGIT_BITS - 1;
      await machine.inOrder('countSizeDigits', { ...job, args: [ranks, counts, shift, mask, view.hasHigh] });
      await machine.inOrder('placeBySizeDigit', {
        ...job,
        args: [ranks, counts, shift, mask, view.hasHigh, sorted],
      });
      [ranks, sorted] = [sorted, ranks];
    }
    return machine.copyOut(ranks);
  });
}
