import { CLIENT_INFO_META_KEY, Server, type Transport } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { version } from '../../package.json';
import { METHOD } from '../tools/method';
import type { Connection, Peer } from '../tools/registry/connection';
import type { Connections } from '../tools/registry/connections';
import type { Registry } from '../tools/registry/registry';

const LONGEST_CLIENT_NAME = 60;

/** Serves the registry to one client, over any transport and on either protocol version, until one side closes. */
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
  // Despite its name, this is the SDK's version negotiation for any transport that carries one client.
  const served = serveStdio(() => serverFor(registry, connection), { transport });
  const { onclose } = transport;
  transport.onclose = () => {
    connection.close();
    onclose?.();
  };
  return connection;
}

/** The low-level server, because the registry validates arguments itself: a refused call is logged too. */
function serverFor(registry: Registry, connection: Connection): Server {
  const server = new Server(
    { name: 'holdfast', version },
    { capabilities: { tools: {} }, instructions: METHOD },
  );
  const introduce = (info: unknown) => {
    const name = (info as { name?: unknown } | undefined)?.name;
    // Other agents read the name, so it is settled before this one has been shown anything.
    if (typeof name === 'string' && name && connection.exposure === 'none') {
      connection.client.value = name.slice(0, LONGEST_CLIENT_NAME);
    }
  };
  const clientOf = (envelope: unknown) =>
    (envelope as Record<string, unknown> | undefined)?.[CLIENT_INFO_META_KEY] ?? server.getClientVersion();
  server.oninitialized = () => introduce(server.getClientVersion());
  server.setRequestHandler('tools/list', (_, { mcpReq }) => {
    introduce(clientOf(mcpReq.envelope));
    return { tools: registry.list() };
  });
  server.setRequestHandler('tools/call', ({ params }, { mcpReq }) => {
    introduce(clientOf(mcpReq.envelope));
    return registry.call(connection, params.name, params.arguments, mcpReq.signal);
  });
  return server;
}
