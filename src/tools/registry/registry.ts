import { dropOldCalls } from '../../investigation/agent-log';
import { jsonSchemaOf } from './arguments';
import type { Connection } from './connection';
import type { ToolHost } from './host';
import type { Tool } from './tool';
import { type Preparation, ToolCall, type ToolResult } from './tool-call';

/** Trimming the log reads the id of every call in it. */
const CALLS_BETWEEN_TRIMS = 500;

export interface ToolListing {
  name: string;
  description: string;
  inputSchema: { type: 'object' };
  annotations: { readOnlyHint: boolean };
}

export const listingOf = ({ name, description, schema, changes }: Tool): ToolListing => ({
  name,
  description,
  inputSchema: jsonSchemaOf(schema),
  annotations: { readOnlyHint: !changes },
});

/** Every way in calls this, and translates what it returns. */
export class Registry {
  readonly host: ToolHost;
  readonly #tools: Tool[];
  readonly #callsMade = new WeakMap<Connection, number>();
  #listings: ToolListing[] | undefined;

  constructor(host: ToolHost, tools: Tool[]) {
    this.host = host;
    this.#tools = tools;
  }

  list(): ToolListing[] {
    return (this.#listings ??= this.#tools.map(listingOf));
  }

  schemaOf(name: string): ToolListing['inputSchema'] | undefined {
    const tool = this.#tools.find((each) => each.name === name);
    return tool && jsonSchemaOf(tool.schema);
  }

  /** Never rejects: whatever goes wrong is a refusal. */
  async call(
    connection: Connection,
    name: string,
    args: unknown,
    signal?: AbortSignal,
    prepare?: Preparation,
  ): Promise<ToolResult> {
    const result = await new ToolCall(this.host, connection, name, args).answer(this.#tools, signal, prepare);
    const earlier = this.#callsMade.get(connection) ?? 0;
    this.#callsMade.set(connection, earlier + 1);
    if (earlier % CALLS_BETWEEN_TRIMS === 0 && !connection.closed) {
      // The log reports its own failures, and the next trim tries again.
      dropOldCalls(this.host.records).catch(() => undefined);
    }
    return result;
  }
}
