import { keep } from '../job';
import { get, set } from '../memory';

/**
 * Gives each place the first place that has the same 64-bit hash, or itself if its hash is 0.
 * `slots` is a zeroed hash table of places plus one.
 */
export function findFirstEqual(
  from: u32,
  to: u32,
  hashes: usize,
  slots: usize,
  slotMask: u32,
  firstByPlace: usize,
): void {
  let warm: u32 = 0;
  for (let place = from; place < to; place++) {
    set(firstByPlace, place, get(slots, get(hashes, 2 * place) & slotMask));
  }
  for (let place = from; place < to; place++) warm += get(hashes, 2 * (max(get(firstByPlace, place), 1) - 1));
  keep(warm);
  for (let place = from; place < to; place++) {
    const hash = load<u64>(hashes + (place << 3));
    let slot = (<u32>hash) & slotMask;
    let first = hash ? get(slots, slot) : place + 1;
    while (first && load<u64>(hashes + ((first - 1) << 3)) != hash) {
      slot = (slot + 1) & slotMask;
      first = get(slots, slot);
    }
    if (!first) set(slots, slot, (first = place + 1));
    set(firstByPlace, place, first - 1);
  }
}
