import { fieldOfEdge } from '../../heap/edge-labels';
import type { Heap } from '../../heap/heap';
import { simpleName } from '../../heap/obj';
import type { ObjectId } from '../../index/model';
import { isPlumbing } from './plumbing';

/** Only a linked list is deeper, and from far down one the climb is not worth its time. */
const LONGEST_CLIMB = 4096;

export interface HoldingField {
  /** The instance, class or thread that has the field or the variable. */
  owner: ObjectId;
  /** What that refers to: the object itself, or the collection that it is in. */
  target: ObjectId;
  /** `Class.field`. Absent for a local variable. */
  field?: string;
  declaredBy?: string;
  isStatic: boolean;
}

/** For one object, what `HolderKeys` finds for all. Undefined when no field or variable holds it. */
export function holdingField(heap: Heap, object: ObjectId): HoldingField | undefined {
  const { index, classes, reader } = heap;
  for (let target = object, steps = 0; steps < LONGEST_CLIMB; steps++) {
    const owner = index.holderOf(target);
    if (owner === undefined) return undefined;
    if (isPlumbing(classes.of(owner))) {
      target = owner;
      continue;
    }
    const [edge] = index.edgesBetween(owner, target);
    if (edge?.via.kind === 'local') return { owner, target, isStatic: false };
    const found = edge && fieldOfEdge(reader, owner, edge);
    if (!found) return undefined;
    const isStatic = edge.via.kind === 'static';
    const declaredBy = (!isStatic && isPlumbing(found.declaredBy) ? classes.of(owner) : found.declaredBy)
      .name;
    return { owner, target, field: `${simpleName(declaredBy)}.${found.name}`, declaredBy, isStatic };
  }
  return undefined;
}
