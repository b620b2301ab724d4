import { ServedSource } from './browser-served-source';
import type { ByteSource } from '../byte-source';
import { type DumpFile, type FileRef, type ServedFile, Unreadable } from '../dump-file';
import { checkRange } from '../ranges';

const CHUNK_BYTES = 1 << 20;

/** Chromium stalls a BYOB read for ever if it collects the reader meanwhile. */
const readersInUse = new Set<ReadableStreamBYOBReader>();

/** A `File`, or a `Blob` from storage. `read` works only in a worker. */
export class BlobSource implements ByteSource {
  readonly size: number;

  constructor(
    private readonly blob: Blob,
    private readonly name: string,
  ) {
    this.size = blob.size;
  }

  read(offset: number, length: number): Uint8Array {
    checkRange(this, offset, length);
    try {
      return new Uint8Array(new FileReaderSync().readAsArrayBuffer(this.blob.slice(offset, offset + length)));
    } catch (cause) {
      throw new Unreadable(this.name, cause);
    }
  }

  async *stream(start: number, end: number): AsyncIterable<Uint8Array> {
    checkRange(this, start, end - start);
    const range = this.blob.slice(start, end);
    let missing = range.size;
    try {
      const chunks =
        range.size <= CHUNK_BYTES ? [new Uint8Array(await range.arrayBuffer())] : chunksOf(range.stream());
      for await (const chunk of chunks) {
        missing -= chunk.length;
        yield chunk;
      }
    } catch (cause) {
      throw new Unreadable(this.name, cause);
    }
    if (missing > 0) throw new Unreadable(this.name);
  }
}

/** Reads into one buffer again and again, so that ten gigabytes make no garbage. */
async function* chunksOf(stream: ReadableStream<Uint8Array>): AsyncIterable<Uint8Array> {
  const reader = stream.getReader({ mode: 'byob' });
  readersInUse.add(reader);
  try {
    for (let buffer = new ArrayBuffer(CHUNK_BYTES); ;) {
      const { done, value } = await reader.read(new Uint8Array(buffer));
      if (done) return;
      yield value;
      buffer = value.buffer;
    }
  } finally {
    readersInUse.delete(reader);
    await reader.cancel();
  }
}

export function openBrowserFile(ref: FileRef): DumpFile {
  const file = ref as File | ServedFile;
  if ('url' in file)
    return { name: file.name, modified: file.modified, bytes: new ServedSource(file, chunksOf) };
  return { name: file.name, modified: file.lastModified, bytes: new BlobSource(file, file.name) };
}
