import type { ByteSource } from './byte-source';
import type { DumpFile } from './dump-file';
import { JoinedSource } from './joined-source';
import { readRange, viewOf, windowOn } from './ranges';

const SEGMENT_TAG = 0x1c;
/** A tag, a time and a length. */
const RECORD_HEADER = 9;
/** The JVMs that write fragments end a segment before it grows past this, unless one object is larger. */
const SEGMENT_BYTES = 1 << 20;

/**
 * A main file and the fragments that a JVM was killed before merging, as one dump. A fragment that ends inside
 * a segment loses that segment, or the next fragment's start would be read as its rest.
 */
export async function joinFragments(files: DumpFile[]): Promise<{ bytes: ByteSource; warnings: string[] }> {
  const warnings: string[] = [];
  const pieces: ByteSource[] = [];
  for (const [place, { name, bytes }] of files.entries()) {
    const end = place === 0 || place === files.length - 1 ? bytes.size : await endOfWholeSegments(bytes);
    if (end < bytes.size)
      warnings.push(
        `${name} is cut off inside a segment, so its objects from byte ${end.toLocaleString('en-US')} on are missing.`,
      );
    pieces.push(windowOn(bytes, 0, end));
  }
  return { bytes: new JoinedSource(pieces), warnings };
}

async function endOfWholeSegments(fragment: ByteSource): Promise<number> {
  const tail = viewOf(
    await readRange(fragment, Math.max(0, fragment.size - SEGMENT_BYTES - RECORD_HEADER), fragment.size),
  );
  for (let at = 0; at + RECORD_HEADER < tail.byteLength; at++) {
    if (segmentBytesAt(tail, at) === tail.byteLength - at) return fragment.size;
  }
  // A read for each segment, so only when the last one was not found.
  for (let end = 0; ;) {
    const header = viewOf(await readRange(fragment, end, end + RECORD_HEADER));
    if (header.byteLength < RECORD_HEADER) return end;
    const bytes = segmentBytesAt(header, 0);
    // Whatever this is, the parser will say.
    if (bytes === undefined) return fragment.size;
    if (end + bytes > fragment.size) return end;
    end += bytes;
  }
}

function segmentBytesAt(view: DataView, at: number): number | undefined {
  return view.getUint8(at) === SEGMENT_TAG && view.getUint32(at + 1) === 0
    ? RECORD_HEADER + view.getUint32(at + 5)
    : undefined;
}
