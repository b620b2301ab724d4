import type { ByteSource } from './byte-source';
import { checkRange } from './ranges';

/** Runs of bytes to read, by ascending offset. They may overlap. */
export interface Runs {
  count: number;
  offsetOf(run: number): number;
  lengthOf(run: number): number;
}

/** Reading through a gap of this size takes about as long as starting another read. */
const LONGEST_GAP = 256 << 10;

/**
 * Visits each run in order, streaming where they are dense and skipping where they are sparse. The bytes
 * are valid only during the visit. `between` is awaited after every chunk, for progress and cancellation.
 */
export async function readRuns(
  source: ByteSource,
  runs: Runs,
  visit: (bytes: Uint8Array, run: number) => void,
  between?: (fraction: number) => Promise<void>,
  longestGap = LONGEST_GAP,
): Promise<void> {
  for (let run = 0; run < runs.count;) {
    const { last, end } = denseStretch(source, runs, run, longestGap);
    let chunkStart = runs.offsetOf(run);
    let straddler: Uint8Array | undefined;
    for await (const chunk of end > chunkStart ? source.stream(chunkStart, end) : [new Uint8Array()]) {
      for (; run <= last; run++) {
        const start = runs.offsetOf(run) - chunkStart;
        const length = runs.lengthOf(run);
        if (start >= 0 && start + length <= chunk.length) visit(chunk.subarray(start, start + length), run);
        else if (start >= chunk.length) break;
        // It overlaps a run that straddled chunks, and its first bytes have gone by.
        else if (start < 0 && !straddler) visit(source.read(chunkStart + start, length), run);
        else {
          straddler ??= new Uint8Array(length);
          straddler.set(chunk.subarray(Math.max(start, 0), start + length), Math.max(-start, 0));
          if (start + length > chunk.length) break;
          visit(straddler, run);
          straddler = undefined;
        }
      }
      chunkStart += chunk.length;
      await between?.(run / runs.count);
    }
  }
}

function denseStretch(source: ByteSource, runs: Runs, first: number, longestGap: number) {
  let previous = runs.offsetOf(first);
  let end = previous;
  let run = first;
  for (; run < runs.count; run++) {
    const offset = runs.offsetOf(run);
    if (offset < previous) throw new RangeError('The runs are not in ascending order.');
    if (offset - end > longestGap) break;
    end = Math.max(end, offset + runs.lengthOf(run));
    previous = offset;
  }
  checkRange(source, end, 0);
  return { last: run - 1, end };
}
