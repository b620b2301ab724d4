import type { Heap } from '../../heap/heap';
import { OBJECT_MASK, SHARED_PLACE } from '../../index/columns';
import { SHAPE_KINDS, type ClassId, type ObjectId } from '../../index/model';
import type { Task } from '../../index/task';
import type { HolderKey } from '../holders/holder-keys';
import { isPlumbing } from '../holders/plumbing';
import { inBatches } from '../../index/stages';
import { WASTE_KINDS } from './waste-kinds';
import { slotsNeeded, type WasteRule } from './waste-rules';

const [EMPTY, SPARSE, OVERSIZED, BOXED] = WASTE_KINDS.keys();

/** The waste of one kind, in one class, under one field. */
export interface WasteTally {
  classId: ClassId;
  key: HolderKey;
  kind: number;
  collections: number;
  wastedBytes: number;
  size: number;
  capacity: number;
  worst: ObjectId;
  worstBytes: number;
}

/** `keys` and `sizes` go with `objects`, and `rules` with the shapes. */
export async function tallyWaste(
  heap: Heap,
  objects: Uint32Array,
  keys: Uint32Array,
  sizes: Uint32Array,
  rules: (WasteRule | undefined)[],
  task: Task,
): Promise<WasteTally[]> {
  const { index, classes, collections } = heap;
  const { classId, length, shallowBytes, kind } = index.shapes;
  const { reference } = index.summary.layout;
  const isWrapper = Array.from(classId, (id) => collections.storageOfClass(id)?.layout.form === 'wrapper');
  const isArray = Array.from(kind, (place) => SHAPE_KINDS[place].endsWith('array'));
  const widthByShape = Array.from(classId, (id) => {
    const { elementType = 'object' } = classes.all[id];
    return elementType === 'object' ? reference : classes.widthOf(elementType);
  });
  // The array inside a collection or a string is that one's business.
  const isInside = classes.inherited(
    (record) =>
      (record.elementType === undefined && isPlumbing(record) && record.fields.length > 0) || undefined,
  );
  const ownsItsArray = Array.from(classId, (id, shape) => {
    const isNode = /\$\w*(?:Node|Entry)$|Reference$|Lambda/.test(classes.all[id].name);
    return rules[shape]?.form === 'collection' || (isInside(id) === true && !isNode);
  });

  const talliesByKey: WasteTally[][] = [];
  function note(
    object: ObjectId,
    shape: number,
    key: HolderKey,
    kind: number,
    bytes: number,
    size = 0,
    capacity = 0,
  ) {
    const tallies = (talliesByKey[key] ??= []);
    let at = 0;
    while (at < tallies.length && (tallies[at].classId !== classId[shape] || tallies[at].kind !== kind)) at++;
    const tally = (tallies[at] ??= {
      classId: classId[shape],
      key,
      kind,
      collections: 0,
      wastedBytes: 0,
      size: 0,
      capacity: 0,
      worst: object,
      worstBytes: 0,
    });
    tally.collections++;
    tally.wastedBytes += bytes;
    tally.size += size;
    tally.capacity += capacity;
    if (bytes > tally.worstBytes) [tally.worst, tally.worstBytes] = [object, bytes];
  }

  const held = index.pick('shapeByObject', 'referrerByObject', 'firstEdgeByObject', 'edges', 'slotByEdge');
  await index.machine.hold(Object.values(held), () =>
    inBatches(objects.length, task, (from, to) => {
      const [shapes, referrers, firstEdges, edges, slots] = Object.values(held).map(({ values }) => values);
      for (let place = from; place < to; place++) {
        const object = objects[place];
        const shape = shapes[object];
        const rule = rules[shape]!;
        const key = keys[place];
        const referrer = referrers[object];
        if (rule.form === 'box') {
          note(object, shape, key, BOXED, shallowBytes[shape] + reference - rule.width);
        } else if (rule.form === 'object array' || rule.form === 'primitive array') {
          if (referrer >= SHARED_PLACE || ownsItsArray[shapes[referrer]]) continue;
          const isOfObjects = rule.form === 'object array';
          const used = isOfObjects ? firstEdges[object + 1] - firstEdges[object] : sizes[place];
          const capacity = length[shape];
          if (capacity === 0) note(object, shape, key, EMPTY, shallowBytes[shape]);
          else if (2 * used <= capacity)
            note(
              object,
              shape,
              key,
              isOfObjects ? SPARSE : OVERSIZED,
              (capacity - used) * widthByShape[shape],
              used,
              capacity,
            );
        } else {
          let table = -1;
          if (rule.form === 'collection') {
            for (let edge = firstEdges[object], end = firstEdges[object + 1]; edge < end; edge++)
              if (slots[edge] === rule.slot) table = edges[edge] & OBJECT_MASK;
          }
          // Collections with no room yet share one empty array.
          if (
            table >= 0 &&
            (!isArray[shapes[table]] || (referrers[table] >= SHARED_PLACE && length[shapes[table]] === 0))
          )
            table = -1;
          const stride = rule.form === 'collection' ? rule.slotsPerEntry : 1;
          const filled = table < 0 ? 0 : Math.ceil((firstEdges[table + 1] - firstEdges[table]) / stride);
          const size = Math.max(sizes[place], filled);
          // A `HashSet` goes by its own name, and not by that of the map inside it.
          const isWrapped = referrer < SHARED_PLACE && isWrapper[shapes[referrer]];
          const outer = isWrapped ? referrer : object;
          if (size === 0) {
            const bytes =
              shallowBytes[shape] +
              (isWrapped ? shallowBytes[shapes[outer]] : 0) +
              (table < 0 ? 0 : shallowBytes[shapes[table]]);
            note(outer, shapes[outer], key, EMPTY, bytes);
          } else if (table >= 0 && rule.form === 'collection') {
            const capacity = Math.floor(length[shapes[table]] / stride);
            const needed = slotsNeeded(size, rule.isHashed);
            const bytes = (capacity - needed) * stride * widthByShape[shapes[table]];
            if (2 * needed <= capacity)
              note(outer, shapes[outer], key, rule.isHashed ? SPARSE : OVERSIZED, bytes, size, capacity);
          }
        }
      }
    }),
  );
  return talliesByKey.flat();
}
