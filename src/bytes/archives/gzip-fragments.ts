import type { DumpFile } from '../dump-file';
import { cutRecordWarning, FILE_HEADER, RECORD_HEADER } from '../fragments';
import { viewOf } from '../ranges';
import { ChunkReader } from './chunk-reader';
import { gunzip, type GunzipContext } from './gunzip';

/** Only a segment that holds one large array is longer. */
const LONGEST_HELD_RECORD = 2 << 20;

/** What `joinFragments` does, for a JVM that was compressing its dump. */
export async function* gunzipFragments(
  files: DumpFile[],
  context: GunzipContext,
): AsyncGenerator<Uint8Array> {
  for (const [place, { name, bytes }] of files.entries()) {
    const reader = new ChunkReader(
      gunzip(bytes, {
        inflaters: context.inflaters,
        warn: (warning) => context.warn(`${name}: ${warning}`),
        onRead: (fraction) => context.onRead((place + fraction) / files.length),
      }),
    );
    if (place === 0) yield* reader.until(FILE_HEADER);
    const cutAt = yield* wholeRecords(reader);
    if (cutAt !== undefined) context.warn(cutRecordWarning(name, cutAt));
  }
}

/** Returns where something is missing. A record too long to hold back is filled up with zeros instead of left out. */
async function* wholeRecords(reader: ChunkReader): AsyncGenerator<Uint8Array, number | undefined> {
  for (let wanted = RECORD_HEADER; ;) {
    const view = viewOf(await reader.peek(wanted));
    if (view.byteLength < wanted) return view.byteLength > 0 ? reader.position : undefined;
    let end = 0;
    do {
      wanted = RECORD_HEADER + (end + RECORD_HEADER <= view.byteLength ? view.getUint32(end + 5) : 0);
    } while (end + wanted <= view.byteLength && (end += wanted));
    if (end > 0) yield reader.advance(end);
    if (wanted <= LONGEST_HELD_RECORD) continue;
    const recordEnd = reader.position + wanted;
    yield* reader.until(recordEnd);
    const zeros = new Uint8Array(Math.min(LONGEST_HELD_RECORD, recordEnd - reader.position));
    for (let at = reader.position; at < recordEnd; at += zeros.length)
      yield zeros.subarray(0, recordEnd - at);
    if (zeros.length > 0) return reader.position;
    wanted = RECORD_HEADER;
  }
}
