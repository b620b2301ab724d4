import { viewOf } from '../../bytes/ranges';
import type { Heap } from '../../heap/heap';
import type { ObjectId } from '../../index/model';
import type { Task } from '../../index/task';
import {
  GARBAGE_KEY,
  READ_AHEAD_SLICE,
  type Holder,
  type HolderKey,
  type HolderKeys,
} from '../holders/holder-keys';
import { inBatches } from '../../index/stages';

/** Further groups are counted in the totals, and not listed. */
const MOST_GROUPS = 10_000;
const MOST_HOLDERS = 5;
/** From this length on, making a view to read whole words pays. */
const LONG = 256;

/** A 64-bit hash and a size for each of many objects. Their contents are not kept. */
export class Fingerprints {
  readonly hashes: Uint32Array;
  /** What dropping the object would save. */
  readonly bytes: Float64Array;

  constructor(readonly objects: Uint32Array) {
    this.hashes = new Uint32Array(2 * objects.length);
    this.bytes = new Float64Array(objects.length);
  }

  /** Equal bytes are equal contents only under the same `seed`. Two lanes of 32 bits, which feed each other. */
  take(place: number, content: Uint8Array, start: number, end: number, seed: number): void {
    const view = end - start >= LONG ? viewOf(content) : undefined;
    let low = 0x9e3779b9 ^ (end - start);
    let high = Math.imul(seed + 1, 0x85ebca6b);
    for (let at = start; at < end; at += 4) {
      let word = 0;
      if (at + 4 > end) for (let last = at; last < end; last++) word = (word << 8) | content[last];
      else if (view) word = view.getInt32(at, true);
      else word = content[at] | (content[at + 1] << 8) | (content[at + 2] << 16) | (content[at + 3] << 24);
      low = Math.imul(low ^ word, 0xcc9e2d51);
      high = Math.imul(high + ((low << 15) | (low >>> 17)), 0x1b873593);
      high ^= high >>> 15;
      low = (((low << 13) | (low >>> 19)) + high) | 0;
    }
    this.hashes[2 * place] = low ^ (low >>> 16);
    // An object that was never read keeps the hash 0, which equals no other.
    this.hashes[2 * place + 1] = high || 1;
  }
}

export interface DuplicateGroup {
  count: number;
  wastedBytes: number;
  /** The fields that hold the most copies, most first, with one copy each. */
  holders: (Holder & { count: number; example: ObjectId })[];
}

export interface Duplicates {
  /** Over all groups, listed or not. */
  groupCount: number;
  copies: number;
  wastedBytes: number;
  /** The fields whose copies waste the most. */
  byHolder: (Holder & { wastedBytes: number })[];
  /** Most waste first. */
  groups: DuplicateGroup[];
}

/** Groups equal objects. All but one of a group are waste. `keys` has the objects' holders. */
export async function duplicatesAmong(
  heap: Heap,
  prints: Fingerprints,
  holderKeys: HolderKeys,
  keys: Uint32Array,
  task: Task,
): Promise<Duplicates> {
  const { objects, bytes } = prints;
  const firstByPlace = await firstEqual(heap, prints, task);
  // These are indexed by a group's first place, and only repeats touch them.
  const repeats = new Uint32Array(objects.length);
  const wasted = new Float64Array(objects.length);
  const wastedByKey = new Float64Array(holderKeys.count);
  await inBatches(objects.length, task, (from, to) => {
    for (let place = from; place < to; place++) {
      const first = firstByPlace[place];
      if (first === place) continue;
      repeats[first]++;
      // The copy to keep is the largest: of strings that share an array, only one is charged with it.
      const waste = Math.min(bytes[place], bytes[first]);
      wasted[first] += waste;
      wastedByKey[keys[place]] += waste;
      bytes[first] = Math.max(bytes[place], bytes[first]);
    }
  });

  const totals = { groupCount: 0, copies: 0, wastedBytes: 0 };
  let listed: number[] = [];
  let leastListed = 0;
  const trim = () => {
    listed = listed.sort((a, b) => wasted[b] - wasted[a] || a - b).slice(0, MOST_GROUPS);
    if (listed.length === MOST_GROUPS) leastListed = wasted[listed.at(-1)!];
  };
  await inBatches(objects.length, task, (from, to) => {
    for (let place = from; place < to; place++) {
      if (repeats[place] === 0) continue;
      totals.groupCount++;
      totals.copies += repeats[place];
      totals.wastedBytes += wasted[place];
      if (wasted[place] > leastListed && listed.push(place) === 2 * MOST_GROUPS) trim();
    }
  });
  trim();

  const rowByFirst = new Uint16Array(objects.length);
  listed.forEach((first, row) => (rowByFirst[first] = row + 1));
  const tallies = listed.map(() => new Map<HolderKey, { count: number; example: ObjectId }>());
  await inBatches(objects.length, task, (from, to) => {
    for (let place = from; place < to; place++) {
      const row = rowByFirst[firstByPlace[place]];
      if (row === 0) continue;
      const tally = tallies[row - 1].get(keys[place]);
      if (tally) tally.count++;
      else tallies[row - 1].set(keys[place], { count: 1, example: objects[place] });
    }
  });
  const groups = listed.map((first, row) => ({
    count: repeats[first] + 1,
    wastedBytes: wasted[first],
    holders: [...tallies[row]]
      .sort(([, a], [, b]) => b.count - a.count)
      .slice(0, MOST_HOLDERS)
      .map(([key, tally]) => ({ ...holderKeys.name(key), ...tally })),
  }));
  const byHolder = [...wastedByKey.keys()]
    .filter((key) => wastedByKey[key] > 0)
    .sort((a, b) => wastedByKey[b] - wastedByKey[a])
    .slice(0, MOST_HOLDERS)
    .map((key) => ({ ...holderKeys.name(key), wastedBytes: wastedByKey[key] }));
  return { ...totals, byHolder, groups };
}

/** Drops the garbage, which wastes nothing for long. Reuses `keys`. */
export function onlyReachable(
  objects: Uint32Array,
  keys: Uint32Array,
): [objects: Uint32Array, keys: Uint32Array] {
  const reachable = new Uint32Array(objects.length);
  let kept = 0;
  for (let place = 0; place < objects.length; place++) {
    reachable[kept] = objects[place];
    keys[kept] = keys[place];
    if (keys[place] !== GARBAGE_KEY) kept++;
  }
  return [reachable.subarray(0, kept), keys.subarray(0, kept)];
}

function firstEqual({ index: { machine } }: Heap, { objects, hashes }: Fingerprints, task: Task) {
  const slots = 2 ** Math.ceil(Math.log2(1.5 * objects.length + 2));
  return machine.withScratch(async (scratch) => {
    const firstByPlace = scratch.allocate(Uint32Array, objects.length, 'anything');
    await machine.inOrder('findFirstEqual', {
      over: objects.length,
      slice: READ_AHEAD_SLICE,
      args: [
        await scratch.copyIn(Uint32Array, hashes),
        scratch.allocate(Uint32Array, slots),
        slots - 1,
        firstByPlace,
      ],
      task,
    });
    return machine.copyOut(firstByPlace);
  });
}
