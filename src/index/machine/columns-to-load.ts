import type { Column } from './column';
import type { Machine } from './machine';

/** Loading this much costs as much as two pages do, and nobody waits for it. */
const BYTES_PER_PAGE_READ = 4 << 20;
/** The first answers after a reopening read a few pages of nearly every column. */
const FEWEST_PAGE_READS = 12;

/**
 * The stored column to load next in the background, since each screenful of a scattered list reads hundreds of
 * pages. Never one that would push another out, or crowd the device. If there is room for the whole index, and no
 * question to slow down, every column has its turn, the most read first. Otherwise only those that have been read
 * page after page.
 */
export function columnToLoad(
  { memory, deviceBytes }: Machine,
  columns: Column[],
  isBusy = false,
): Column | undefined {
  const room = Math.min(memory.limit, deviceBytes) / 2;
  const stored = columns.filter(({ placed }) => !placed).sort((a, b) => b.pageReads - a.pageReads);
  const fits = (bytes: number) => memory.peakBytes + bytes <= room;
  if (!isBusy && fits(stored.reduce((sum, { byteLength }) => sum + byteLength, 0))) return stored[0];
  return stored.find(
    ({ pageReads, byteLength }) =>
      pageReads >= Math.max(FEWEST_PAGE_READS, byteLength / BYTES_PER_PAGE_READ) && fits(byteLength),
  );
}
