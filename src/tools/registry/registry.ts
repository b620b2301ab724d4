import { dropOldSessions } from '../../investigation/agent-log';
import { jsonSchemaOf } from './arguments';
import type { Connection } from './connection';
import type { ToolHost } from './host';
import type { Tool } from './tool';
import { ToolCall, type ToolResult } from './tool-call';

/** Long enough to stay out of the way of a session's first answers. */
const TIDY_AFTER_MS = 2000;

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
  readonly #host: ToolHost;
  readonly #tools: Tool[];
  readonly #logged = new WeakSet<Connection>();
  #listings: ToolListing[] | undefined;
  #tidying: ReturnType<typeof setTimeout> | undefined;

  constructor(host: ToolHost, tools: Tool[]) {
    this.#host = host;
    this.#tools = tools;
  }

  list(): ToolListing[] {
    return (this.#listings ??= this.#tools.map(listingOf));
  }

  /** Never rejects: whatever goes wrong is a refusal. */
  call(connection: Connection, name: string, args: unknown, signal?: AbortSignal): Promise<ToolResult> {
    if (!this.#logged.has(connection)) {
      this.#logged.add(connection);
      this.#tidySoon();
    }
    return new ToolCall(this.#host, connection, name, args).answer(this.#tools, signal);
  }

  #tidySoon(): void {
    this.#tidying ??= setTimeout(() => {
      this.#tidying = undefined;
      // The log reports its own failures, and the next session tries again.
      dropOldSessions(this.#host.records).catch(() => undefined);
    }, TIDY_AFTER_MS);
  }
}
