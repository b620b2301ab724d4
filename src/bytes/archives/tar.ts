import { viewOf } from '../ranges';
import type { ChunkReader } from './chunk-reader';

const BLOCK = 512;
/** Far more than the few keys that a real extended header has. */
const LONGEST_EXTENSION = 1 << 16;

export interface ArchiveEntry {
  name: string;
  chunks(): AsyncIterable<Uint8Array>;
}

const textOf = (bytes: Uint8Array) => new TextDecoder().decode(bytes).replace(/\0.*/s, '');

/** The regular files of a ustar, GNU or pax archive. Each can be read only before the next is asked for. */
export async function* tarEntries(
  reader: ChunkReader,
  warn: (warning: string) => void,
): AsyncGenerator<ArchiveEntry> {
  let extension: { path?: string; size?: string } = {};
  while ((await reader.peek(BLOCK)).length >= BLOCK) {
    const header = reader.advance(BLOCK);
    if (textOf(header.subarray(257, 262)) !== 'ustar') break;
    const type = textOf(header.subarray(156, 157));
    const name = extension.path ?? textOf(header.subarray(0, 100));
    const size = extension.size ? Number(extension.size) : sizeIn(header);
    if (!Number.isSafeInteger(size) || size < 0) break;
    const start = reader.position;
    extension = {};
    if ((type === 'x' || type === 'L') && size <= LONGEST_EXTENSION) {
      const text = textOf((await reader.peek(size)).subarray(0, size));
      extension =
        type === 'L'
          ? { path: text }
          : { path: / path=(.*)/.exec(text)?.[1], size: / size=(\d+)/.exec(text)?.[1] };
    } else if (type === '0' || type === '') yield { name, chunks: () => reader.until(start + size) };
    await reader.skipTo(start + Math.ceil(size / BLOCK) * BLOCK);
    if (reader.position < start + size) {
      const [read, whole] = [reader.position - start, size].map((bytes) => bytes.toLocaleString('en-US'));
      warn(`The archive ends inside ${name}, after ${read} of its ${whole} bytes.`);
    }
  }
  // A gzip around the archive checks its sum only at the very end.
  await reader.skipTo(Infinity);
}

/** Octal, or from 8 GiB on binary, which the top bit marks. */
function sizeIn(header: Uint8Array): number {
  return header[124] & 0x80
    ? Number(viewOf(header).getBigUint64(128))
    : parseInt(textOf(header.subarray(124, 136)), 8);
}
