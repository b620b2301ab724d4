import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import sirv from 'sirv';
import { type WebSocket, WebSocketServer } from 'ws';
import { contentSecurityPolicy } from '../../ui/install/content-security-policy';
import { commandOrigin, pairingLink } from '../../webmcp/pairing/link';
import { CLOSED, PAIRING_VERSION, PROOF_PATH, sign, SOCKET_PATH } from '../../webmcp/pairing/protocol';
import { APP_FOLDER } from '../../workers/node/threads';
import { isSameToken, newToken, reply, turnAway } from '../server/loopback-server';
import { FILE_PATH, type ServedFiles } from './served-files';
import type { WindowSettings } from './window-settings';

export interface Arrival {
  socket: WebSocket;
  key: string;
  /** It came by a link, so it is the window that the person has just opened. */
  isNew: boolean;
}

/** What a browser can reach: the app, the files that it was offered, and the socket. Decides which windows get in. */
export class PairingRoutes {
  readonly #origins: Set<string>;
  /** A link is on the browser's command line, where other users can read it, so its code works only once. */
  readonly #codes = new Set<string>();
  readonly #sockets = new WebSocketServer({ noServer: true });
  readonly #app = sirv(APP_FOLDER, {
    etag: true,
    setHeaders(response, path) {
      response.setHeader('Cache-Control', 'no-cache');
      // As the service worker does from the second visit on. The page's own policy is in the page.
      if (path.endsWith('.js')) response.setHeader('Content-Security-Policy', contentSecurityPolicy());
      else response.setHeader('Document-Isolation-Policy', 'isolate-and-require-corp');
    },
  });

  constructor(
    private readonly settings: WindowSettings,
    private readonly files: ServedFiles,
    private readonly onArrival: (arrival: Arrival) => void,
  ) {
    this.#origins = new Set([commandOrigin(settings.port)]);
  }

  allow(appUrl: string): void {
    this.#origins.add(new URL(appUrl).origin);
  }

  allowsOrigin(origin: string): boolean {
    return this.#origins.has(origin);
  }

  newLink(appUrl: string): string {
    const code = newToken();
    this.#codes.add(code);
    return pairingLink(appUrl, { port: this.settings.port, code });
  }

  async serve(url: URL, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { origin } = request.headers;
    if (origin) response.setHeader('Access-Control-Allow-Origin', origin);
    if (url.pathname === FILE_PATH) return this.files.serve(url, response);
    if (url.pathname !== PROOF_PATH) return this.#app(request, response);
    if (!origin) return reply(response, 403, 'This is for windows.');
    reply(response, 200, await sign(await this.#keyFor(origin), url.searchParams.get('nonce') ?? ''));
  }

  async upgrade(url: URL, request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    const { origin = '' } = request.headers;
    if (url.pathname !== SOCKET_PATH || !this.allowsOrigin(origin)) return turnAway(socket);
    const token = url.searchParams.get('token') ?? '';
    const key = await this.#keyFor(origin);
    const code = [...this.#codes].find((each) => isSameToken(token, each));
    if (!code && !isSameToken(token, key)) return turnAway(socket);
    const fits = url.searchParams.get('version') === String(PAIRING_VERSION);
    if (code && fits) this.#codes.delete(code);
    this.#sockets.handleUpgrade(request, socket, head, (opened) => {
      opened.on('error', () => opened.terminate());
      if (fits) this.onArrival({ socket: opened, key, isNew: code !== undefined });
      else opened.close(CLOSED.otherVersion);
    });
  }

  #keyFor(origin: string): Promise<string> {
    return sign(this.settings.secret, `window ${origin}`);
  }
}
