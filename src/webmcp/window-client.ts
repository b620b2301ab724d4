import {
  parseJSONRPCMessage,
  ProtocolErrorCode,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/server';
import type { Connection } from '../tools/registry/connection';
import { DISCONNECTED } from '../tools/registry/connections';
import type { Registry } from '../tools/registry/registry';
import { CHECK_READY, READY, STOPPED, wrap, type Incoming } from './envelope';
import { serveMcp } from './mcp-server';
import type { Relation, WindowServices } from './window-messages';

/** Nothing tells a page that its opener has closed. */
const CLOSED_POLL_MS = 1000;

interface OtherWindow {
  source: Window;
  origin: string;
  relation: Relation;
}

interface Session {
  connection: Connection;
  transport: Transport;
}

/** A window that may speak MCP to this one. Each handshake that it makes starts a new session. */
export class WindowClient {
  readonly #window: OtherWindow;
  readonly #via: string;
  readonly #registry: Registry;
  readonly #services: WindowServices;
  readonly #posted = new WeakSet<object>();
  /** By channel. */
  readonly #sessions = new Map<string, Session>();
  readonly #knocked = new Set<string>();
  #inOrder = Promise.resolve();
  #stopped = false;

  constructor(other: OtherWindow, registry: Registry, services: WindowServices) {
    this.#window = other;
    this.#via = { self: 'this page', opener: other.origin, parent: `${other.origin} (embedding)` }[
      other.relation
    ];
    this.#registry = registry;
    this.#services = services;
    addEventListener('pagehide', () => {
      for (const channel of this.#sessions.keys()) this.#post(channel, STOPPED);
    });
  }

  /** In order, so that a call that follows a posted dump finds it. */
  receive(message: Incoming): void {
    this.#inOrder = this.#inOrder.then(() => this.#handle(message)).catch(reportError);
  }

  stop(why: string): void {
    this.#stopped = true;
    for (const { connection } of this.#sessions.values()) connection.close(why);
  }

  async #handle({ channel, payload, file }: Incoming): Promise<void> {
    if (this.#stopped || this.#services.connections.barred.peek().includes(this.#via)) {
      this.#reject(channel, payload, DISCONNECTED);
    } else if (file) {
      for (const dump of await this.#services.openFile(file)) this.#posted.add(dump);
    } else if (payload === CHECK_READY) {
      this.#knocked.add(channel);
      this.#post(channel, READY);
    } else if (payload === STOPPED) {
      this.#sessions.get(channel)?.connection.close();
    } else {
      this.#deliver(channel, payload);
    }
  }

  #deliver(channel: string, payload: unknown): void {
    let message: JSONRPCMessage;
    try {
      message = parseJSONRPCMessage(payload);
    } catch {
      return this.#reject(channel, payload, 'This is not a JSON-RPC 2.0 request.');
    }
    const method = 'method' in message ? message.method : undefined;
    // On the newer protocol, a client may also discover again in the middle of a session.
    const greets = method === 'initialize' || (method === 'server/discover' && this.#knocked.has(channel));
    this.#knocked.delete(channel);
    const current = this.#sessions.get(channel);
    if (greets) current?.connection.close('The client connected again.');
    if (current && !current.connection.closed) current.transport.onmessage?.(message);
    else if (method && 'id' in message) this.#startSession(channel).transport.onmessage?.(message);
  }

  #startSession(channel: string): Session {
    const { source, relation } = this.#window;
    const poll = setInterval(() => source.closed && connection.close(), CLOSED_POLL_MS);
    const transport: Transport = {
      start: async () => undefined,
      send: async (message) => this.#post(channel, message),
      close: async () => {
        clearInterval(poll);
        // A session that was replaced ends quietly, or the news would end its successor.
        if (this.#sessions.get(channel)?.transport !== transport) return;
        this.#sessions.delete(channel);
        this.#post(channel, STOPPED);
      },
    };
    const scope = relation === 'parent' ? (dump: object) => this.#posted.has(dump) : undefined;
    const connection = serveMcp(this.#registry, this.#services.connections, transport, {
      via: this.#via,
      scope,
    });
    const session = { connection, transport };
    this.#sessions.set(channel, session);
    return session;
  }

  /** Whatever has an id is waiting for an answer. */
  #reject(channel: string, payload: unknown, message: string): void {
    const { id } = Object(payload) as { id?: unknown };
    if (typeof id !== 'string' && typeof id !== 'number') return;
    this.#post(channel, { jsonrpc: '2.0', id, error: { code: ProtocolErrorCode.InvalidRequest, message } });
  }

  #post(channel: string, payload: unknown): void {
    this.#window.source.postMessage(wrap(channel, payload), this.#window.origin);
  }
}
