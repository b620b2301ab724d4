import { createHmac } from 'node:crypto';
import { createReadStream } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import type { ServedFile } from '../../bytes/dump-file';
import { openNodeFile } from '../../bytes/sources/node-source';
import { commandOrigin } from '../../webmcp/pairing/link';
import { isSameToken, reply } from '../server/loopback-server';
import type { WindowSettings } from './window-settings';

export const FILE_PATH = '/pairing/file';
const CHUNK_BYTES = 1 << 20;

/** Lets a window read ranges of a file in place. An address is signed, so it leads to that one path only. */
export class ServedFiles {
  constructor(private readonly settings: WindowSettings) {}

  offer(path: string): ServedFile {
    const { name, modified, bytes } = openNodeFile(path);
    const query = new URLSearchParams({ path, signature: this.#signatureOf(path) });
    const url = `${commandOrigin(this.settings.port)}${FILE_PATH}?${query}`;
    return { url, name, modified, size: bytes.size };
  }

  /** Undefined unless `offer` made this address. */
  pathIn(url: URL | null): string | undefined {
    const [path, signature] = ['path', 'signature'].map((name) => url?.searchParams.get(name) ?? '');
    return isSameToken(signature, this.#signatureOf(path)) ? path : undefined;
  }

  /** A range, or without one, the file's description as it is now. */
  async serve(url: URL, response: ServerResponse): Promise<void> {
    const path = this.pathIn(url);
    if (!path) return reply(response, 403, 'Open this file with the holdfast command again.');
    const file = this.offer(path);
    if (!url.searchParams.has('start')) return reply(response, 200, JSON.stringify(file));
    const [size, modified, start, end] = ['size', 'modified', 'start', 'end'].map((name) =>
      Number(url.searchParams.get(name)),
    );
    if (size !== file.size || modified !== file.modified) return reply(response, 409, `${path} has changed.`);
    if (!(start >= 0 && start <= end && end <= size)) return reply(response, 416, 'There is no such range.');
    response.writeHead(200, {
      'Content-Type': 'application/octet-stream',
      'Content-Length': end - start,
      'Cache-Control': 'no-store',
    });
    if (start === end) response.end();
    else
      await pipeline(createReadStream(path, { start, end: end - 1, highWaterMark: CHUNK_BYTES }), response);
  }

  #signatureOf(path: string): string {
    return createHmac('sha256', this.settings.secret).update(`file ${path}`).digest('hex');
  }
}
