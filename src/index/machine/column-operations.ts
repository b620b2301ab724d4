import type { Task } from '../task';
import type { Column } from './column';
import type { Machine } from './machine';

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

/** A new column with each value at its place. Frees the old one, whose space the next can then take. */
export async function rearrange(machine: Machine, column: Column<Uint32Array>, places: Column, task?: Task) {
  const rearranged = machine.allocate(Uint32Array, column.length, 'anything');
  await machine.inParallel('scatter', { over: column.length, args: [column, places, rearranged], task });
  machine.free(column);
  return rearranged;
}
