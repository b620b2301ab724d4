import { CLIENT_INFO_META_KEY, Server, type Transport } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { version } from '../../package.json';
import { METHOD } from '../tools/method';
import type { Connection, Peer } from '../tools/registry/connection';
import type { Connections } from '../tools/registry/connections';
import type { Registry, ToolListing } from '../tools/registry/registry';
import type { ToolResult } from '../tools/registry/tool-call';

/** What one MCP client talks to: a registry here, or one in another process. */
export interface ToolService {
  list(): ToolListing[];
  call(name: string, args: unknown, signal: AbortSignal): Promise<ToolResult>;
  /** The name that the client gave itself. Called before each request that carries one. */
  introduce(client: string): void;
}

/** Serves the registry to one client until one side closes. */
export function serveMcp(
  registry: Registry,
  connections: Connections,
  transport: Transport,
  peer: Peer,
): Connection {
  const connection = connections.connect({
    ...peer,
    onClose() {
      // After the refusals of the calls that were running have gone out.
      setTimeout(() => void served.close());
      peer.onClose?.();
    },
  });
  const service: ToolService = {
    list: () => registry.list(),
    call: (name, args, signal) => registry.call(connection, name, args, signal),
    introduce: (client) => connection.introduce(client),
  };
  const served = speakMcp(service, transport, () => connection.close());
  return connection;
}

/** Over any transport, and on either protocol version. */
export function speakMcp(service: ToolService, transport: Transport, onClose: () => void) {
  // Despite its name, this is the SDK's version negotiation for any transport that carries one client.
  const served = serveStdio(() => serverFor(service), { transport });
  const { onclose } = transport;
  transport.onclose = () => {
    onClose();
    onclose?.();
  };
  return served;
}

/** The low-level server, because the registry validates arguments itself: a refused call is logged too. */
function serverFor(service: ToolService): Server {
  const server = new Server(
    { name: 'holdfast', version },
    { capabilities: { tools: {} }, instructions: METHOD },
  );
  const introduce = (envelope?: unknown) => {
    const info =
      (envelope as Record<string, unknown> | undefined)?.[CLIENT_INFO_META_KEY] ?? server.getClientVersion();
    const name = (info as { name?: unknown } | undefined)?.name;
    if (typeof name === 'string' && name) service.introduce(name);
  };
  server.oninitialized = () => introduce();
  server.setRequestHandler('tools/list', (_, { mcpReq }) => {
    introduce(mcpReq.envelope);
    return { tools: service.list() };
  });
  server.setRequestHandler('tools/call', ({ params }, { mcpReq }) => {
    introduce(mcpReq.envelope);
    return service.call(params.name, params.arguments, mcpReq.signal);
  });
  return server;
}
