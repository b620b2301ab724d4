import type { DeviceService } from '../../device/service';
import type { Visibility } from '../../heap/obj';
import { exposureOf } from '../../investigation/agent-log';
import { greatest, lesser } from '../../investigation/exposure';
import type { Connection } from '../../tools/registry/connection';
import type { Connections } from '../../tools/registry/connections';
import { openPath } from '../../tools/registry/open-path';
import type { PeerFiles } from '../../tools/registry/peer-files';
import type { Registry } from '../../tools/registry/registry';
import type { ToolResult } from '../../tools/registry/tool-call';
import { type Agent, type Desk, isShell } from './desk';
import { typedArguments } from './typed-arguments';

/** After this long without a call, a shell no longer shows as connected. Its session goes on if it returns. */
const SHELL_IDLE_MS = 10 * 60_000;
/** The arguments that name an open dump. */
const DUMP_ARGUMENTS = ['heapDump', 'baseline'];

export interface DeskParts {
  registry: Registry;
  connections: Connections;
  /** `agent` gives the latest description, because a shell changes folders. */
  filesOf(agent: () => Agent): PeerFiles;
  /** In a window: the command's devices, in place of the window's own. */
  devicesOf?(session: string): DeviceService;
  /** Where there is no window to choose in: the most that the person let this process show. */
  values?: Visibility;
}

interface Seat {
  agent: Agent;
  connection: Connection;
  recalled: Promise<void>;
  idle?: ReturnType<typeof setTimeout>;
}

/** The end of the way for the command's agents, in a window and in a process without one alike. */
export class RegistryDesk implements Desk {
  readonly #seats = new Map<string, Seat>();

  constructor(private readonly parts: DeskParts) {}

  stay(agent: Agent, leaving: AbortSignal): void {
    this.#seat(agent);
    leaving.addEventListener('abort', () => this.#seats.get(agent.session)?.connection.close());
  }

  async call(agent: Agent, tool: string, args: unknown, signal: AbortSignal): Promise<ToolResult> {
    const { registry } = this.parts;
    const seat = this.#seat(agent);
    const { connection } = seat;
    await Promise.all([seat.recalled, this.reattachFiles()]);
    if (!isShell(agent)) return registry.call(connection, tool, args, signal);
    const typed = typedArguments(registry.schemaOf(tool), args as Record<string, string>);
    try {
      const prepare = (checked: object) => this.#openPaths(connection, checked);
      return await registry.call(connection, tool, typed, signal, prepare);
    } finally {
      clearTimeout(seat.idle);
      seat.idle = setTimeout(() => connection.runningCalls.peek() || connection.close(), SHELL_IDLE_MS);
    }
  }

  /** The command's files need no permission, so one that was out of reach for a while is taken up again. */
  async reattachFiles(): Promise<void> {
    const { dumps } = this.parts.registry.host;
    const lost = dumps.open
      .peek()
      .filter((dump) => dump.fileAccess.peek() !== 'attached' && dump.state.peek() === 'ready')
      .filter(({ origin }) => typeof dumps.library.entryOf(origin.fingerprint)?.handles[0] === 'string');
    await Promise.allSettled(lost.map((dump) => dump.requestFile()));
  }

  close(): void {
    for (const { connection } of this.#seats.values()) connection.close();
  }

  #seat(agent: Agent): Seat {
    const { connections, filesOf, devicesOf, values } = this.parts;
    const { session, via } = agent;
    let seat = this.#seats.get(session);
    if (!seat || seat.connection.closed) {
      const files = filesOf(() => this.#seats.get(session)?.agent ?? agent);
      const connection = connections.connect({ via, session, files, devices: devicesOf?.(session) });
      if (agent.values === 'none') connection.visibility.value = 'none';
      if (seat) connection.client.value = seat.connection.client.peek();
      this.#seats.set(session, (seat = { agent, connection, recalled: this.#recall(connection) }));
    } else if (agent.values === 'none' && seat.agent.values !== 'none') {
      seat.connection.visibility.value = 'none';
    }
    // One process may serve shells that asked for less than it was allowed.
    if (values) seat.connection.visibility.value = lesser(values, agent.values ?? 'masked');
    seat.agent = agent;
    seat.connection.introduce(agent.client);
    return seat;
  }

  /** A session outlives windows and processes, and its agent remembers what they showed it. */
  async #recall(connection: Connection): Promise<void> {
    // A log that cannot be read stores no note either, and says so itself.
    const earlier = await exposureOf(this.parts.registry.host.records, connection.session).catch(
      () => 'none' as const,
    );
    connection.exposure = greatest([connection.exposure, earlier]);
  }

  /** Opens the dumps that a shell named by path or from the recent list, and gives their names instead. */
  async #openPaths(connection: Connection, args: object): Promise<object> {
    const { host } = this.parts.registry;
    const opened = [];
    for (const [name, path] of Object.entries(args)) {
      if (!DUMP_ARGUMENTS.includes(name) || typeof path !== 'string' || !path) continue;
      const dump = await openPath({ host, connection }, path);
      if (dump) opened.push({ name, dump });
      else if (host.dumps.find(path).length === 0)
        opened.push({ name, dump: await host.dumps.openNamed(path) });
    }
    // Only now, because a dump's name changes when a namesake opens.
    return { ...args, ...Object.fromEntries(opened.map(({ name, dump }) => [name, dump.name.peek()])) };
  }
}
