import type { Column } from './column';
import type { Machine } from './machine';

/** Loading this much costs as much as two pages do, and nobody waits for it. */
const BYTES_PER_PAGE_READ = 4 << 20;
/** The first answers after a reopening read a few pages of nearly every column. */
const FEWEST_PAGE_READS = 12;

/**
 * A column that has been read page after page, and is worth loading whole: each screenful of a scattered list
 * would read hundreds of pages again. Never one that would push another out, or crowd the device.
 */
export function busyColumn({ memory, deviceBytes }: Machine, columns: Column[]): Column | undefined {
  return columns.find(
    ({ placed, pageReads, byteLength }) =>
      !placed &&
      pageReads >= Math.max(FEWEST_PAGE_READS, byteLength / BYTES_PER_PAGE_READ) &&
      memory.peakBytes + byteLength <= Math.min(memory.limit, deviceBytes) / 2,
  );
}
