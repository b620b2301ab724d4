import type { Visibility } from '../../heap/obj';
import type { ToolResult } from '../../tools/registry/tool-call';

/** An agent that came through the `holdfast` command. It is described again with each call. */
export interface Agent {
  /** In the agent log. Calls with the same one share a connection. */
  session: string;
  client: string;
  /** A shell gives every argument as text, may name a dump by its path, and never says that it has left. */
  via: 'holdfast mcp' | 'holdfast call';
  /** Where its relative paths start. */
  folder: string;
  exportFolder?: string;
  /** What it asks to see. It gets no more than whoever runs the window or the server gives. */
  values?: Visibility;
}

export const isShell = ({ via }: Agent): boolean => via === 'holdfast call';

/** Takes agents' calls to a registry: in this process, in another, or in a window. */
export interface Desk {
  /** Shows the agent as connected until `leaving` aborts. */
  stay(agent: Agent, leaving: AbortSignal): void;
  call(agent: Agent, tool: string, args: unknown, signal: AbortSignal): Promise<ToolResult>;
}
