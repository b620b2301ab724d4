import type { ChunkReader } from './chunk-reader';

const OUTPUT_BYTES = 1 << 20;
const GZIP_WINDOW_BITS = 15 + 16;

/** Why a member did not end properly. */
export type Fault = { kind: 'cut' } | { kind: 'damaged'; reason: string };

/** Inflates one member with pako, which gives every byte before a fault, and stops exactly at the member's end. */
export async function* inflateMember(reader: ChunkReader): AsyncGenerator<Uint8Array, Fault | undefined> {
  const { ZStream, zlibInflate, zlibInflateInit2, Z_BUF_ERROR, Z_NO_FLUSH, Z_OK, Z_STREAM_END } =
    await import('pako');
  const stream = new ZStream();
  zlibInflateInit2(stream, GZIP_WINDOW_BITS);
  stream.output = new Uint8Array(OUTPUT_BYTES);
  for (;;) {
    const input = await reader.peek(1);
    Object.assign(stream, {
      input,
      next_in: 0,
      avail_in: input.length,
      next_out: 0,
      avail_out: OUTPUT_BYTES,
    });
    const status = zlibInflate(stream, Z_NO_FLUSH);
    reader.advance(stream.next_in);
    if (stream.next_out > 0) yield stream.output.subarray(0, stream.next_out);
    if (status === Z_STREAM_END) return undefined;
    if (status === Z_BUF_ERROR) return { kind: 'cut' };
    if (status !== Z_OK) return { kind: 'damaged', reason: stream.msg };
  }
}

/** Tape and block devices fill the space after the last member with zeros. */
export async function atPaddedEnd(reader: ChunkReader): Promise<boolean> {
  return (await reader.peek(16)).subarray(0, 16).every((byte) => byte === 0);
}

/** `memberStart` and `end` count unpacked bytes. */
export function describeFault(fault: Fault, memberStart: number, end: number): string {
  const count = (bytes: number) => bytes.toLocaleString('en-US');
  if (fault.kind === 'cut')
    return `The archive is cut off after ${count(end)} unpacked bytes. Everything before the cut was read.`;
  const doubt =
    end > memberStart ? `, and what was read from byte ${count(memberStart)} on may be wrong` : '';
  return `The archive is damaged (${fault.reason}). Nothing after ${count(end)} unpacked bytes could be read${doubt}.`;
}

/** For gzip inside another archive, where there is no going back to try a second decoder. */
export async function* gunzipCarefully(
  reader: ChunkReader,
  warn: (warning: string) => void,
): AsyncGenerator<Uint8Array> {
  let position = 0;
  do {
    const memberStart = position;
    const member = inflateMember(reader);
    let step;
    while (!(step = await member.next()).done) {
      position += step.value.length;
      yield step.value;
    }
    if (step.value) return warn(describeFault(step.value, memberStart, position));
  } while (!(await atPaddedEnd(reader)));
}
