import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { json } from 'node:stream/consumers';
import type { Agent, Desk } from '../../webmcp/pairing/desk';
import type { Presentation, Presented } from '../window/window-desk';
import { announce } from './running-servers';

/** What a server with a window adds to the routes that other commands use. */
export interface WindowSide {
  allowsOrigin(origin: string): boolean;
  /** False if a shell's call is better answered elsewhere than by opening a window for it. */
  takes(agent: Agent): Promise<boolean>;
  present(presentation: Presentation): Promise<Presented>;
  serve(url: URL, request: IncomingMessage, response: ServerResponse): Promise<void>;
  upgrade(url: URL, request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void>;
}

export const newToken = (): string => randomBytes(24).toString('base64url');

export function isSameToken(given: string, expected: string): boolean {
  const digest = (text: string) => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given), digest(expected));
}

export function reply(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8', 'Cache-Control': 'no-store' });
  response.end(text);
}

export const turnAway = (socket: Duplex): void => void socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');

/** Listens on loopback, and lets other commands of this user call `desk`. Port 0 takes any that is free. */
export async function startServer(port: number, desk: Desk, window?: WindowSide): Promise<{ stop(): void }> {
  const token = newToken();
  const server = createServer();
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const bound = (server.address() as AddressInfo).port;

  /** A site that points its own name at 127.0.0.1 fails on `Host`, and any other site on `Origin`. */
  function admitted({ headers: { host = '', origin }, url = '' }: IncomingMessage): URL | undefined {
    if (![`127.0.0.1:${bound}`, `localhost:${bound}`].includes(host) || !url.startsWith('/'))
      return undefined;
    const known = origin === undefined || origin === `http://${host}` || window?.allowsOrigin(origin);
    return known ? new URL(`http://${host}${url}`) : undefined;
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = admitted(request);
    response.setHeader('X-Content-Type-Options', 'nosniff');
    if (!url) return reply(response, 403, 'This host or origin is not allowed.');
    if (!url.pathname.startsWith('/command/')) {
      return window ? window.serve(url, request, response) : reply(response, 404, 'There is no window.');
    }
    const { origin, authorization = '' } = request.headers;
    if (origin !== undefined || !isSameToken(authorization, `Bearer ${token}`)) {
      return reply(response, 403, 'This needs the token, and is not for browsers.');
    }
    return serveCommand(url.pathname, await json(request), response);
  }

  async function serveCommand(route: string, body: unknown, response: ServerResponse): Promise<void> {
    const { agent, tool, args } = body as { agent: Agent; tool: string; args: unknown };
    const answer = (value: object) => reply(response, 200, JSON.stringify(value));
    // Hanging up is how a call is cancelled and how an agent leaves, even one that is killed.
    const hungUp = new AbortController();
    response.on('close', () => response.writableEnded || hungUp.abort());
    if (route === '/command/stay') {
      if (agent) desk.stay(agent, hungUp.signal);
      return response.flushHeaders();
    }
    if (route === '/command/present' && window) return answer(await window.present(body as Presentation));
    if (route !== '/command/call') return reply(response, 404, 'There is no such route.');
    if (window && !(await window.takes(agent))) return reply(response, 503, 'No window is paired.');
    return answer(await desk.call(agent, tool, args, hungUp.signal));
  }

  server.on('request', (request, response) => {
    serve(request, response).catch((error: Error) =>
      response.headersSent ? response.destroy() : reply(response, 500, error.message),
    );
  });
  server.on('upgrade', (request, socket, head) => {
    const url = admitted(request);
    socket.on('error', () => socket.destroy());
    if (url && window) window.upgrade(url, request, socket, head).catch(() => socket.destroy());
    else turnAway(socket);
  });
  const withdraw = announce({ port: bound, token, servesWindow: Boolean(window), startedAt: Date.now() });
  return {
    stop() {
      withdraw();
      server.close();
    },
  };
}
