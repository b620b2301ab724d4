import type { Heap } from '../../heap/heap';
import type { Accounting, Tally } from '../../index/model';
import type { Task } from '../../index/task';
import { HolderKeys, READ_AHEAD_SLICE } from '../holders/holder-keys';
import { stagesOf } from '../../index/stages';
import { stableName } from './stable-name';

/** The objects that one field holds, below the fields that dominate them. */
export interface Owner {
  /** `Class.field`. */
  field: string;
  /** With all that is below. */
  bytes: number;
  objects: number;
  /** Of the field's own objects: its collection, and what is directly in that. */
  ownBytes: number;
  ownObjects: number;
  /** Of the largest. */
  address?: string;
  children: Owner[];
}

/** What a comparison needs of a dump. It is small, since each dump lives in a worker of its own. It has no values. */
export interface GrowthProfile {
  takenAt: number;
  accounting: Accounting;
  warnings: string[];
  classes: Map<string, Tally>;
  owners: Owner;
}

/** A smaller owner is counted with the one above it, so a comparison is exact to this share of the heap. */
const LEAST_OWNER_SHARE = 1 / 20_000;

/** `Owner` in `assembly/queries/owner-paths.ts`. */
const RECORD_WORDS = 8;
const LINK_BITS = 20;
const DEEPEST_STACK = 1 << 16;

export function growthProfile(heap: Heap, _: object, task: Task): Promise<GrowthProfile> {
  const { takenAt, accounting } = heap.index.summary;
  return heap.cached('growth profile', async () => ({
    takenAt,
    accounting,
    warnings: heap.warnings,
    classes: liveClasses(heap),
    owners: await ownersOf(heap, task),
  }));
}

/** By the names that stay the same from one run to the next. */
export function liveClasses({ index: { shapes }, classes }: Heap): Map<string, Tally> {
  const names = classes.all.map(({ name }) => stableName(name));
  const tallies = new Map<string, Tally>();
  shapes.reachableObjects.forEach((objects, shape) => {
    if (objects === 0) return;
    const name = names[shapes.classId[shape]];
    const before = tallies.get(name) ?? { objects: 0, bytes: 0 };
    tallies.set(name, {
      objects: before.objects + objects,
      bytes: before.bytes + objects * shapes.shallowBytes[shape],
    });
  });
  return tallies;
}

async function ownersOf(heap: Heap, task: Task): Promise<Owner> {
  const { index } = heap;
  const { machine } = index;
  const holderKeys = new HolderKeys(heap);
  const [holding, summing] = stagesOf(task, 1, 1);
  const over = index.columns.objectByRank.length;
  const linkBits = Math.min(LINK_BITS, Math.ceil(Math.log2(2 * over + 2)));
  const words = await machine.withScratch(async (scratch) => {
    const keys = await holderKeys.ofAll(scratch, holding);
    const table = scratch.allocate(Uint32Array, RECORD_WORDS * (2 ** (linkBits - 1) + 1));
    const added = await machine.inOrder('sumByOwner', {
      over,
      slice: READ_AHEAD_SLICE,
      globals: {
        ...index.pick('shapeByObject', 'objectByRank', 'subtreeSizeByRank', 'bytesByShape'),
        ...index.pick('retainedByRank', 'retainedHighByRank'),
      },
      args: [
        keys,
        table,
        scratch.allocate(Uint32Array, 3 * 2 ** linkBits),
        linkBits,
        scratch.allocate(Uint32Array, 2 * (DEEPEST_STACK + 1)),
        DEEPEST_STACK,
        index.hasHighRetained,
      ],
      task: summing,
    });
    return machine.hold([table], () => table.values.slice(0, RECORD_WORDS * (added + 1)));
  });
  return treeOf(heap, holderKeys, words);
}

/** A record comes after its parent's. */
function treeOf(heap: Heap, holderKeys: HolderKeys, words: Uint32Array): Owner {
  const doubles = new Float64Array(words.buffer);
  const count = words.length / RECORD_WORDS;
  const recordAt = (place: number) => {
    const at = place * RECORD_WORDS;
    return {
      parent: words[at],
      key: words[at + 1],
      ownObjects: words[at + 2],
      largest: words[at + 3],
      ownBytes: doubles[at / 2 + 2],
    };
  };
  const [bytes, objects] = [new Float64Array(count), new Float64Array(count)];
  for (let place = count - 1; place >= 0; place--) {
    const { parent, ownBytes, ownObjects } = recordAt(place);
    bytes[place] += ownBytes;
    objects[place] += ownObjects;
    if (place === 0) break;
    bytes[parent] += bytes[place];
    objects[parent] += objects[place];
  }

  const blank = (field: string): Owner => ({
    field,
    bytes: 0,
    objects: 0,
    ownBytes: 0,
    ownObjects: 0,
    children: [],
  });
  const root = { ...blank('The whole heap'), bytes: bytes[0], objects: objects[0] };
  const owners = new Map([[0, root]]);
  for (let place = 1; place < count; place++) {
    if (bytes[place] < LEAST_OWNER_SHARE * root.bytes) continue;
    const { parent, key, largest, ownBytes, ownObjects } = recordAt(place);
    const field = holderKeys.name(key).holder;
    const siblings = owners.get(parent)!.children;
    // Subclasses, and one class in several loaders, have keys of their own for one field.
    let owner = siblings.find((sibling) => sibling.field === field);
    if (!owner) siblings.push((owner = { ...blank(field), address: heap.addressOf(largest) }));
    owner.bytes += bytes[place];
    owner.objects += objects[place];
    owner.ownBytes += ownBytes;
    owner.ownObjects += ownObjects;
    owners.set(place, owner);
  }
  return root;
}
