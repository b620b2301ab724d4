import { NONE, Slot } from '../../index/columns';
import { SHAPE_KINDS, type ObjectId } from '../../index/model';
import type { Task } from '../../index/task';
import type { ObjectReader } from '../object-reader';
import type { NodeLayout, Path } from './layout';

/** As `assembly/queries/collection-nodes.ts` reads a shape's plan. */
const PLAN_WORDS = 4;

/** The node of each entry that `nodeEntries` gives, in its order. It costs a few nanoseconds a node, and whole columns. */
export function listNodes(
  { index, classes }: ObjectReader,
  layout: NodeLayout,
  starts: ObjectId[],
  task: Task,
): Promise<Uint32Array> {
  const { machine, shapes, summary } = index;
  const planByShape = new Uint32Array(PLAN_WORDS * shapes.kind.length);
  let arrays = 0;
  shapes.classId.forEach((classId, shape) => {
    const kind = SHAPE_KINDS[shapes.kind[shape]];
    const slotsOf = (names: Path[] = []) =>
      (kind === 'instance' ? names : [])
        .map((name) => classes.field(classId, name)?.slot ?? Slot.manyFields)
        .filter((slot) => slot < Slot.manyFields)
        .reduceRight((packed, slot) => (packed << 8) | slot, NONE);
    const isArray = kind.endsWith('array');
    if (isArray) arrays += shapes.objects[shape];
    planByShape.set(
      [slotsOf(layout.next), slotsOf(layout.key), slotsOf(layout.value), Number(isArray)],
      PLAN_WORDS * shape,
    );
  });
  return machine.withScratch(async (scratch) => {
    // Room for the worst, which is touched only as far as it is used.
    const nodes = scratch.allocate(Uint32Array, summary.objectCount, 'anything');
    const count = await machine.untilFinished('listNodes', {
      expected: summary.objectCount,
      globals: index.pick('shapeByObject', 'firstEdgeByObject', 'edges', 'slotByEdge'),
      args: [
        await scratch.copyIn(Uint32Array, starts),
        starts.length,
        layout.sentinel ? starts[0] : NONE,
        await scratch.copyIn(Uint32Array, planByShape),
        !!(layout.noNulls && layout.key),
        !!layout.noNulls,
        scratch.allocate(Uint32Array, (summary.objectCount >>> 5) + 1),
        scratch.allocate(Uint32Array, 2 * arrays, 'anything'),
        nodes,
      ],
      task,
    });
    machine.memory.shorten(nodes, count);
    return machine.copyOut(nodes);
  });
}
