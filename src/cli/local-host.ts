import { setTimeout as delay } from 'node:timers/promises';
import type { Visibility } from '../heap/obj';
import { RecordLog } from '../investigation/record-log';
import { FolderRecords } from '../storage/node/folder-records';
import { inHome } from '../storage/node/home';
import { createRegistry } from '../tools/catalogue';
import type { Dumps } from '../tools/dumps/dumps';
import { Connections } from '../tools/registry/connections';
import type { ToolHost } from '../tools/registry/host';
import type { ToolResult } from '../tools/registry/tool-call';
import type { Agent, Desk } from '../webmcp/pairing/desk';
import { RegistryDesk } from '../webmcp/pairing/registry-desk';
import { localFiles } from './disk/local-files';
import { appUrlFrom } from './window/window-settings';

const SAVING_POLL_MS = 10;

const devices = async () => (await import('../device/node/server-devices')).serverDevices();

/** The tools in this process, with no window. */
export class LocalHost implements Desk {
  readonly host: ToolHost;
  readonly #store = new FolderRecords(inHome('records'));
  readonly #desk: RegistryDesk;

  constructor(dumps: Dumps, { values = 'masked', app }: { values?: Visibility; app?: string }) {
    this.host = { dumps, records: new RecordLog(this.#store), appUrl: appUrlFrom(app), devices };
    const registry = createRegistry(this.host);
    this.#desk = new RegistryDesk({ registry, connections: new Connections(), filesOf: localFiles, values });
  }

  stay(agent: Agent, leaving: AbortSignal): void {
    this.#desk.stay(agent, leaving);
  }

  /** What the call recorded is on disk before its answer leaves, so another process can rely on it. */
  async call(agent: Agent, tool: string, args: unknown, signal: AbortSignal): Promise<ToolResult> {
    this.#store.catchUp();
    const result = await this.#desk.call(agent, tool, args, signal);
    // `close` tries again, and reports it.
    await this.host.records.flush().catch(() => undefined);
    return result;
  }

  /** Waits this long for indexes to reach the cache. Rejects if records could not be stored. */
  async close(patienceMs = Infinity): Promise<void> {
    const { dumps, records } = this.host;
    const saving = () => dumps.open.peek().some((dump) => dump.state.peek() === 'saving');
    this.#desk.close();
    for (const end = Date.now() + patienceMs; saving() && Date.now() < end;) await delay(SAVING_POLL_MS);
    dumps.stop();
    await records.flush().catch(() => Promise.reject(new Error(records.problem.peek())));
  }
}
