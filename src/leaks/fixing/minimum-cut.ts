import type { Heap } from '../../heap/heap';
import type { Edge, ObjectId } from '../../index/model';
import { checkpoint, type Task } from '../../index/task';
import { Climb } from '../chains/climb';
import { isApplications } from '../chains/diagnosis';
import { referenceOf } from '../chains/links';
import { Rooms } from './rooms';

export const MOST_CUTS = 5000;
/** What clearing a field costs. The platform's cost one more, which can break a tie but never outweigh a field. */
const FIELD = 2 * MOST_CUTS;
const STEPS_PER_TURN = 4096;

export type Cut =
  | { edges: { source: ObjectId; edge: Edge }[] }
  /** A path from a source on which there is no field. */
  | { pinnedBy: ObjectId[] }
  | { tooMany: true };

/**
 * The cheapest set of strong references that parts `targets` from the sources, and of those the one nearest to
 * the targets, which frees least else.
 *
 * It is a maximum flow, found by searching up from one target at a time. A search that meets no source has seen
 * only objects that no later flow can reach, so they stay seen: all failed searches together take one pass, and
 * what they saw is the targets' side of the cut. The graph is never copied; only edges with flow are stored.
 */
export function minimumCut(
  heap: Heap,
  targets: ArrayLike<ObjectId>,
  sources: { stops: Iterable<ObjectId>; has(object: ObjectId): boolean },
  task: Task,
): Promise<Cut> {
  return Climb.from(heap, targets, task, async (climb): Promise<Cut> => {
    for (const source of sources.stops) climb.stopAt(source);
    const costOf = costsIn(heap);
    const rooms = new Rooms(heap.index.summary.objectCount);
    const roomFor = (source: ObjectId, target: ObjectId) =>
      rooms.get(source, target) ?? costOf(source, target);
    const setRoom = (source: ObjectId, target: ObjectId, room: number) => {
      rooms.set(source, target, room);
      climb.stopAt(target);
    };

    let flow = 0;
    for (let place; (place = await climb.next()) !== undefined;) {
      const object = climb.objectAt(place);
      if (!sources.has(object)) {
        const [full, open]: ObjectId[][] = [[], []];
        rooms.forEachSource(object, (source, room) => (room === 0 ? full : open).push(source));
        await climb.goPast(place, full, open);
        continue;
      }
      const path = climb.pathFrom(place);
      const roomsAlong: number[] = [];
      for (let step = 1; step < path.length; step++) {
        if (step % STEPS_PER_TURN === 0) await checkpoint(task);
        roomsAlong.push(roomFor(path[step - 1], path[step]));
      }
      const added = roomsAlong.reduce((least, room) => Math.min(least, room), Infinity);
      if (added === Infinity) return { pinnedBy: path };
      if ((flow += added) > MOST_CUTS * (FIELD + 1)) return { tooMany: true };
      for (let step = 1; step < path.length; step++) {
        if (step % STEPS_PER_TURN === 0) await checkpoint(task);
        setRoom(path[step - 1], path[step], roomsAlong[step - 1] - added);
        setRoom(path[step], path[step - 1], roomFor(path[step], path[step - 1]) + added);
      }
      climb.restart();
    }

    const edges: { source: ObjectId; edge: Edge }[] = [];
    rooms.forEachTarget((target) => {
      if (!climb.hasSeen(target)) return;
      rooms.forEachSource(target, (source) => {
        if (climb.hasSeen(source)) return;
        for (const edge of strongEdges(heap, source, target)) edges.push({ source, edge });
      });
    });
    return { edges };
  });
}

const strongEdges = ({ index }: Heap, source: ObjectId, target: ObjectId) =>
  [...index.edgesBetween(source, target)].filter(({ strength }) => strength === 'strong');

/** What it costs to clear every strong reference from one object to another. */
function costsIn(heap: Heap): (source: ObjectId, target: ObjectId) => number {
  const { index, classes } = heap;
  const costsByClass: number[][] = [];
  function costOfEdge(source: ObjectId, edge: Edge): number {
    const reference = referenceOf(heap, source, edge);
    const isField = reference.kind !== 'implied' && reference.kind !== 'local';
    return isField ? FIELD + Number(!isApplications(reference)) : Infinity;
  }
  return (source, target) => {
    const { id, object } = classes.of(source);
    let cost = object === target ? Infinity : 0;
    for (const edge of index.edgesBetween(source, target)) {
      if (edge.strength !== 'strong') continue;
      cost +=
        edge.via.kind === 'field'
          ? ((costsByClass[id] ??= [])[edge.via.slot] ??= costOfEdge(source, edge))
          : costOfEdge(source, edge);
    }
    return cost;
  };
}
