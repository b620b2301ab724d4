/** The first is for a tab and the second for a frame, by convention. An answer goes back on its request's. */
const CHANNELS = ['mcp-default', 'mcp-iframe'];

export const CHECK_READY = 'mcp-check-ready';
export const READY = 'mcp-server-ready';
export const STOPPED = 'mcp-server-stopped';

/** A JSON-RPC message or a control string; or a dump to open. */
export type Incoming = { channel: string; payload?: unknown; file?: File };

/** Undefined for the messages that are meant for someone else. */
export function unwrap(data: unknown): Incoming | undefined {
  const { channel, type, direction, payload, file } = Object(data) as Record<string, unknown>;
  if (typeof channel !== 'string' || !CHANNELS.includes(channel)) return undefined;
  if (type === 'holdfast-dump' && file instanceof File) return { channel, file };
  return type === 'mcp' && direction === 'client-to-server' ? { channel, payload } : undefined;
}

export const wrap = (channel: string, payload: unknown) => ({
  channel,
  type: 'mcp',
  direction: 'server-to-client',
  payload,
});
