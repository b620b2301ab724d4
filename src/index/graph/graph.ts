import type { Columns } from '../columns';
import type { Column } from '../machine/column';
import type { Machine } from '../machine/machine';
import type { Task } from '../task';

/** What a traversal needs. */
export interface Graph {
  machine: Machine;
  columns: Pick<Columns, 'shapeByObject' | 'firstEdgeByObject' | 'edges' | 'classObjectByShape'>;
  /** As edges from the virtual root. */
  roots: Uint32Array;
}

/** Long, because these kernels do little for each byte. */
const BYTES_PER_SLICE = 1 << 20;

export async function fillBytes(machine: Machine, column: Column, value: number, task?: Task): Promise<void> {
  await machine.inParallel('fillBytes', {
    over: column.byteLength,
    slice: BYTES_PER_SLICE,
    args: [column, value],
    task,
  });
}

export async function copyBytes(machine: Machine, column: Column, into: Column, task?: Task): Promise<void> {
  await machine.inParallel('copyBytes', {
    over: column.byteLength,
    slice: BYTES_PER_SLICE,
    args: [column, into],
    task,
  });
}
