import type { ByteSource } from '../byte-source';
import { type ServedFile, Unreadable } from '../dump-file';
import { checkRange } from '../ranges';

/** A file that the `holdfast` command serves on loopback. `read` works only in a worker. */
export class ServedSource implements ByteSource {
  readonly size: number;

  constructor(
    private readonly file: ServedFile,
    private readonly chunksOf: (stream: ReadableStream<Uint8Array>) => AsyncIterable<Uint8Array>,
  ) {
    this.size = file.size;
  }

  read(offset: number, length: number): Uint8Array {
    checkRange(this, offset, length);
    const request = new XMLHttpRequest();
    try {
      request.open('GET', rangeUrl(this.file, offset, offset + length), false);
      request.responseType = 'arraybuffer';
      request.send();
    } catch (cause) {
      throw new Unreadable(this.file.name, cause);
    }
    const bytes = new Uint8Array(request.response as ArrayBuffer);
    if (request.status !== 200 || bytes.length !== length) throw new Unreadable(this.file.name);
    return bytes;
  }

  async *stream(start: number, end: number): AsyncIterable<Uint8Array> {
    checkRange(this, start, end - start);
    try {
      const response = await fetch(rangeUrl(this.file, start, end));
      if (!response.ok) throw new Error(await response.text());
      yield* this.chunksOf(response.body!);
    } catch (cause) {
      throw new Unreadable(this.file.name, cause);
    }
  }
}

/** Names the version too, so that bytes of a file that was written again are never mixed in. */
export const rangeUrl = ({ url, size, modified }: ServedFile, start: number, end: number): string =>
  `${url}&size=${size}&modified=${modified}&start=${start}&end=${end}`;

/** The file at this address as it is now. Rejects if it is gone, or the command is not running. */
export async function findServedFile(url: string): Promise<ServedFile> {
  const response = await fetch(url).catch(() => {
    throw new Error('The holdfast command, which served this file, is not running.');
  });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as ServedFile;
}
