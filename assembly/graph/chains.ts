// The chain search: breadth first from the roots, once for each tier. A round follows edges of its own tier
// and better, and postpones the others; a later round joins those in at the depth where they were found.
import {
  classObjectByShape,
  edges,
  firstEdgeByObject,
  holderByShared,
  LAST_RESORT,
  OBJECT,
  referrerByObject,
  shapeByObject,
  SHARED,
  STRENGTH,
  strengthOfEdge,
} from '../columns';
import { finish, keep } from '../job';
import { get, getByte, set, setByte } from '../memory';

/** Bits that a search adds to its own copy of `flagsByObject`. */
const VISITED: u32 = 0x80;
/** Shifted by the round. Its first way into the last tier is its shortest, so no other is postponed. */
const POSTPONED: u32 = 0x20;

const LAST_TIER: u32 = 2;
const OBJECTS_PER_CALL: u32 = 65_536;

/** A byte for each edge with its tier, or 0 to go by `LAST_RESORT` alone. Tiers past the last are never taken. */
export let tierByEdge: usize = 0;
export let classEdgeTier: u32 = 0;
/** {count, then: depth, source, target, tier}. Counting goes on when it is full, so that the host can retry. */
export let postponed: usize = 0;
export let mostPostponed: u32 = 0;

let queueHead: u32 = 0;
let queueTail: u32 = 0;
let depthEnd: u32 = 0;
let depth: u32 = 0;
let nextSeed: u32 = 0;

function postpone(states: usize, round: u32, source: u32, target: u32, tier: u32): void {
  if (tier > LAST_TIER) return;
  if (tier == LAST_TIER) {
    if (getByte(states, target) & (POSTPONED << round)) return;
    setByte(states, target, getByte(states, target) | (POSTPONED << round));
  }
  const count = load<u32>(postponed);
  store<u32>(postponed, count + 1);
  if (count < mostPostponed) v128.store(postponed + (count << 4), i32x4(depth, source, target, tier), 4);
}


@inline function enter(states: usize, state: u32, source: u32, target: u32): void {
  setByte(states, target, state | VISITED);
  if (state & SHARED) set(holderByShared, get(referrerByObject, target) & OBJECT, source);
}

/** `seeds` are this round's postponed edges, by depth. Returns how many objects the round has reached. */
export function searchChains(round: u32, states: usize, queue: usize, seeds: usize, seedCount: u32): u32 {
  let head = queueHead,
    tail = queueTail,
    warm: u32 = 0;
  for (const stop = head + OBJECTS_PER_CALL; head < stop; head++) {
    while (head == depthEnd) {
      if (head == tail) {
        if (nextSeed == seedCount) {
          finish();
          return head;
        }
        depth = load<u32>(seeds + (nextSeed << 4));
      }
      for (; nextSeed < seedCount && load<u32>(seeds + (nextSeed << 4)) == depth; nextSeed++) {
        const seed = seeds + (nextSeed << 4),
          target = load<u32>(seed, 8),
          state = getByte(states, target);
        if (state & VISITED) continue;
        enter(states, state, load<u32>(seed, 4), target);
        set(queue, tail++, target);
      }
      depthEnd = tail;
      depth++;
    }

    if (tail - head > 16) {
      const far = get(queue, head + 16);
      warm += get(firstEdgeByObject, far) + get(shapeByObject, far);
      warm += get(edges, get(firstEdgeByObject, get(queue, head + 8)));
    }
    const source = get(queue, head),
      strength = getByte(states, source) & STRENGTH;
    for (let i = get(firstEdgeByObject, source), end = get(firstEdgeByObject, source + 1); i < end; i++) {
      const edge = get(edges, i),
        target = edge & OBJECT,
        state = getByte(states, target);
      if ((state & (VISITED | STRENGTH)) != max(strength, strengthOfEdge(edge))) continue;
      const tier = max<u32>(edge & LAST_RESORT ? LAST_TIER : 0, tierByEdge ? getByte(tierByEdge, i) : 0);
      if (tier > round) {
        postpone(states, round, source, target, tier);
      } else {
        enter(states, state, source, target);
        set(queue, tail++, target);
      }
    }

    const classObject = get(classObjectByShape, get(shapeByObject, source)),
      state = getByte(states, classObject);
    if ((state & (VISITED | STRENGTH)) != strength) continue;
    if (classEdgeTier > round) {
      postpone(states, round, source, classObject, classEdgeTier);
    } else {
      enter(states, state, source, classObject);
      set(queue, tail++, classObject);
    }
  }
  keep(warm);
  queueTail = tail;
  return (queueHead = head);
}
