import type { Field } from '../../heap/classes';
import type { Heap } from '../../heap/heap';
import { SHAPE_KINDS, type ClassRecord, type ShapeId } from '../../index/model';

/** How the objects of one shape can waste memory. */
export type WasteRule =
  | { form: 'collection'; slot: number; size: Field | undefined; isHashed: boolean; slotsPerEntry: number }
  /** A linked list or a tree, which has no room to spare, and can only be empty. */
  | { form: 'linked'; size: Field }
  | { form: 'object array' }
  | { form: 'primitive array'; width: number }
  | { form: 'box'; width: number };

const BOX = /^java\.lang\.(?:Byte|Character|Short|Integer|Long|Float|Double)$/;
/** Shorter arrays that end in zeros are mostly values, and not spare room. */
const SHORTEST_BUFFER_BYTES = 256;
/** These are as large as their contents, or must be. */
const EXACT = /^java\.util\.(?:ImmutableCollections|Collections\$|Arrays\$|EnumMap)/;

export function wasteRuleOf(heap: Heap, shape: ShapeId): WasteRule | undefined {
  const { classes, index } = heap;
  const { classId, kind, length, reachableObjects } = index.shapes;
  const record = classes.all[classId[shape]];
  if (reachableObjects[shape] === 0) return undefined;
  switch (SHAPE_KINDS[kind[shape]]) {
    case 'object array':
      return { form: 'object array' };
    case 'primitive array': {
      const width = classes.widthOf(record.elementType!);
      const isWorthReading = length[shape] === 0 || length[shape] * width >= SHORTEST_BUFFER_BYTES;
      return isWorthReading ? { form: 'primitive array', width } : undefined;
    }
    case 'instance': {
      const value = BOX.test(record.name) ? classes.field(record.id, 'value') : undefined;
      return value ? { form: 'box', width: classes.widthOf(value.type) } : collectionRule(heap, record);
    }
    default:
      return undefined;
  }
}

function collectionRule({ classes, collections }: Heap, record: ClassRecord): WasteRule | undefined {
  const storage = collections.storageOfClass(record.id);
  if (!storage || EXACT.test(record.name)) return undefined;
  const { layout, owner } = storage;
  if (layout.form !== 'array' && layout.form !== 'nodes' && layout.form !== 'tree') return undefined;
  const fieldAt = (path: string | undefined) =>
    path ? classes.field(record.id, `${owner.name}#${path}`) : undefined;
  const size = fieldAt([layout.size].flat()[0]);
  const table =
    layout.form === 'array' ? layout.array : layout.form === 'nodes' ? (layout.table ?? layout.start) : '';
  const slot = fieldAt(table)?.slot;
  const isHashed =
    layout.form === 'array' ? layout.sparse !== undefined : /^(?:table|elementData)$/.test(table);
  if (layout.form !== 'array' && !isHashed) return size && { form: 'linked', size };
  if (slot === undefined) return undefined;
  const slotsPerEntry = layout.form === 'array' && layout.keys === 'alternate' ? 2 : 1;
  return { form: 'collection', slot, size, isHashed, slotsPerEntry };
}

/** The slots that a collection of this size needs. A hash table is a power of two, and at most three quarters full. */
export function slotsNeeded(size: number, isHashed: boolean): number {
  return isHashed ? 2 ** (32 - Math.clz32(Math.ceil(size / 0.75) - 1)) : size;
}
