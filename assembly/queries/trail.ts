// For chains that are too long to follow from TypeScript. See `src/heap/trail.ts`.
import {
  edges,
  ELEMENT,
  firstEdgeByObject,
  holderByShared,
  MANY_FIELDS,
  OBJECT,
  shapeByObject,
  slotByEdge,
  stepUp,
} from '../columns';
import { finish } from '../job';
import { get, getByte, NONE, set } from '../memory';

const STEPS_PER_CALL: u32 = 1 << 16;
/** In `kindsByShape`, marks an array. Shapes that are neither arrays nor instances have 0. */
const ARRAY: u32 = 1;

let current: u32 = NONE;
let climbed: u32 = 0;


@inline function kindOfStep(holder: u32, object: u32, kindsByShape: usize): u32 {
  const kinds = get(kindsByShape, get(shapeByObject, holder));
  if (kinds & ARRAY) return kinds | ELEMENT;
  let slot = MANY_FIELDS;
  for (
    let edge = get(firstEdgeByObject, holder), end = get(firstEdgeByObject, holder + 1);
    kinds && edge < end;
    edge++
  ) {
    if ((get(edges, edge) & OBJECT) != object) continue;
    slot = getByte(slotByEdge, edge);
    break;
  }
  return slot < MANY_FIELDS ? kinds | slot : 0x80000000 | object;
}

/** Over a path's steps. */
export function classifySteps(from: u32, to: u32, objects: usize, kindsByShape: usize, kinds: usize): void {
  for (let step = from; step < to; step++)
    set(kinds, step, step == 0 ? 0 : kindOfStep(get(objects, step - 1), get(objects, step), kindsByShape));
}

/** Counts the steps up from `target`. Given that count as `length`, writes them, from the root down. */
export function climbTrail(target: u32, length: u32, objects: usize): u32 {
  let object = climbed == 0 ? target : current;
  let steps = climbed;
  for (const stop = steps + STEPS_PER_CALL; object != NONE && steps < stop; steps++) {
    if (length) set(objects, length - 1 - steps, object);
    object = stepUp(holderByShared, object);
  }
  current = object;
  climbed = steps;
  if (object == NONE) finish();
  return steps;
}
