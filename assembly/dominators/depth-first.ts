// Numbers the reachable objects depth first, from 1; 0 is the virtual root. It follows only the edges that
// retain, and none into a root, since those cannot change a dominator.
import {
  classObjectByShape,
  edges,
  firstEdgeByObject,
  OBJECT,
  ROOT,
  shapeByObject,
  STRENGTH,
  strengthOfEdge,
} from '../columns';
import { finish, keep } from '../job';
import { get, getByte, set, setByte } from '../memory';

/** Added to the search's own copy of `flagsByObject`. */
const VISITED: u32 = 0x80;
const STEPS_PER_CALL: u32 = 65_536;

let lastNumber: u32 = 0;
let nextRoot: u32 = 0;
let crossCursor: usize = 0;
let stackCursor: usize = 0;

/**
 * `arena` starts with a count, followed by the edges outside the spanning tree as {source's number, target};
 * the stack of edges yet to try grows down from its end. The search stops short if the two meet.
 */
export function searchDepthFirst(
  roots: usize,
  rootCount: u32,
  states: usize,
  objectByNumber: usize,
  parentByNumber: usize,
  arena: usize,
  arenaEdges: u32,
): u32 {
  const stackEnd = arena + (arenaEdges << 3);
  let cross = crossCursor ? crossCursor : arena + 8,
    stack = stackCursor ? stackCursor : stackEnd;
  let last = lastNumber,
    warm: u32 = 0;

  for (let step: u32 = 0; step < STEPS_PER_CALL; step++) {
    let parent: u32 = 0,
      object: u32 = 0;
    if (stack != stackEnd) {
      parent = load<u32>(stack);
      object = load<u32>(stack, 4);
      stack += 8;
      if (getByte(states, object) & VISITED) {
        store<u64>(cross, load<u64>(stack - 8));
        cross += 8;
        continue;
      }
    } else if (nextRoot < rootCount) {
      object = get(roots, nextRoot++) & OBJECT;
      if ((getByte(states, object) & (ROOT | VISITED)) != ROOT) continue;
    } else {
      finish();
      break;
    }

    const first = get(firstEdgeByObject, object);
    let i = get(firstEdgeByObject, object + 1);
    if ((stack - cross) >> 3 < i - first + 3) {
      finish();
      break;
    }
    const own = getByte(states, object),
      strength = own & STRENGTH;
    setByte(states, object, own | VISITED);
    set(objectByNumber, ++last, object);
    set(parentByNumber, last, parent);

    // An edge is written to both lists, and kept by moving a cursor: a branch here would be a coin toss.
    let edge = get(classObjectByShape, get(shapeByObject, object));
    while (true) {
      const target = edge & OBJECT,
        state = getByte(states, target),
        pair = ((<u64>target) << 32) | last;
      const bytes = (<u32>((state & (STRENGTH | ROOT)) == max(strength, strengthOfEdge(edge)))) << 3;
      const crossBytes = bytes & (state >> 4);
      store<u64>(cross, pair);
      store<u64>(stack - 8, pair);
      cross += crossBytes;
      stack -= bytes - crossBytes;
      if (i == first) break;
      edge = get(edges, --i);
      warm += get(firstEdgeByObject, edge & OBJECT);
    }
  }

  keep(warm);
  store<u32>(arena, ((cross - arena) >> 3) - 1);
  crossCursor = cross;
  stackCursor = stack;
  return (lastNumber = last);
}
