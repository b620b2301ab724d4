// The walk of `nodeEntries` in `src/heap/collections/walk-nodes.ts`, for a collection of millions.
import {
  edges,
  ELEMENT,
  firstEdgeByObject,
  MANY_FIELDS,
  MISSING,
  OBJECT,
  shapeByObject,
  slotByEdge,
  strengthOfEdge,
} from '../columns';
import { finish, keep } from '../job';
import { get, getByte, hasBit, NONE, set, setBit } from '../memory';
import { targetAt } from './follow-slot';

/** A shape's plan is four words. Three are lists of slots, a byte each, that end at one of `MANY_FIELDS` or more. */
const NEXT: u32 = 0;
const KEY: u32 = 1;
const VALUE: u32 = 2;
const IS_ARRAY: u32 = 3;

const STEPS_PER_CALL: u32 = 32768;
const LOOK_AHEAD: u32 = 32;

let node: u32 = NONE;
let startsTaken: u32 = 0;
/** The tables that are being gone through: pairs of the next edge and the end. */
let depth: u32 = 0;
let count: u32 = 0;

function firstOf(object: u32, slots: u32): u32 {
  for (; (slots & 0xff) < MANY_FIELDS; slots = (slots >> 8) | 0xff000000) {
    const target = targetAt(object, slots & 0xff);
    if (target != NONE) return target;
  }
  return NONE;
}

/** A table's nodes lie anywhere, but unlike a list's they are known in advance, so their cache misses can overlap. */
function touchNodes(from: u32, to: u32): void {
  let sum: u32 = 0;
  for (let id = from; id < to; id++) {
    const target = get(edges, id) & OBJECT;
    sum += get(shapeByObject, target) + get(firstEdgeByObject, target);
  }
  for (let id = from; id < to; id++) {
    const first = get(firstEdgeByObject, get(edges, id) & OBJECT);
    sum += get(edges, first) + getByte(slotByEdge, first);
  }
  keep(sum);
}

/** NONE where the table has nothing more, or no node at this edge. */
@inline function nextInTable(tables: usize): u32 {
  const id = get(tables, 2 * depth - 2);
  const end = get(tables, 2 * depth - 1);
  if (id == end) {
    depth--;
    return NONE;
  }
  if (id % LOOK_AHEAD == 0) touchNodes(id, min(end, id + LOOK_AHEAD));
  set(tables, 2 * depth - 2, id + 1);
  const edge = get(edges, id);
  return getByte(slotByEdge, id) == ELEMENT && strengthOfEdge(edge) != MISSING ? edge & OBJECT : NONE;
}

/** Lists the nodes that hold an entry, in order, and returns how many there are so far. `sentinel` may be NONE. */
export function listNodes(
  starts: usize,
  startCount: u32,
  sentinel: u32,
  planByShape: usize,
  needsKey: bool,
  needsValue: bool,
  seen: usize,
  tables: usize,
  nodes: usize,
): u32 {
  for (let step: u32 = 0; step < STEPS_PER_CALL; step++) {
    if (node == NONE) {
      if (depth > 0) node = nextInTable(tables);
      else if (startsTaken < startCount) node = get(starts, startsTaken++);
      else {
        finish();
        break;
      }
      continue;
    }
    const object = node;
    node = NONE;
    if (hasBit(seen, object)) continue;
    setBit(seen, object);
    const plan = planByShape + (get(shapeByObject, object) << 4);
    if (get(plan, IS_ARRAY)) {
      set(tables, 2 * depth, get(firstEdgeByObject, object));
      set(tables, 2 * depth + 1, get(firstEdgeByObject, object + 1));
      depth++;
      continue;
    }
    node = firstOf(object, get(plan, NEXT));
    if (object == sentinel || (needsKey && firstOf(object, get(plan, KEY)) == NONE)) continue;
    if (needsValue) {
      const value = firstOf(object, get(plan, VALUE));
      if (value == NONE || value == object) continue;
    }
    set(nodes, count++, object);
  }
  return count;
}
