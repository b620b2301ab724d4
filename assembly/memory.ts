// Columns are bare pointers. The host allocates them, so no kernel does.

export const NONE: u32 = 0xffffffff;


@inline export function get(column: usize, i: u32): u32 {
  return load<u32>(column + (i << 2));
}


@inline export function set(column: usize, i: u32, value: u32): void {
  store<u32>(column + (i << 2), value);
}


@inline export function add(column: usize, i: u32, amount: u32): void {
  set(column, i, get(column, i) + amount);
}


@inline export function getByte(column: usize, i: u32): u32 {
  return <u32>load<u8>(column + i);
}


@inline export function setByte(column: usize, i: u32, value: u32): void {
  store<u8>(column + i, value);
}


@inline export function getDouble(column: usize, i: u32): f64 {
  return load<f64>(column + (i << 3));
}


@inline export function addDouble(column: usize, i: u32, amount: f64): void {
  store<f64>(column + (i << 3), getDouble(column, i) + amount);
}


@inline export function hasBit(bits: usize, i: u32): bool {
  return ((get(bits, i >> 5) >> (i & 31)) & 1) != 0;
}


@inline export function setBit(bits: usize, i: u32): void {
  set(bits, i >> 5, get(bits, i >> 5) | (1 << (i & 31)));
}
