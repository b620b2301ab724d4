import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';

const FOLDER = '/tools/holdfast/';
const CONTENT_TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
  '.webmanifest': 'application/manifest+json',
};

type Content = string | Uint8Array;

/** Serves a folder from a subfolder of a loopback port, with no header but the content type. */
export async function startStaticHost(root?: string) {
  /** Files to serve in place of the folder's, by name. A function can hold its answer back. */
  const overrides = new Map<string, Content | (() => Promise<Content>)>();
  const requests: string[] = [];

  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url!, 'http://localhost');
    const name = pathname.slice(FOLDER.length) || 'index.html';
    requests.push(name);
    try {
      if (!pathname.startsWith(FOLDER)) throw new Error('outside the folder');
      const content = overrides.get(name) ?? (await readFile(join(root!, name)));
      const body = typeof content === 'function' ? await content() : content;
      response
        .writeHead(200, { 'Content-Type': CONTENT_TYPES[extname(name)] ?? 'application/octet-stream' })
        .end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  function stop() {
    server.close();
    server.closeAllConnections();
  }
  return { origin, url: origin + FOLDER, overrides, requests, stop };
}

export type StaticHost = Awaited<ReturnType<typeof startStaticHost>>;
