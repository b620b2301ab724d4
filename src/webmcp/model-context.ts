import type { Connection } from '../tools/registry/connection';
import type { Connections } from '../tools/registry/connections';
import type { Registry } from '../tools/registry/registry';

/** Offers the tools to the browser's own agent. Nothing is exposed to other origins. */
export async function registerTools(
  context: WebMCP.ModelContext,
  registry: Registry,
  connections: Connections,
) {
  // WebMCP has no handshake, so a session starts with a call.
  let connection: Connection | undefined;
  const connected = () => {
    if (connection && !connection.closed) return connection;
    connection = connections.connect({ via: 'WebMCP' });
    connection.client.value = "The browser's agent";
    return connection;
  };
  const registered = registry.list().map((tool) =>
    context.registerTool({
      ...tool,
      annotations: { ...tool.annotations, untrustedContentHint: true },
      // A throw would reach the agent without its message, so a refusal is text too.
      async execute(input, { signal }) {
        const { content, isError } = await registry.call(connected(), tool.name, input, signal);
        return isError ? `Refused: ${content[0].text}` : content[0].text;
      },
    }),
  );
  await Promise.all(registered);
}
