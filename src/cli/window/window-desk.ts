import { EventEmitter, once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { Refusal } from '../../heap/refusal';
import { writeWhole } from '../../storage/node/files';
import { FolderRecords } from '../../storage/node/folder-records';
import { inHome } from '../../storage/node/home';
import { untilAborted } from '../../tools/dumps/until-aborted';
import type { ToolResult } from '../../tools/registry/tool-call';
import { type Agent, type Desk, isShell } from '../../webmcp/pairing/desk';
import { commandOrigin } from '../../webmcp/pairing/link';
import {
  callsOver,
  KNOCK_INTERVAL_MS,
  type Remote,
  type WindowFunctions,
} from '../../webmcp/pairing/protocol';
import { withFragments } from '../disk/dump-paths';
import { type CallInFlight, commandFunctions } from './command-functions';
import { launchBrowser } from './launch-browser';
import { type Arrival, PairingRoutes } from './pairing-routes';
import { ServedFiles } from './served-files';
import type { WindowSettings } from './window-settings';

/** For a window that is reloading, or that an earlier command left open. */
const RETURN_MS = KNOCK_INTERVAL_MS * 2;
/** Under the minute after which MCP clients give up, so that the agent hears why. */
const SUMMON_MS = 45_000;
const LAST_EXCHANGE_MS = 1000;
const WINDOW_GONE = 'The window was closed or reloaded before it answered. Call again.';

export interface Presentation {
  /** Absolute. */
  paths: string[];
  /** A hosted copy to pair with. */
  app?: string;
  /** Opens a window now if none is paired, and not only when a tool is called. */
  summon: boolean;
}

export interface Presented {
  /** Pairs one more window. */
  link: string;
  wasPaired: boolean;
}

type Window = Remote<WindowFunctions>;

const ignore = () => undefined;

/** Takes calls to the window that the person watches, and opens one when there is none. */
export class WindowDesk implements Desk {
  readonly routes: PairingRoutes;
  readonly #files: ServedFiles;
  readonly #records = new FolderRecords(inHome('records'));
  /** Calls go to the first. The others only share files and records. */
  #windows: Window[] = [];
  readonly #events = new EventEmitter().setMaxListeners(0);
  readonly #staying = new Map<string, Agent>();
  readonly #calls = new Map<number, CallInFlight>();
  /** The dumps that were named on command lines, and whether a window has been given each. */
  readonly #named = new Map<string, boolean>();
  /** There while a window is paired, so it tells the next command that one was left open. */
  readonly #pairedMark = inHome('window-paired');
  #appUrl: string;
  #mayReturnUntil = existsSync(this.#pairedMark) ? Date.now() + RETURN_MS : 0;
  #summoning: Promise<Window> | undefined;
  #lastCall = 0;

  constructor(settings: WindowSettings) {
    this.#appUrl = `${commandOrigin(settings.port)}/`;
    this.#files = new ServedFiles(settings);
    this.routes = new PairingRoutes(settings, this.#files, (arrival) => void this.#admit(arrival));
    this.#records.onWrite(() => this.#windows.forEach((window) => window.exchangeRecords().catch(ignore)));
  }

  async present({ paths, app, summon }: Presentation): Promise<Presented> {
    if (app) this.routes.allow((this.#appUrl = app));
    for (const path of paths) this.#named.set(path, false);
    const [window] = this.#windows;
    if (window) await this.#presentTo(window, false);
    // A call meets the same failure, and says what to do.
    else if (summon) this.window().catch(ignore);
    return { link: this.routes.newLink(this.#appUrl), wasPaired: window !== undefined };
  }

  stay(agent: Agent, leaving: AbortSignal): void {
    this.#staying.set(agent.session, agent);
    this.#windows[0]?.arrive(agent).catch(ignore);
    leaving.addEventListener('abort', () => {
      this.#staying.delete(agent.session);
      for (const window of this.#windows) window.leave(agent.session).catch(ignore);
    });
  }

  async takes(agent: Agent): Promise<boolean> {
    return !isShell(agent) || this.#summoning !== undefined || (await this.#returning()) !== undefined;
  }

  async call(agent: Agent, tool: string, args: unknown, signal: AbortSignal): Promise<ToolResult> {
    const window = await untilAborted(this.window(), signal);
    const id = ++this.#lastCall;
    const cancel = () => void window.cancel(id).catch(ignore);
    signal.addEventListener('abort', cancel);
    const ended = new AbortController();
    this.#calls.set(id, { agent, tool, args, ended: ended.signal });
    try {
      return await window.call(id, agent, tool, args);
    } finally {
      this.#calls.delete(id);
      ended.abort();
      signal.removeEventListener('abort', cancel);
    }
  }

  /** The paired window, or a new one. */
  async window(): Promise<Window> {
    return (
      this.#windows[0] ?? (this.#summoning ??= this.#summon().finally(() => (this.#summoning = undefined)))
    );
  }

  /** Fetches what the windows recorded last. */
  async close(): Promise<void> {
    const exchanged = Promise.allSettled(this.#windows.map((window) => window.exchangeRecords()));
    await Promise.race([exchanged, delay(LAST_EXCHANGE_MS)]);
  }

  async #summon(): Promise<Window> {
    const returned = await this.#returning();
    if (returned) return returned;
    rmSync(this.#pairedMark, { force: true });
    const noWindow = (why: string) =>
      new Refusal(
        `No window is paired: ${why}. Running holdfast in a terminal prints a link that pairs one. Where there is no screen, use holdfast mcp --no-ui.`,
      );
    const launched = launchBrowser(this.routes.newLink(this.#appUrl)).catch(({ message }: Error) => {
      throw noWindow(`the browser did not start (${message})`);
    });
    const window = await Promise.race([this.#paired(SUMMON_MS), launched]);
    if (window) return window;
    throw noWindow(`the browser was started, but none paired within ${SUMMON_MS / 1000} s`);
  }

  #returning(): Promise<Window | undefined> {
    return this.#paired(this.#mayReturnUntil - Date.now());
  }

  async #paired(patienceMs: number): Promise<Window | undefined> {
    if (this.#windows.length === 0 && patienceMs > 0) {
      await once(this.#events, 'paired', { signal: AbortSignal.timeout(patienceMs) }).catch(ignore);
    }
    return this.#windows[0];
  }

  async #admit({ socket, key, isNew }: Arrival): Promise<void> {
    const functions = commandFunctions(this.#calls, this.#files, this.#records);
    const window = callsOver<WindowFunctions>(socket, functions, WINDOW_GONE);
    // It is on its way in, however many records there are to exchange first.
    this.#mayReturnUntil = Date.now() + SUMMON_MS;
    socket.on('close', () => {
      this.#windows = this.#windows.filter((other) => other !== window);
      this.#mayReturnUntil = Date.now() + RETURN_MS;
      if (this.#windows.length === 0) rmSync(this.#pairedMark, { force: true });
    });
    try {
      await window.welcome(key);
      const leads = isNew || this.#windows.length === 0;
      if (leads) await this.#presentTo(window, isNew);
      if (window.$closed) return;
      for (const agent of leads ? this.#staying.values() : []) window.arrive(agent).catch(ignore);
      this.#windows = leads ? [window, ...this.#windows] : [...this.#windows, window];
      this.#events.emit('paired');
      writeWhole(this.#pairedMark, '');
    } catch {
      socket.close();
    }
  }

  /** A new window gets them all. One that comes back has opened again what the person still wanted. */
  async #presentTo(window: Window, all: boolean): Promise<void> {
    for (const [path, presented] of this.#named) {
      if ((presented && !all) || !existsSync(path)) continue;
      await window.present(withFragments(path).map((each) => this.#files.offer(each)));
      this.#named.set(path, true);
    }
  }
}
