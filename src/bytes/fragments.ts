import type { ByteSource } from './byte-source';
import type { DumpFile } from './dump-file';
import { JoinedSource } from './sources/joined-source';
import { readRange, viewOf, windowOn } from './ranges';

export const FILE_HEADER = 31;
/** A tag, a time and a length. */
export const RECORD_HEADER = 9;
const WINDOW_BYTES = 64 << 10;

/**
 * A main file and the fragments that a JVM was killed before merging, as one dump. Each can end inside a
 * record, the main file nearly always. That record is left out, or the next file would be read as its rest.
 */
export async function joinFragments(files: DumpFile[]): Promise<{ bytes: ByteSource; warnings: string[] }> {
  const warnings: string[] = [];
  const pieces: ByteSource[] = [];
  for (const [place, { name, bytes }] of files.entries()) {
    const isLast = place === files.length - 1;
    const end = isLast ? bytes.size : await endOfWholeRecords(bytes, place === 0 ? FILE_HEADER : 0);
    if (end < bytes.size) warnings.push(cutRecordWarning(name, end));
    pieces.push(windowOn(bytes, 0, Math.min(end, bytes.size)));
  }
  return { bytes: new JoinedSource(pieces), warnings };
}

export const cutRecordWarning = (name: string, offset: number): string =>
  `${name} is cut off inside a record, so all from byte ${offset.toLocaleString('en-US')} on is missing.`;

async function endOfWholeRecords(source: ByteSource, start: number): Promise<number> {
  let end = start;
  while (end + RECORD_HEADER <= source.size) {
    const base = end;
    const view = viewOf(await readRange(source, base, base + WINDOW_BYTES));
    while (end - base + RECORD_HEADER <= view.byteLength) {
      const next = end + RECORD_HEADER + view.getUint32(end - base + 5);
      if (next > source.size) return end;
      end = next;
    }
  }
  return end;
}
