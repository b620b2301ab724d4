import type { ClassRecord, Edge, ObjectId } from '../index/model';
import { placeOfElement } from './element-places';
import { simpleName } from './obj';
import type { ObjectReader } from './object-reader';

/** The implied edge from every object to its class. */
export const CLASS_LABEL = '<class>';

/** The instance field or the static that an edge is. */
export function fieldOfEdge(
  { classes }: ObjectReader,
  source: ObjectId,
  { via }: Edge,
): { name: string; declaredBy: ClassRecord } | undefined {
  if (via.kind === 'field') return classes.fieldAtSlot(classes.of(source).id, via.slot);
  if (via.kind !== 'static') return undefined;
  const declaredBy = classes.representedBy(source)!;
  return { name: declaredBy.statics[via.slot].name, declaredBy };
}

/** `Holder.activity`, `Object[3]` or `<local>`. It names structure only, so any viewer may see it. */
export function labelOfEdge(reader: ObjectReader, source: ObjectId, edge: Edge | undefined): string {
  if (!edge) return CLASS_LABEL;
  const field = fieldOfEdge(reader, source, edge);
  if (field) return `${simpleName(field.declaredBy.name)}.${field.name}`;
  if (edge.via.kind !== 'element') return `<${edge.via.kind}>`;
  return elementLabel(reader, source, placeOfElement(reader, source, edge.id));
}

export function elementLabel(reader: ObjectReader, array: ObjectId, place?: number): string {
  return `${simpleName(reader.classes.of(array).name).replace(/\[\]$/, '')}[${place ?? '…'}]`;
}
