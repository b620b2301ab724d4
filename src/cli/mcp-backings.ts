import type { Visibility } from '../heap/obj';
import { nodeDumps } from '../tools/dumps/node-dumps';
import type { Agent, Desk } from '../webmcp/pairing/desk';
import { existingFile, pickPath } from './disk/dump-paths';
import { LocalHost } from './local-host';
import { startServer } from './server/loopback-server';
import type { WindowAccess } from './window/reach-window';
import { chosenApp } from './window/window-settings';

/** MCP clients wait about two seconds after hanging up before they kill a server. */
const SAVING_PATIENCE_MS = 1500;
/** A client may first start a copy only to ask for its protocol version, and that one must open no window. */
const PROBE_MS = 1500;

/** Where `holdfast mcp` sends its calls. */
export interface Backing {
  desk(): Promise<Desk>;
  /** Shows the agent as connected for as long as this process runs. */
  stay(agent: Agent): void;
  close(): Promise<void>;
}

export async function inThisProcess(
  paths: string[],
  options: { values?: Visibility; app?: string },
): Promise<Backing> {
  const dumps = nodeDumps();
  const local = new LocalHost(dumps, options);
  dumps.keepWarm();
  // This only lists them. One that cannot be read is listed as failed, where the agent can tell the person why.
  await dumps.openFiles(paths.flatMap(pickPath));
  // A sandbox may forbid listening. That costs `holdfast call` this server, and the agent nothing.
  const server = await startServer(0, local).catch(() => undefined);
  return {
    desk: async () => local,
    stay: () => undefined,
    close() {
      server?.stop();
      return local.close(SAVING_PATIENCE_MS);
    },
  };
}

/**
 * Through whichever command serves the window; when that one ends, this one takes over. Clients start their servers
 * at launch, so without a dump no window opens until a tool is called.
 */
export function inWindow(paths: string[], givenApp: string | undefined): Backing {
  const app = chosenApp(givenApp);
  const leaving = new AbortController();
  let toPresent = paths.map(existingFile);
  let staying: Agent | undefined;
  let access: Promise<WindowAccess> | undefined;

  async function connect(): Promise<WindowAccess> {
    const { reachWindow } = await import('./window/reach-window');
    const reached = await reachWindow(() => {
      access = undefined;
      if (!leaving.signal.aborted) stay();
    });
    await reached.desk.present({ paths: toPresent, app, summon: toPresent.length > 0 });
    toPresent = [];
    return reached;
  }
  async function desk(): Promise<Desk> {
    const reaching = (access ??= connect());
    reaching.catch(() => access === reaching && (access = undefined));
    return (await reaching).desk;
  }
  function stay(agent = staying): void {
    staying = agent;
    // A call tries again, and says what is wrong.
    desk().then(
      (reached) => agent && reached.stay(agent, leaving.signal),
      () => undefined,
    );
  }

  const unasked = setTimeout(() => access ?? stay(), toPresent.length > 0 ? PROBE_MS : 0);
  return {
    desk,
    stay,
    async close() {
      clearTimeout(unasked);
      leaving.abort();
      await (await access?.catch(() => undefined))?.own?.stop();
    },
  };
}
