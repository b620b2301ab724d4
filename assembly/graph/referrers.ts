// Turns the edges around. `shared` is a rank bitmap of the objects that need a list of referrers.
import {
  edges,
  firstEdgeByObject,
  firstReferrerByShared,
  MISSING,
  OBJECT,
  referrerByObject,
  referrers,
  SHARED_PLACE,
  strengthOfEdge,
} from '../columns';
import { laneScratch } from '../job';
import { bitAt, rankAt } from '../link/rank-bitmap';
import { add, get, NONE, set } from '../memory';

/** Until its bits are counted, a word's second half says which objects have a referrer at all. */
export function findShared(from: u32, to: u32, shared: usize): void {
  const targets = edges;
  for (let i = from; i < to; i++) {
    const edge = get(targets, i),
      word = shared + (((edge & OBJECT) >> 5) << 3);
    const bit = (<u32>(strengthOfEdge(edge) != MISSING)) << (edge & 31),
      seen = load<u32>(word, 4);
    store<u32>(word, load<u32>(word) | (seen & bit));
    store<u32>(word, seen | bit, 4);
  }
}

let listed: u32 = 0;

/** After `findShared`, before its bits are counted. */
export function listUnreferenced(from: u32, to: u32, shared: usize, objects: usize): u32 {
  const before = listed;
  for (let object = from; object < to; object++)
    if (!bitAt(shared + 4, object)) set(objects, listed++, object);
  return listed - before;
}

export function numberShared(from: u32, to: u32, shared: usize): void {
  for (let object = from; object < to; object++) {
    set(
      referrerByObject,
      object,
      select<u32>(SHARED_PLACE | rankAt(shared, object), NONE, bitAt(shared, object)),
    );
  }
}

const BLOCK: u32 = 1024;

/** Lists a block's edges into shared objects as {place + 1, edge's id}, and returns the list's end. */
@inline function listEdgesToShared(from: u32, to: u32, shared: usize): usize {
  const targets = edges;
  let end = laneScratch;
  for (let i = from; i < to; i++) {
    const edge = get(targets, i),
      target = edge & OBJECT;
    store<u32>(end, rankAt(shared, target) + 1);
    store<u32>(end, i, 4);
    end += (bitAt(shared, target) & (<u32>(strengthOfEdge(edge) != MISSING))) << 3;
  }
  return end;
}

/** Counts one place up, so that the running ends that `placeReferrers` keeps there finish as starts. */
export function countReferrers(from: u32, to: u32, shared: usize): void {
  const counts = firstReferrerByShared;
  for (let block = from; block < to; block += BLOCK) {
    const end = listEdgesToShared(block, min(block + BLOCK, to), shared);
    for (let row = laneScratch; row < end; row += 8) add(counts, load<u32>(row), 1);
  }
}

let nextSource: u32 = 0;

/** Finds each edge's source without a loop for each object, whose end the processor could not predict. */
@inline function findSources(from: u32, to: u32, sources: usize): void {
  const firsts = firstEdgeByObject;
  let source = nextSource;
  memory.fill(sources, 0, BLOCK * 4);
  set(sources, 0, source - 1);
  for (; get(firsts, source) < to; source++) set(sources, get(firsts, source) - from, source);
  nextSource = source;
  for (let k: u32 = 0, latest: u32 = 0; k < to - from; k++)
    set(sources, k, (latest = max(latest, get(sources, k))));
}

/** Over the edges, in order. */
export function placeReferrers(from: u32, to: u32, shared: usize): void {
  const targets = edges,
    ends = firstReferrerByShared,
    sole = referrerByObject,
    lists = referrers;
  const sources = laneScratch + 8 * BLOCK + 8,
    unused = sources + 4 * BLOCK;
  for (let block = from; block < to; block += BLOCK) {
    const blockEnd = min(block + BLOCK, to);
    findSources(block, blockEnd, sources);
    for (let i = block; i < blockEnd; i++) {
      const edge = get(targets, i),
        target = edge & OBJECT;
      const skipped = bitAt(shared, target) | (<u32>(strengthOfEdge(edge) == MISSING));
      store<u32>(select<usize>(unused, sole + (target << 2), skipped), get(sources, i - block));
    }
    const end = listEdgesToShared(block, blockEnd, shared);
    for (let row = laneScratch; row < end; row += 8) {
      const at = get(ends, load<u32>(row));
      set(ends, load<u32>(row), at + 1);
      store<u32>(row, at);
    }
    for (let row = laneScratch; row < end; row += 8) {
      const i = load<u32>(row, 4);
      set(lists, load<u32>(row), get(sources, i - block) | (get(targets, i) & ~OBJECT));
    }
  }
}
