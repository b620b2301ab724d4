// A rank bitmap is pairs of words: 32 bits, then how many bits are set before them.

let bitsSoFar: u32 = 0;

/** Fills in the counts, starting from `first`, and returns how many bits the slice has. */
export function countBits(from: u32, to: u32, words: usize, first: u32): u32 {
  const before = bitsSoFar;
  let count = before;
  for (let word = words + (from << 3), end = words + (to << 3); word < end; word += 8) {
    store<u32>(word, first + count, 4);
    count += popcnt(load<u32>(word));
  }
  bitsSoFar = count;
  return count - before;
}

/** 1 or 0. */
@inline export function bitAt(words: usize, i: u32): u32 {
  return (load<u32>(words + ((i >> 5) << 3)) >> (i & 31)) & 1;
}


@inline export function rankAt(words: usize, i: u32): u32 {
  const word = words + ((i >> 5) << 3);
  return load<u32>(word, 4) + popcnt(load<u32>(word) & ((1 << (i & 31)) - 1));
}
