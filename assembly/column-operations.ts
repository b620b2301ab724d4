// Whole-column steps that several phases share.
import { get, set } from './memory';

let sumSoFar: u32 = 0;

/** Replaces each count by the sum of those before it, and returns the slice's own sum. */
export function sumCountsBefore(from: u32, to: u32, counts: usize): f64 {
  const before = sumSoFar;
  let sum = before;
  for (let i = from; i < to; i++) {
    const count = get(counts, i);
    set(counts, i, sum);
    sum += count;
  }
  sumSoFar = sum;
  return <f64>(sum - before);
}

export function scatter(from: u32, to: u32, values: usize, places: usize, into: usize): void {
  for (let i = from; i < to; i++) set(into, get(places, i), get(values, i));
}

/** Replaces every `stride`th value by its entry in `table`. */
export function translate(from: u32, to: u32, values: usize, stride: u32, table: usize): void {
  for (let i = from * stride; i < to * stride; i += stride) set(values, i, get(table, get(values, i)));
}

export function fillBytes(from: u32, to: u32, column: usize, value: u32): void {
  memory.fill(column + from, <u8>value, to - from);
}

export function copyBytes(from: u32, to: u32, column: usize, into: usize): void {
  memory.copy(into + from, column + from, to - from);
}
