// Turns an address into an object number by its rank in a bitmap: one bit per possible address, with a
// running count beside each word. Only pages that hold an object get words, so addresses may be far apart.
import { batchAt, ENTRY_BYTES, entriesEndOf, HEADER_BYTES, PART, shapeOfEntry } from '../parse/batch';
import { finish, keep, laneScratch } from '../job';
import { NONE } from '../memory';

export let addressWords: usize = 0;
/** A hash table of {page number + 1: u64, first word: u32}, in rows of 16 bytes. */
export let pageDirectory: usize = 0;
export let directoryBits: u32 = 0;
export let alignmentBits: u32 = 0;
export let pageBits: u32 = 0;


@inline function keyOf(address: u64): u64 {
  return (address >> (alignmentBits + pageBits)) + 1;
}

/** The page's row, or the empty one where it belongs. */
@inline function rowOf(key: u64): usize {
  let at = <u32>((key * 0x9e3779b97f4a7c15) >> (64 - directoryBits));
  let found = load<u64>(pageDirectory + (at << 4));
  while (found != key && found != 0) {
    at = (at + 1) & ((1 << directoryBits) - 1);
    found = load<u64>(pageDirectory + (at << 4));
  }
  return pageDirectory + (at << 4);
}


@inline function bitOf(address: u64): u32 {
  return (<u32>(address >> alignmentBits)) & ((1 << pageBits) - 1);
}


@inline function wordOf(row: usize, bit: u32): usize {
  return addressWords + ((load<u32>(row, 8) + (bit >> 5)) << 3);
}

/** Replaces each of the 64-bit addresses by its object or NONE, in steps that overlap their cache misses. */
@inline export function findObjects(addresses: usize, count: u32): void {
  const words = addressWords,
    end = addresses + (count << 3),
    alignment = <u64>alignmentBits;
  const pageShift = alignment + pageBits,
    bitMask = (1 << pageBits) - 1,
    strayBits = (1 << alignmentBits) - 1;
  for (let at = addresses; at < end; at += 8) {
    const address = load<u64>(at),
      row = rowOf((address >> pageShift) + 1),
      bit = (<u32>(address >> alignment)) & bitMask;
    const possible = (<u32>(((<u32>address) & strayBits) == 0)) & (<u32>(load<u64>(row) != 0));
    store<u32>(at, words + ((load<u32>(row, 8) + (bit >> 5)) << 3));
    store<u32>(at, possible << (bit & 31), 4);
  }
  let warm: u32 = 0;
  for (let at = addresses; at < end; at += 8) warm += load<u32>(load<u32>(at));
  keep(warm);
  for (let at = addresses; at < end; at += 8) {
    const word = load<u32>(at),
      bit = load<u32>(at, 4),
      bits = load<u32>(word);
    store<u32>(at, select<u32>(load<u32>(word, 4) + popcnt(bits & (bit - 1)), NONE, bits & bit));
  }
}

export function findObject(address: u64): u32 {
  store<u64>(laneScratch, address);
  findObjects(laneScratch, 1);
  return load<u32>(laneScratch);
}


@inline function isObject(entry: usize): bool {
  return shapeOfEntry(entry) != PART && load<u64>(entry) != 0;
}

/** Enters each object's page in the directory and counts them in `counter`. Gives up past `mostPages`. */
export function findPages(from: u32, to: u32, segment: usize, counter: usize, mostPages: u32): void {
  let lastKey: u64 = 0;
  for (let number = from; number < to; number++) {
    const batch = batchAt(segment, number);
    for (let entry = batch + HEADER_BYTES, end = entriesEndOf(batch); entry < end; entry += ENTRY_BYTES) {
      const key = keyOf(load<u64>(entry));
      if (key == lastKey || !isObject(entry)) continue;
      lastKey = key;
      // Another lane may take the empty row first.
      for (let row = rowOf(key); load<u64>(row) != key; row = rowOf(key)) {
        if (atomic.load<u32>(counter) > mostPages) return finish();
        if (atomic.cmpxchg<u64>(row, 0, key) == 0) atomic.add<u32>(counter, 1);
      }
    }
  }
}

export function listPages(pages: usize): void {
  for (let row = pageDirectory, end = row + (16 << directoryBits); row < end; row += 16) {
    if (load<u64>(row) == 0) continue;
    store<u64>(pages, load<u64>(row) - 1);
    pages += 8;
  }
}

/** Gives the pages, which are sorted by now, their words. */
export function numberPages(pages: usize, count: u32): void {
  for (let page: u32 = 0; page < count; page++) {
    store<u32>(rowOf(load<u64>(pages + (page << 3)) + 1), page << (pageBits - 5), 8);
  }
}

export function markAddresses(from: u32, to: u32, segment: usize): void {
  // Neighbours share a word, so most bits need no atomic operation of their own.
  let word = addressWords,
    bits: u32 = 0,
    lastSpan: u64 = u64.MAX_VALUE;
  for (let number = from; number < to; number++) {
    const batch = batchAt(segment, number);
    for (let entry = batch + HEADER_BYTES, end = entriesEndOf(batch); entry < end; entry += ENTRY_BYTES) {
      if (!isObject(entry)) continue;
      const address = load<u64>(entry),
        position = address >> alignmentBits;
      if (position >> 5 != lastSpan) {
        atomic.or<u32>(word, bits);
        word = wordOf(rowOf(keyOf(address)), bitOf(address));
        bits = 0;
        lastSpan = position >> 5;
      }
      bits |= 1 << ((<u32>position) & 31);
    }
  }
  atomic.or<u32>(word, bits);
}
