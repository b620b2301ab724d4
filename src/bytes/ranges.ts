import type { ByteSource } from './byte-source';

export function checkRange(source: ByteSource, offset: number, length: number): void {
  if (offset >= 0 && length >= 0 && offset + length <= source.size) return;
  throw new RangeError(`Cannot read ${length} bytes at offset ${offset}: there are only ${source.size}.`);
}

/** A copy of a range, cut at the source's end. Unlike `read`, it never blocks, so a page may call it. */
export async function readRange(
  source: ByteSource,
  start: number,
  end: number,
): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(Math.max(0, Math.min(end, source.size) - start));
  if (bytes.length === 0) return bytes;
  let filled = 0;
  for await (const chunk of source.stream(start, start + bytes.length)) {
    bytes.set(chunk, filled);
    filled += chunk.length;
  }
  return bytes;
}

export function joinBytes(pieces: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let filled = 0;
  for (const piece of pieces) {
    joined.set(piece, filled);
    filled += piece.length;
  }
  return joined;
}

export const viewOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** A range of a source, as a source. */
export function windowOn(whole: ByteSource, base: number, size: number): ByteSource {
  return {
    size,
    read(offset, length) {
      checkRange(this, offset, length);
      return whole.read(base + offset, length);
    },
    stream(start, end) {
      checkRange(this, start, end - start);
      return whole.stream(base + start, base + end);
    },
  };
}
