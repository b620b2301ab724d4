import type { Heap } from '../../heap/heap';
import type { Rank } from '../../index/model';
import type { Task } from '../../index/task';
import { membersAt, type Member } from './family';
import { fieldsByTarget, labelFrom, labelIdsOf, type LabelIds } from './labels';
import type { DominatorChild } from './tree';
import type { DominatorView, Spot } from './view';

/** All that the index says of a listed object. Remembered, it spares a reopened dump a page read for each figure. */
export interface Row {
  rank: Rank;
  label: LabelIds;
  shallowBytes: number;
  retainedBytes: number;
  retainedObjects: number;
}

export function rowsOf(view: DominatorView, spot: Spot, members: readonly Member[]): Row[] {
  const { index } = view;
  const fields = fieldsByTarget(index, members.length > 0 ? view.holderAt(spot) : undefined);
  return members.map(({ rank, object, bytes }) => ({
    rank,
    label: labelIdsOf(index, object, fields.get(object)),
    shallowBytes: index.shallowBytesOf(object),
    retainedBytes: bytes,
    retainedObjects: view.sizeAt(rank) - 1,
  }));
}

export async function pageOfRows(
  heap: Heap,
  view: DominatorView,
  spot: Spot,
  start: number,
  end: number,
  task: Task,
) {
  const { count, members, bytesAfter } = await membersAt(heap, view, spot, start, end, task);
  return { count, bytesAfter, rows: rowsOf(view, spot, members) };
}

export function childFrom(
  heap: Heap,
  { label, shallowBytes, retainedBytes, retainedObjects }: Row,
): DominatorChild {
  const {
    address = '',
    className = '',
    classObjectOf,
    length,
    strength = 'strong',
    field,
  } = labelFrom(heap, label);
  return {
    address,
    className,
    shallowBytes,
    retainedBytes,
    retainedObjects,
    ...(classObjectOf !== undefined && { classObjectOf }),
    ...(length !== undefined && { length }),
    ...(strength !== 'strong' && { strength }),
    ...(field !== undefined && { field }),
    ...(heap.values.summarises(label.classId!) && heap.values.summaryOf(label.object!)),
  };
}
